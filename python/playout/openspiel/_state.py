"""A state, and what a seat observes of it. cpp/run/tree_walk.hpp does the work."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pyspiel

from playout._base import _core
from playout._base.pickling import PublicName
from playout._base.reading import check_format
from playout._model.game import Game
from playout._model.state import State

WALK_FORMAT = 1
CHANCE = int(pyspiel.PlayerId.CHANCE)
TERMINAL = int(pyspiel.PlayerId.TERMINAL)


class BotsSampler:
    """For a state that a bot is shown, and all its clones. OpenSpiel's ISMCTS seeds its own sampler
    by the clock, and a bot's games must repeat."""

    def __init__(self, rng: _core.Rng) -> None:
        self._rng = rng

    def __call__(self) -> float:
        return self._rng.random()

    def __deepcopy__(self, memo: object) -> BotsSampler:
        return self


class SpielState(pyspiel.State):  # type: ignore[misc]
    """OpenSpiel clones and stores it by its attributes. Its own `legal_actions` and the
    tests of a node's kind would call back into Python, so they are written out here."""

    _sampler: BotsSampler | None = None

    def __init__(self, game: Any, walk: _core.Walk) -> None:
        pyspiel.State.__init__(self, game)
        self._walk = walk
        self._player = walk.player()

    def current_player(self) -> int:
        return self._player

    def is_terminal(self) -> bool:
        return self._player == TERMINAL

    def is_chance_node(self) -> bool:
        return self._player == CHANCE

    def is_simultaneous_node(self) -> bool:
        return False

    def is_mean_field_node(self) -> bool:
        return False

    def chance_outcomes(self) -> list[tuple[int, float]]:
        return [*_equally_likely(self._walk.outcomes())]

    def legal_actions(self, player: int | None = None) -> list[int]:
        if player is None or player == self._player:
            return self._walk.legal()
        actions: list[int] = super().legal_actions(player)
        return actions

    def _legal_actions(self, player: int) -> list[int]:
        return self._walk.legal()

    def _apply_action(self, action: int) -> None:
        self._player = self._walk.apply(action)

    def _action_to_string(self, player: int, action: int) -> str:
        return f"outcome {action}" if player == CHANCE else self._walk.game.action_name(action)

    def returns(self) -> list[float]:
        if self._player != TERMINAL:
            return [0.0] * self._walk.game.players
        return [*self.get_game()._returns(self._walk.scores_and_shares())]

    def resample_from_infostate(self, player: int, sampler: Callable[[], float]) -> SpielState:
        rng = _core.Rng(int((self._sampler or sampler)() * 2**53))
        return SpielState(self.get_game(), self._walk.resampled(player, rng))

    def __str__(self) -> str:
        walk, position = self._walk, self._walk.position()
        lines = [] if position is None else [position.render()]
        if self._player == CHANCE:
            move = self._action_to_string(0, walk.past()[-1][1]) if lines else "the deal"
            lines.append(f"chance, in {move}, after the outcomes {walk.drawn()}")
        return "\n".join(lines)

    def __reduce__(self) -> tuple[Any, ...]:
        return PublicName("playout.openspiel:_restore_state"), (self.get_game(), self.serialize())


def hold_the_gil_in_searches() -> None:
    """OpenSpiel's searches in C++ release it, and then crash when they clone a state that is
    written in Python. The `step` of their base class does the same work, and keeps it."""
    for search in pyspiel.MCTSBot, pyspiel.ISMCTSBot:
        search.step = functools.partialmethod(_step, search.step)


def _step(bot: Any, usual_step: Callable[[Any, Any], int], state: Any) -> int:
    return (pyspiel.Bot.step if isinstance(state, SpielState) else usual_step)(bot, state)


@functools.lru_cache(maxsize=256)
def _equally_likely(count: int) -> tuple[tuple[int, float], ...]:
    return tuple((outcome, 1 / count) for outcome in range(count))


class Observer:
    """As OpenSpiel's observation.py describes. No tensor of a fixed size could recall all."""

    def __init__(self, game: Game, recalls: bool) -> None:
        layout = {} if recalls else game.tensor_layout
        self._heading = f"{game}, " if recalls else None
        size = max((part.stop for part in layout.values()), default=0)
        self._tensor = np.zeros(size, np.float32)
        self.tensor = None if recalls else self._tensor
        self.dict = {name: self._tensor[part] for name, part in layout.items()}

    def set_from(self, state: SpielState, player: int) -> None:
        if self.tensor is not None:
            state._walk.write_tensor(player, self._tensor)

    def string_from(self, state: SpielState, player: int) -> str:
        if self._heading is None:
            return state._walk.observation(player)
        return self._heading + state._walk.information(player)


def game_named_in(information_state: str) -> str | None:
    name, separator, _ = information_state.partition("\n")[0].rpartition(", seat ")
    return name if separator else None


# Pickles name these two, so they keep their names and arguments.
def restore_state(game: Any, serialized: str) -> SpielState:
    state: SpielState = game.deserialize_state(serialized)
    return state


def restore_walk(
    version: int,
    game: Game,
    state: State | None,
    player: int,
    past: Sequence[tuple[_core.View, int]],
    drawn: list[int],
) -> _core.Walk:
    check_format(version, WALK_FORMAT, "the state")
    if state is None:
        walk = _core.walk_from_root(game)
    else:
        walk = _core.walk_from(game, state._position, player, past)
    if player == CHANCE:
        walk.resume(drawn)
    return walk


def _reduce_walk(walk: _core.Walk) -> tuple[Any, ...]:
    position = walk.position()
    state = None if position is None else walk.game._state(position)
    parts = WALK_FORMAT, walk.game, state, walk.player(), walk.past(), walk.drawn()
    return PublicName("playout.openspiel:_restore_walk"), parts


_core.Walk.__reduce__ = _reduce_walk  # type: ignore[assignment, method-assign]
_core.Walk.__deepcopy__ = lambda walk, memo: walk.copy()  # type: ignore[attr-defined]
