"""A program made ready for a game. Each seat of a game in progress has a process to itself."""

from __future__ import annotations

import weakref
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import ClassVar

from playout._base import _core
from playout._base.failures import NamedFailure
from playout._bots.players import MoveError, Player
from playout._bots.programs.command import Command
from playout._bots.programs.connection import Connection
from playout._bots.programs.scope import close_all
from playout._model.game import Game
from playout.errors import InputError

MAX_SEATS = 128  # that one program may have in play at once


def too_many_seats(bot: str) -> InputError:
    return InputError(
        f"the program {bot!r} needs a process for each seat of each game in progress, and may have "
        f"at most {MAX_SEATS}; play fewer games at once"
    )


@dataclass(eq=False)
class ProgramPlayer(Player):
    is_program: ClassVar[bool] = True
    is_made_for_each_game: ClassVar[bool] = True

    command: Command
    game: Game
    _idle: list[Connection] = field(default_factory=list)
    _all: weakref.WeakSet[Connection] = field(default_factory=weakref.WeakSet)

    def prepare(self) -> None:
        self._idle.append(self._connection())

    def close(self) -> None:
        close_all([one.process for one in self._all])

    def seated(self, seat: int) -> ProgramSeat:
        """May raise NamedFailure."""
        connection = self._connection()
        connection.start(seat)
        return ProgramSeat(self.name, connection, self._idle, self.game.players)

    def for_seat(self, seat: int) -> ProgramSeat:
        try:
            return self.seated(seat)
        except NamedFailure as failure:
            raise MoveError(failure.problem, failure) from None

    def move(self, view: _core.View, rng: _core.Rng, deal: int = 0) -> int:
        """A move that belongs to no game in progress is a game of its own."""
        seat = self.for_seat(view.seat)
        action = seat.move(view, rng, is_whole=False)
        seat.leave()
        return action

    def _connection(self) -> Connection:
        while self._idle:
            if (connection := self._idle.pop()).process.is_usable:
                return connection
        if sum(one.process.is_usable for one in self._all) >= MAX_SEATS:
            raise too_many_seats(self.name)
        self._all.add(connection := Connection(self.name, self.command, self.game))
        return connection


@dataclass(eq=False)
class ProgramSeat(Player):
    """Unless it is told of its game's end, its process is not used again."""

    connection: Connection
    _idle: list[Connection]
    _players: int

    def move(self, view: _core.View, rng: _core.Rng, deal: int = 0, is_whole: bool = True) -> int:
        try:
            return self.connection.move(view, view.legal, rng, is_whole)
        except NamedFailure as failure:
            raise MoveError(failure.problem, failure) from None

    def finish(self, scores: Sequence[int], ranks: Sequence[int]) -> None:
        if self.connection.process.is_usable:
            self.connection.end(scores, ranks)
            self._idle.append(self.connection)

    def leave(self) -> None:
        """A game that is not played to its end."""
        self.finish([0] * self._players, [1] * self._players)
