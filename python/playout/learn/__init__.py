"""Bots that learn: tuned options, trained models and best responses. These names are also in
`playout` itself."""

from playout._model.trained import Model, load_model
from playout.learn._exploit import exploit
from playout.learn._exploit_result import Exploit
from playout.learn._train import train
from playout.learn._tune import Tuning, tune

__all__ = ["Exploit", "Model", "Tuning", "exploit", "load_model", "train", "tune"]
