"""The Gymnasium environments: one learner against bots, in one game or in thousands."""

from __future__ import annotations

from typing import Any, TypeAlias

import gymnasium
import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from playout._base import _core, numbers
from playout._base.messages import unknown
from playout._base.pickling import pickled_as
from playout._bots.resolve import Bots
from playout._model.loading import GameLike
from playout._model.registry import built_in_games
from playout.errors import InputError
from playout.rl._learner import HasLearner, Learner, Report, Seat, Seeds
from playout.rl._sampling import DRAWS, Drawn
from playout.rl._terms import (
    RENDER_MODES,
    OnIllegal,
    RenderMode,
    Reward,
    Terms,
    checked_action,
    game_for,
)

Tensor: TypeAlias = NDArray[np.float32]
Flags: TypeAlias = NDArray[np.bool_]
Info: TypeAlias = dict[str, Any]

_METADATA: Info = {"render_modes": list(RENDER_MODES), "render_fps": 1}


@pickled_as("playout.rl:_GymEnv")
class GymEnv(HasLearner, gymnasium.Env[Tensor, Any]):
    """One learner against bots, in one game at a time. `gym_env` makes it."""

    metadata = _METADATA
    _early_draw: object = None  # Gymnasium's checker draws, and then resets and steps, twice

    def __init__(self, terms: Terms, opponents: Bots, seat: Seat) -> None:
        self._learner = Learner(terms, opponents, seat, 1, 1)
        self.metadata = dict(_METADATA)  # Gymnasium 1.1's vector environments write to it
        self.game = terms.game
        self.render_mode = terms.render_mode
        self.observation_space = terms.observation_space()
        self.action_space = terms.action_space()
        self._guide_spaces()

    def __repr__(self) -> str:
        return f"<playout.rl.GymEnv of {self.game}>"

    def __setstate__(self, state: dict[str, Any]) -> None:
        if "_learner" in state:
            super().__setstate__(state)
        else:
            from playout._storage.migrations import restore_gym_env

            restore_gym_env(self, state)

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Tensor, Info]:
        """Begins the next game, or with a `seed`, the first of that seed. `options` is unused."""
        if seed is not None:
            seed = numbers.seed_or_new(seed)
        elif not self._learner.is_seeded:
            seed = int(self.np_random.integers(2**63))
        super().reset(seed=seed)
        self._early_draw = DRAWS.last
        return self._seen(self._learner.reset(seed))

    def step(self, action: Any) -> tuple[Tensor, float, bool, bool, Info]:
        """Makes the learner's move, and lets the opponents play until it is to act again."""
        if self._learner.over[0]:
            raise ResetNeeded("the game is over; call reset() for the next one")
        is_drawn = isinstance(action, Drawn) or action is self._early_draw
        report, rewards = self._learner.step([checked_action(action)], is_drawn)
        self._early_draw = None
        observation, info = self._seen(report)
        return observation, rewards.item(), report.over.item(), False, info

    def action_masks(self) -> Flags:
        """True for each legal action."""
        return self._learner.action_masks().reshape(-1)

    def view(self) -> _core.View:
        """The learner's view, as a bot would get it."""
        return self._learner.view(0)

    def render(self) -> Any:
        """The learner's view, in the form that `render_mode` names."""
        return self._learner.terms.render_one(self.view())

    def _seen(self, report: Report) -> tuple[Tensor, Info]:
        if self.render_mode == "human":
            self.render()
        return report.observations[0], report.info_of(0)


@pickled_as("playout.rl:_VectorEnv")
class VectorEnv(HasLearner, gymnasium.vector.VectorEnv[Tensor, ArrayLike, NDArray[Any]]):
    """One learner against bots, in many games at once. `vector_env` makes it."""

    def __init__(self, learner: Learner, autoreset_mode: AutoresetMode) -> None:
        self._learner = learner
        self._mode = autoreset_mode
        self.metadata = _METADATA | {"autoreset_mode": autoreset_mode}
        self.game = learner.terms.game
        self.render_mode = learner.terms.render_mode
        self.num_envs = learner.size
        self.single_observation_space = learner.terms.observation_space()
        self.single_action_space = learner.terms.action_space()
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self._guide_spaces()

    def __repr__(self) -> str:
        return f"<playout.rl.VectorEnv of {self.num_envs:,} games of {self.game}>"

    def reset(self, *, seed: Seeds = None, options: Info | None = None) -> tuple[Tensor, Info]:
        """Begins the next game everywhere, or where `options["reset_mask"]` is True.

        Environment `i` gets the seed `seed + i`, or `seed[i]` from a list.
        """
        only = (options or {}).get("reset_mask")
        if only is not None:
            only = np.asarray(only)
            if only.dtype != np.bool_ or only.shape != (self.num_envs,):
                raise InputError(f"reset_mask must be bools of shape ({self.num_envs},)")
        report = self._learner.reset(seed, only)
        if isinstance(seed, int | np.integer):
            super().reset(seed=int(seed))
        return self._seen(report)

    def step(self, actions: ArrayLike) -> tuple[Tensor, NDArray[np.float64], Flags, Flags, Info]:
        """Makes one move in each game, and lets the opponents answer."""
        if self._mode is AutoresetMode.DISABLED and self._learner.over.any():
            raise ResetNeeded("some games are over; call reset(options={'reset_mask': terminated})")
        report, rewards = self._learner.step(actions)
        over, final = report.over, {}
        if self._mode is AutoresetMode.SAME_STEP and over.any():
            final = _final_info(report)
            report = self._learner.replace_finished(report)
        observations, info = self._seen(report)
        return observations, rewards, over, np.zeros(self.num_envs, np.bool_), info | final

    def action_masks(self) -> Flags:
        """True for each legal action, with a row for each environment."""
        return self._learner.action_masks()

    def view(self, env: int) -> _core.View:
        """The learner's view in one environment, as a bot would get it."""
        return self._learner.view(env)

    def render(self) -> Any:
        """The learner's view in each environment, in the form that `render_mode` names."""
        return self._learner.terms.render(*map(self.view, range(self.num_envs)))

    def _seen(self, report: Report) -> tuple[Tensor, Info]:
        if self.render_mode == "human":
            self.render()
        return report.observations, _present_in(np.ones(self.num_envs, np.bool_), report.info())


def _present_in(rows: Flags, info: Info) -> Info:
    """Gymnasium pairs each key with `_key`, which says what rows have it."""
    return info | {f"_{key}": rows.copy() for key in info}


def _final_info(report: Report) -> Info:
    observations = np.full(len(report.over), None, object)
    for row in np.flatnonzero(report.over).tolist():
        observations[row] = report.observations[row].copy()
    final = {"final_obs": observations, "final_info": _present_in(report.over, report.info())}
    return _present_in(report.over, final)


def gym_env(
    game: GameLike,
    opponents: Bots = "random",
    *,
    seat: Seat = "random",
    reward: Reward = "win",
    on_illegal: OnIllegal = "raise",
    render_mode: RenderMode = None,
    **options: Any,
) -> GymEnv:
    """A `gymnasium.Env` in which one learner plays against bots.

    An observation is `view.tensor()`, and an action is an action id. `info["action_mask"]` and
    `env.action_masks()` say which actions are legal. A copy or pickle keeps the game in progress.

    Args:
        game: A name or spec, such as "gops:cards=5", or a `playout.Game`.
        opponents: Any bot, for all other seats, or a list with one for each.
        seat: The learner's seat, or "random" to draw one for each game.
        reward: "win" pays only at the end, 1 for a sole win; "score" pays each change in score.
        on_illegal: "raise" raises `playout.InputError`; "forfeit" ends the game as a loss.
        render_mode: "ansi" for text, "rgb_array" for a picture of it, "human" to print each step.
        **options: The game's options, such as `players=3`.
    """
    terms = Terms(game_for(gym_env, game, options), reward, on_illegal, render_mode)
    return GymEnv(terms, opponents, seat)


def vector_env(
    game: GameLike,
    opponents: Bots = "random",
    num_envs: int = 1024,
    *,
    seat: Seat = "random",
    reward: Reward = "win",
    on_illegal: OnIllegal = "raise",
    render_mode: RenderMode = None,
    autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
    threads: int | None = None,
    **options: Any,
) -> VectorEnv:
    """A `gymnasium.vector.VectorEnv` that is `num_envs` of `gym_env`, stepped natively.

    It plays the same games as a `SyncVectorEnv` of them. For Stable-Baselines3, use `sb3_env`.

    Args:
        game: A name or spec, such as "gops:cards=5", or a `playout.Game`.
        opponents: Any bot, for all other seats, or a list with one for each.
        num_envs: How many games run at once, from 1 to 131,072.
        seat: The learner's seat, or "random" to draw one for each game.
        reward: "win" pays only at the end, 1 for a sole win; "score" pays each change in score.
        on_illegal: "raise" raises `playout.InputError`; "forfeit" ends the game as a loss.
        render_mode: "ansi" for text, "rgb_array" for a picture of it, "human" to print each step.
        autoreset_mode: When a finished game is replaced, as a `gymnasium.vector.AutoresetMode`.
        threads: For built-in and compiled opponents; all cores by default. It changes no game.
        **options: The game's options, such as `players=3`.
    """
    modes = [mode.value for mode in AutoresetMode]
    if not isinstance(autoreset_mode, AutoresetMode) and autoreset_mode not in modes:
        raise unknown("autoreset_mode", autoreset_mode, modes)
    if wanted := sorted(options.keys() & {"max_episode_steps", "disable_env_checker"}):
        raise InputError(f"{wanted[0]} needs gymnasium.make_vec's vectorization_mode='sync'")
    if str(render_mode).endswith("_list"):
        raise InputError(f"{render_mode} needs gymnasium.make_vec's vectorization_mode='sync'")
    terms = Terms(game_for(vector_env, game, options), reward, on_illegal, render_mode)
    learner = Learner(terms, opponents, seat, num_envs, threads)
    return VectorEnv(learner, AutoresetMode(autoreset_mode))


def register_games() -> None:
    # `gymnasium.make` reads the render modes from the entry point, to offer "ansi_list" and so on.
    vars(gym_env)["metadata"] = _METADATA
    for name in built_in_games():
        gymnasium.register(
            f"playout/{name.capitalize()}-v0",
            entry_point="playout.rl:gym_env",
            vector_entry_point="playout.rl:vector_env",
            kwargs={"game": name},
        )
