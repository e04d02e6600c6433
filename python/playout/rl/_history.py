"""What a copy needs to play the games in progress again, since the engine cannot store them."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from playout._base import _core
from playout._bots import generators
from playout._bots.players import Instances, MoveRequest, Player
from playout._execution.play.games import Games
from playout._execution.play.table import Table

Rows: TypeAlias = NDArray[np.int32]


@dataclass
class History:
    """Each row's place in its series of games, and the moves that Python made in its last game.

    The engine's own bots repeat themselves, so their moves are not kept. A Python bot may not:
    it can be a model that has learned since.
    """

    seeds: NDArray[np.uint64]
    dealt: NDArray[np.int64]  # games since the seed
    first_turns: NDArray[np.int64]  # the number of the turn with which each row's game began
    turns: list[tuple[Rows, NDArray[np.int64]]] = field(default_factory=list)  # rows and actions
    dropped: int = 0  # turns before those
    limit: int = 0  # on turns, at which the old ones are next dropped

    @classmethod
    def empty(cls, size: int) -> Self:
        return cls(np.zeros(size, np.uint64), np.zeros(size, np.int64), np.zeros(size, np.int64))

    def begin(self, rows: NDArray[Any]) -> None:
        self.first_turns[rows] = self.dropped + len(self.turns)

    def place_of(self, row: int) -> tuple[int, int, int]:
        """Its seed, its game, and the turn within that."""
        turn = self.dropped + len(self.turns) - self.first_turns.item(row)
        return self.seeds.item(row), self.dealt.item(row), turn

    def add(self, rows: Rows, actions: NDArray[np.int64]) -> None:
        if len(self.turns) > self.limit:
            oldest = int(self.first_turns.min())
            del self.turns[: oldest - self.dropped]
            self.dropped, self.limit = oldest, len(self.turns) + 8
        self.turns.append((rows, actions))


class TracedGames(Games):
    """Games that write the moves of Python's bots into a history, and can be rebuilt from it."""

    def __init__(self, table: Table, history: History, threads: int) -> None:
        super().__init__(table, 0, len(history.seeds), threads)
        self._history = history

    @property
    def instances(self) -> Instances:
        return self._instances

    def pull(self, new_games: Rows) -> None:
        """Lets the opponents move. The engine calls it."""
        self._history.begin(new_games)
        self.forget(new_games)
        if not self._per_move_draws:
            self.advance()
            return
        with generators.kept(self._per_move_draws):
            self.advance()

    def move_again(self) -> None:
        history = self._history
        self.batch.advance(self.threads)
        for number, (rows, actions) in enumerate(history.turns, history.dropped):
            is_current = history.first_turns[rows] <= number
            _submit_or_forfeit(self.batch, rows[is_current], actions[is_current])
            self.batch.advance(self.threads)

    def _move(self, player: Player, request: MoveRequest) -> None:
        super()._move(player, request)
        self._history.add(request.rows, self.batch.last_moves(request.rows))


def _submit_or_forfeit(batch: _core.GameBatch, rows: Rows, actions: NDArray[np.int64]) -> None:
    for place in batch.submit(rows, actions):
        batch.forfeit(int(rows[place]))
