"""Bots that learn: tuned options, and trained models. These names are also in `playout` itself."""

from playout._model.trained import Model, load_model
from playout.learn._train import train
from playout.learn._tune import Tuning, tune

__all__ = ["Model", "Tuning", "load_model", "train", "tune"]
