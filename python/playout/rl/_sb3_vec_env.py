"""The Stable-Baselines3 environment. Unlike Gymnasium's, it resets in the step that ends a game."""

from __future__ import annotations

import time
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from stable_baselines3.common.vec_env import VecEnv

from playout._base import _core
from playout._base.errors import unknown
from playout.rl._learner import Learner


class SB3Env(VecEnv):  # type: ignore[misc]
    def __init__(self, learner: Learner) -> None:
        self._learner = learner
        self._actions: ArrayLike = ()
        self._returns = np.zeros(learner.size)
        self._lengths = np.zeros(learner.size, np.int64)
        self._began = time.monotonic()
        self.game = learner.terms.game
        self.render_mode = learner.terms.render_mode
        self.num_envs = learner.size
        terms = learner.terms
        super().__init__(learner.size, terms.observation_space(), terms.action_space())

    def reset(self) -> NDArray[np.float32]:
        report = self._learner.reset(self._seeds)
        self._reset_seeds()
        self._reset_options()
        self._returns[:] = self._lengths[:] = 0
        self.reset_infos = [report.info_of(row) for row in range(self.num_envs)]
        return report.observations

    def step_async(self, actions: ArrayLike) -> None:
        self._actions = actions

    def step_wait(self) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any], list[dict[str, Any]]]:
        report, rewards = self._learner.step(self._actions)
        following = self._learner.replace_finished(report)
        self._returns += rewards
        self._lengths += 1
        infos: list[dict[str, Any]] = [{"TimeLimit.truncated": False} for _ in rewards]
        seconds = time.monotonic() - self._began
        for row in np.flatnonzero(report.over).tolist():
            infos[row] |= report.info_of(row)
            del infos[row]["action_mask"]  # it would be that of the finished game
            infos[row]["terminal_observation"] = report.observations[row].copy()
            episode = {"r": self._returns.item(row), "l": self._lengths.item(row), "t": seconds}
            infos[row]["episode"] = episode
            self.reset_infos[row] = following.info_of(row)
        self._returns[report.over] = self._lengths[report.over] = 0
        return following.observations, rewards.astype(np.float32), report.over, infos

    def action_masks(self) -> NDArray[np.bool_]:
        """True for each legal action, with a row for each environment."""
        return self._learner.action_masks()

    def view(self, env: int) -> _core.View:
        """The learner's view in one environment, as a bot would get it."""
        return self._learner.view(env)

    def render(self, mode: str | None = None) -> tuple[str, ...] | None:
        return self._learner.terms.render(*map(self.view, range(self.num_envs)))

    def close(self) -> None:
        """There is nothing to release."""

    def env_method(self, method_name: str, *args: Any, indices: Any = None, **kwargs: Any) -> Any:
        rows = self._get_indices(indices)
        if method_name == "action_masks":
            return list(self.action_masks()[list(rows)])
        if method_name == "view":
            return [self.view(row) for row in rows]
        if method_name == "render":
            return [self._learner.terms.render_one(self.view(row)) for row in rows]
        raise AttributeError(
            *unknown("method", method_name, ["action_masks", "render", "view"]).args
        )

    # There are no environments inside, so all share the attributes of this one.
    def get_attr(self, attr_name: str, indices: Any = None) -> list[Any]:
        return [getattr(self, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: Any = None) -> None:
        setattr(self, attr_name, value)

    def env_is_wrapped(self, wrapper_class: type, indices: Any = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]
