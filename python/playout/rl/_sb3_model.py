"""Finds what a Stable-Baselines3 model was trained on: its bot sees the same, or is refused."""

from __future__ import annotations

import os
import pickle
from pathlib import Path
from typing import Any

import gymnasium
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
_IF_RAW = "If it was trained on raw observations, pass normalize=False"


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
    if normalize is not None:
        normalizer = _given_normalizer(normalize, policy)
    elif is_model:
        normalizer = _own_normalizer(model)
    else:
        raise InputError(
            "a bare policy does not know whether it was trained under VecNormalize: give "
            f"policy_bot the whole model, or that wrapper as normalize. {_IF_RAW}"
        )
    _refuse_other_wrappers(policy, env)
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
    seen, raw = model._last_obs, model._last_original_obs  # loading with an environment drops one
    # No game gives a number beyond 1. Under a low clip_obs, what shows is that they are centred.
    if seen is None or abs(seen).max() > 1 or seen.min() < 0 <= raw.min():
        raise InputError(
            "the model was trained under VecNormalize, whose statistics are not saved with it: "
            f"{_GIVE_STATISTICS}. If that had norm_obs=False, pass normalize=False"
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


def _refuse_other_wrappers(policy: Any, env: Any) -> None:
    space = policy.observation_space
    can_ask = env is not None and not getattr(env.unwrapped, "closed", False)  # its processes
    if (space.low != -1).any() or (space.high != 1).any():
        sign = "the model's observations do not run from -1 to 1, as a game's do"
    elif can_ask and any(env.env_is_wrapped(gymnasium.ObservationWrapper)):
        sign = "the model's environment has an ObservationWrapper"
    else:
        return
    raise InputError(
        f"{sign}. If a wrapper changed the observations in training, {_USE_A_FUNCTION}. {_IF_RAW}"
    )
