"""The PettingZoo environments, in which every seat is an agent."""

from __future__ import annotations

import functools
from collections.abc import Collection, Mapping
from typing import Any, TypeAlias

import numpy as np
import pettingzoo
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from numpy.typing import NDArray

from playout._base import _core, numbers
from playout._base.messages import shown, unknown
from playout._base.pickling import pickled_as
from playout._model.loading import GameLike
from playout._model.state import State
from playout.errors import InputError, InputTypeError
from playout.rl._sampling import DRAWS, Masks, sample_by
from playout.rl._terms import (
    RENDER_MODES,
    OnIllegal,
    RenderMode,
    Reward,
    Terms,
    checked_action,
    game_for,
    refusal,
    tensor_size,
)

ByAgent: TypeAlias = dict[str, Any]


class _Agents:
    """The game behind both interfaces."""

    def __init__(self, terms: Terms) -> None:
        self._terms = terms
        self._state: State | None = None
        self._seed: int | None = None
        self._index = 0
        self._offenders: Collection[int] = ()
        self._paid = np.zeros(terms.game.players)
        self.game = game = terms.game
        self.render_mode = terms.render_mode
        self.metadata = {
            "name": f"{game.name}_v0",
            "render_modes": list(RENDER_MODES),
            "render_fps": 1,
            "is_parallelizable": False,  # by PettingZoo's wrapper; `parallel_env` serves instead
        }
        self.possible_agents = [f"player_{seat}" for seat in range(game.players)]
        self.agents: list[str] = []
        self.action_spaces = {agent: terms.action_space() for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=terms.observation_space(),
                action_mask=spaces.Box(0, 1, (len(game.actions),), np.int8),
            )
            for agent in self.possible_agents
        }
        self.state_space = spaces.Box(-1, 1, (game.players * tensor_size(game),), np.float32)
        self._guide_spaces()

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._guide_spaces()

    def __repr__(self) -> str:
        return f"<playout.rl.{type(self).__name__} of {self.game}>"

    def observation_space(self, agent: str) -> spaces.Dict:
        self._seat(agent)
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Discrete[np.int64]:
        self._seat(agent)
        return self.action_spaces[agent]

    def view(self, agent: str) -> _core.View:
        """The agent's view, as a bot would get it."""
        return self._started().view(self._seat(agent))

    def observe(self, agent: str) -> dict[str, NDArray[Any]]:
        """The agent's `observation`, and its `action_mask`, which is zeros unless it is to act."""
        view = self.view(agent)
        return {"observation": view.tensor(), "action_mask": self._mask(view)}

    def state(self) -> NDArray[np.float32]:
        """The observations of all seats, end to end."""
        return np.concatenate([self.view(agent).tensor() for agent in self.possible_agents])

    def render(self) -> Any:
        """The whole table, hidden parts too, in the form that `render_mode` names."""
        return self._terms.render_one(self._started())

    def close(self) -> None:
        """There is nothing to release."""

    def _mask(self, view: _core.View) -> Masks:
        mask = np.zeros(len(self.game.actions), np.int8)
        if not self._offenders:
            mask[view.legal] = 1
        return mask

    def _masks_of(self, agent: str) -> Masks | None:
        return None if self._state is None else self._mask(self.view(agent))[None]

    def _guide_spaces(self) -> None:
        if self._terms.on_illegal == "raise":
            for agent, space in self.action_spaces.items():
                sample_by(functools.partial(self._masks_of, agent), space)

    def _seat(self, agent: str) -> int:
        if agent not in self.possible_agents:
            raise unknown("agent", agent, self.possible_agents)
        return self.possible_agents.index(agent)

    def _started(self) -> State:
        if self._state is None:
            raise ResetNeeded("call reset() first")
        return self._state

    def _to_act(self) -> tuple[int, ...]:
        return () if self._offenders else self._started().to_act

    def _require_agents(self) -> None:
        if not self.agents:
            raise ResetNeeded("no game is in progress; call reset()")

    def _begin(self, seed: int | None) -> None:
        if seed is None and self._seed is not None:
            self._index += 1
        else:
            self._seed, self._index = numbers.seed_or_new(seed), 0
        self._state = self.game.start(self._seed, self._index)
        self._offenders = ()
        self._paid = np.zeros(self.game.players)
        self.agents = list(self.possible_agents)
        self._show()

    def _move(self, actions: Mapping[int, object]) -> dict[str, float]:
        """Makes all of these seats' moves or none, and gives the rewards."""
        state = self._started()
        moves = {seat: checked_action(action) for seat, action in actions.items()}
        offenders = [seat for seat, action in moves.items() if action not in state.legal(seat)]
        if offenders and self._terms.on_illegal == "raise":
            try:
                state.apply(offenders[0], moves[offenders[0]])  # which says what is wrong
            except InputError as error:
                raise refusal(error) from None
        self._offenders = offenders
        DRAWS.end_round()
        if not offenders:
            for seat, action in moves.items():
                if action in state.legal(seat):  # in a user's game, an earlier move may rule it out
                    state.apply(seat, action)
        earned = self._earned()
        rewards, self._paid = earned - self._paid, earned
        self._show()
        return dict(zip(self.possible_agents, rewards.tolist(), strict=True))

    def _earned(self) -> NDArray[np.float64]:
        state, seats = self._started(), range(self.game.players)
        forfeited = np.array([seat in self._offenders for seat in seats])
        over = np.full(len(seats), not self._to_act())
        shares = over * np.array(state._position.win_shares(list(self._offenders)))
        return self._terms.earned(self._scores(), shares, over, forfeited)

    def _scores(self) -> NDArray[np.int64]:
        return self._terms.told(np.array(self._started().scores), np.array(not self._to_act()))

    def _infos(self) -> ByAgent:
        scores = self._scores().tolist()
        return {
            agent: {"index": self._index, "score": score, "forfeited": seat in self._offenders}
            for seat, (agent, score) in enumerate(zip(self.possible_agents, scores, strict=True))
        }

    def _show(self) -> None:
        if self.render_mode == "human":
            self.render()


@pickled_as("playout.rl:_AECEnv")
class AECEnv(_Agents, pettingzoo.AECEnv):  # type: ignore[misc]
    """An agent in every seat, moving one at a time. `aec_env` makes it."""

    def reset(self, seed: int | None = None, options: ByAgent | None = None) -> None:
        self._begin(seed)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.truncations = dict.fromkeys(self.agents, False)
        self._pass_turn()

    def step(self, action: Any) -> None:
        self._require_agents()
        if not self._to_act():
            self._was_dead_step(action)
            return
        self.rewards = self._move({self._seat(self.agent_selection): action})
        self._cumulative_rewards[self.agent_selection] = 0.0
        self._accumulate_rewards()
        self._pass_turn()

    def last(self, observe: bool = True) -> Any:
        self._started()
        return super().last(observe)

    def _pass_turn(self) -> None:
        to_act = self._to_act()
        self.terminations = dict.fromkeys(self.agents, not to_act)
        self.infos = self._infos()
        self.agent_selection = self.agents[to_act[0] if to_act else 0]


@pickled_as("playout.rl:_ParallelEnv")
class ParallelEnv(_Agents, pettingzoo.ParallelEnv):  # type: ignore[misc]
    """An agent in every seat, all in one step. `parallel_env` makes it."""

    def reset(
        self, seed: int | None = None, options: ByAgent | None = None
    ) -> tuple[ByAgent, ByAgent]:
        self._begin(seed)
        return self._observations(), self._infos()

    def step(self, actions: ByAgent) -> tuple[ByAgent, ByAgent, ByAgent, ByAgent, ByAgent]:
        self._require_agents()
        if not isinstance(actions, Mapping):
            raise InputTypeError(f"actions must be a dict by agent, not {shown(actions)}")
        by_seat = {self._seat(agent): action for agent, action in actions.items()}
        if missing := [self.agents[seat] for seat in self._to_act() if seat not in by_seat]:
            raise InputError(f"actions has none for {' or '.join(missing)}, whose move it is")
        rewards = self._move({seat: by_seat[seat] for seat in self._to_act()})
        is_over = not self._to_act()
        if is_over:
            self.agents = []
        terminations = dict.fromkeys(self.possible_agents, is_over)
        truncations = dict.fromkeys(self.possible_agents, False)
        return self._observations(), rewards, terminations, truncations, self._infos()

    def _observations(self) -> ByAgent:
        return {agent: self.observe(agent) for agent in self.possible_agents}


def aec_env(
    game: GameLike,
    *,
    reward: Reward = "win",
    on_illegal: OnIllegal = "raise",
    render_mode: RenderMode = None,
    **options: Any,
) -> AECEnv:
    """A `pettingzoo.AECEnv`, in which the agents `player_0`, `player_1`... move one at a time.

    Seats that act at once take turns, unseen by each other. An observation is a dict of
    `observation`, which is `view.tensor()`, and `action_mask`.

    Args:
        game: A name or spec, such as "gops:cards=5", or a `playout.Game`.
        reward: "win" pays only at the end, 1 for a sole win; "score" pays each change in score.
        on_illegal: "raise" raises `playout.InputError`; "forfeit" ends the game as a loss.
        render_mode: "ansi" for text, "rgb_array" for a picture of it, "human" to print each step.
        **options: The game's options, such as `players=3`.
    """
    return AECEnv(Terms(game_for(aec_env, game, options), reward, on_illegal, render_mode))


def parallel_env(
    game: GameLike,
    *,
    reward: Reward = "win",
    on_illegal: OnIllegal = "raise",
    render_mode: RenderMode = None,
    **options: Any,
) -> ParallelEnv:
    """A `pettingzoo.ParallelEnv`, in which one step takes the moves of all who are to act.

    Agents and observations are those of `aec_env`. An agent that is not to act has a mask of
    zeros, and its action is ignored. TorchRL cannot sample from such a mask, so there a game with
    turns needs `aec_env`.

    Args:
        game: A name or spec, such as "gops:cards=5", or a `playout.Game`.
        reward: "win" pays only at the end, 1 for a sole win; "score" pays each change in score.
        on_illegal: "raise" raises `playout.InputError`; "forfeit" ends the game as a loss.
        render_mode: "ansi" for text, "rgb_array" for a picture of it, "human" to print each step.
        **options: The game's options, such as `players=3`.
    """
    return ParallelEnv(
        Terms(game_for(parallel_env, game, options), reward, on_illegal, render_mode)
    )
