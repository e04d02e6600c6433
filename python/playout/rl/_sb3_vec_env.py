"""The Stable-Baselines3 environment. Unlike Gymnasium's, it resets in the step that ends a game."""

from __future__ import annotations

import functools
import time
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from stable_baselines3.common.monitor import Monitor
from stable_baselines3.common.vec_env import VecEnv

from playout._base import _core
from playout._base.messages import unknown
from playout._base.pickling import pickled_as
from playout.errors import InputError
from playout.rl._learner import HasLearner, Learner

_METHODS = ("action_masks", "get_wrapper_attr", "render", "view")
_SETTINGS = ("game", "opponents", "num_envs", "seat", "reward", "on_illegal", "render_mode")


@pickled_as("playout.rl:_SB3Env")
class SB3Env(HasLearner, VecEnv):  # type: ignore[misc]
    """One learner against bots, in many games at once. `sb3_env` makes it."""

    def __init__(self, learner: Learner) -> None:
        self._learner = learner
        self._actions: ArrayLike = ()
        self._returns = np.zeros(learner.size)
        self._lengths = np.zeros(learner.size, np.int64)
        self._began = time.time()  # as in Monitor, and it holds in another process
        self.game = learner.terms.game
        self.render_mode = learner.terms.render_mode
        self.num_envs = learner.size
        terms = learner.terms
        super().__init__(learner.size, terms.observation_space(), terms.action_space())
        self.metadata["render_fps"] = 1
        self._guide_spaces()

    def reset(self) -> NDArray[np.float32]:
        report = self._learner.reset(self._seeds)
        self._reset_seeds()
        self._reset_options()
        self._returns[:] = self._lengths[:] = 0
        self.reset_infos = [report.info_of(row) for row in range(self.num_envs)]
        return self._shown(report.observations)

    def step_async(self, actions: ArrayLike) -> None:
        self._actions = actions

    def step_wait(self) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any], list[dict[str, Any]]]:
        report, rewards = self._learner.step(self._actions)
        following = self._learner.replace_finished(report)
        self._returns += rewards
        self._lengths += 1
        infos: list[dict[str, Any]] = [{"TimeLimit.truncated": False} for _ in rewards]
        seconds = time.time() - self._began
        for row in np.flatnonzero(report.over).tolist():
            infos[row] |= report.info_of(row)
            del infos[row]["action_mask"]  # it would be that of the finished game
            infos[row]["terminal_observation"] = report.observations[row].copy()
            episode = {"r": self._returns.item(row), "l": self._lengths.item(row), "t": seconds}
            infos[row]["episode"] = episode
            self.reset_infos[row] = following.info_of(row)
        self._returns[report.over] = self._lengths[report.over] = 0
        return self._shown(following.observations), rewards.astype(np.float32), report.over, infos

    def action_masks(self) -> NDArray[np.bool_]:
        """True for each legal action, with a row for each environment."""
        return self._learner.action_masks()

    def view(self, env: int) -> _core.View:
        """The learner's view in one environment, as a bot would get it."""
        return self._learner.view(env)

    def render(self, mode: str | None = None) -> Any:
        """A text for each environment, or one picture of them all, as `render_mode` says."""
        if self.render_mode == "ansi" and mode in (None, "ansi"):
            return tuple(self.env_method("render"))
        return super().render(mode)

    def get_images(self) -> list[Any]:
        if self.render_mode != "rgb_array":
            raise InputError("for pictures, make the environment with render_mode='rgb_array'")
        return list(self.env_method("render"))

    def env_method(self, method_name: str, *args: Any, indices: Any = None, **kwargs: Any) -> Any:
        rows = self._get_indices(indices)
        if method_name == "action_masks":
            return list(self.action_masks()[list(rows)])
        if method_name == "view":
            return [self.view(row) for row in rows]
        if method_name == "render":
            return [self._learner.terms.render_one(self.view(row)) for row in rows]
        if method_name == "get_wrapper_attr":
            return self.get_attr(args[0] if args else kwargs["name"], rows)
        raise AttributeError(*unknown("method", method_name, _METHODS).args)

    # There are no environments inside, so all share the attributes of this one.
    def get_attr(self, attr_name: str, indices: Any = None) -> list[Any]:
        rows = self._get_indices(indices)
        if attr_name in _METHODS:
            return [functools.partial(self._call_in, row, attr_name) for row in rows]
        return [getattr(self, attr_name) for _ in rows]

    def set_attr(self, attr_name: str, value: Any, indices: Any = None) -> None:
        if attr_name in _SETTINGS:
            raise InputError(
                f"{attr_name} is fixed when an environment is made: make another with sb3_env, "
                "and give it to model.set_env"
            )
        if set(self._get_indices(indices)) != set(range(self.num_envs)):
            raise InputError(
                "the environments of sb3_env share their attributes, so set_attr takes no "
                "indices; those of make_vec_env each have their own"
            )
        setattr(self, attr_name, value)

    def env_is_wrapped(self, wrapper_class: type, indices: Any = None) -> list[bool]:
        """It does a Monitor's work. Only if it says so does `evaluate_policy` read its returns."""
        return [wrapper_class is Monitor for _ in self._get_indices(indices)]

    def _call_in(self, row: int, method_name: str, *args: Any) -> Any:
        return self.env_method(method_name, *args, indices=row)[0]

    def _shown(self, observations: NDArray[np.float32]) -> NDArray[np.float32]:
        if self.render_mode == "human":
            self.render()
        return observations
