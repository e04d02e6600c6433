"""Finds what a Stable-Baselines3 model was trained on, so that its bot sees the same or is refused.

What is certain to play wrongly raises. What only may do so warns.
"""

from __future__ import annotations

import os
import pickle
import warnings
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from stable_baselines3.common.base_class import BaseAlgorithm
from stable_baselines3.common.vec_env import VecFrameStack, VecNormalize, is_vecenv_wrapped

from playout._base.messages import shown
from playout.errors import InputError, InputTypeError
from playout.rl._network import Network

_USE_A_FUNCTION = (
    "give policy_bot a function (observations, mask) that changes them in the same way, and then "
    "calls the model"
)
_USE_A_CLASS = (
    "write the bot as a class, which can remember within a game, and call "
    "model.predict(view.tensor(), ...) there; see 'Models with memory' in docs/rl.md"
)
_GIVE_STATISTICS = (
    "save them with env.save('statistics.pkl') after training, and call "
    "policy_bot(model, normalize='statistics.pkl')"
)


def network_of(model: Any, normalize: Any) -> Network:
    """`model` may also be a bare policy, which knows nothing of its training but its spaces."""
    policy = getattr(model, "policy", model)
    is_model = isinstance(model, BaseAlgorithm)
    env = model.get_env() if is_model else None
    if hasattr(policy, "lstm_actor"):
        raise InputError(f"a recurrent model needs its earlier moves: {_USE_A_CLASS}")
    if is_vecenv_wrapped(env, VecFrameStack):
        raise InputError(f"a model under VecFrameStack needs earlier observations: {_USE_A_CLASS}")
    _require_flat_spaces(policy)
    if normalize is False:
        return Network(policy)
    if normalize is None:
        normalizer = _own_normalizer(model) if is_model else None
    else:
        normalizer = _given_normalizer(normalize, policy)
    _warn_of_other_wrappers(policy, env)
    if normalizer is None or not normalizer.norm_obs:
        return Network(policy)
    if is_model and model.num_timesteps and normalizer.obs_rms.count < 1:
        raise InputError(
            f"the VecNormalize is new, without the statistics of training: {_GIVE_STATISTICS}"
        )
    return Network(policy, normalizer)


def _require_flat_spaces(policy: Any) -> None:
    seen, chosen = policy.observation_space, policy.action_space
    if not isinstance(seen, spaces.Box) or len(seen.shape) != 1:
        raise InputError(
            f"the model takes observations of {shown(seen)}, but a game gives one row of numbers: "
            f"{_USE_A_FUNCTION}"
        )
    if not isinstance(chosen, spaces.Discrete):
        raise InputError(f"the model's actions are {shown(chosen)}, but a game's are Discrete")


def _own_normalizer(model: Any) -> Any:
    """A saved model loses its VecNormalize, but keeps its last observations, raw and as seen."""
    normalizer = model.get_vec_normalize_env()
    if normalizer is not None or model._last_original_obs is None:
        return normalizer
    if model._last_obs is None:  # as after loading with an environment
        warnings.warn(
            "the model was trained under VecNormalize, but will play on raw observations. If it "
            "had norm_obs=False, pass normalize=False. Otherwise it needs the statistics: "
            f"{_GIVE_STATISTICS}",
            stacklevel=4,
        )
    elif np.abs(model._last_obs).max() > 1:  # which no game gives
        raise InputError(
            "the model was trained under VecNormalize, whose statistics are not saved with it: "
            f"{_GIVE_STATISTICS}"
        )
    return None


def _given_normalizer(normalize: Any, policy: Any) -> Any:
    if isinstance(normalize, str | os.PathLike):
        # VecNormalize.load does the same, but wants an environment too.
        try:
            normalize = pickle.loads(Path(normalize).read_bytes())
        except (OSError, EOFError, pickle.UnpicklingError) as error:
            raise InputError(f"cannot read a VecNormalize from {normalize}: {error}") from error
    if not isinstance(normalize, VecNormalize):
        raise InputTypeError(
            "normalize must be a VecNormalize, the file that it saved, or False, "
            f"not {shown(normalize)}"
        )
    theirs, ours = normalize.observation_space.shape, policy.observation_space.shape
    if theirs != ours:
        raise InputError(f"the statistics are for observations of shape {theirs}, not {ours}")
    return normalize


def _warn_of_other_wrappers(policy: Any, env: Any) -> None:
    space = policy.observation_space
    if (space.low != -1).any() or (space.high != 1).any():
        sign = "the model's observations do not run from -1 to 1, as a game's do"
    elif env is not None and any(env.env_is_wrapped(gymnasium.ObservationWrapper)):
        sign = "the model's environment has an ObservationWrapper"
    else:
        return
    warnings.warn(
        f"{sign}, and its bot will see them without that change. If a wrapper changed them in "
        f"training, {_USE_A_FUNCTION}; if none did, pass normalize=False",
        stacklevel=4,
    )
