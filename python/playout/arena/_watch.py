"""Plays games so that another process can see whose move it is, should that move never end."""

from __future__ import annotations

import enum
import functools
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._game import Game
from .._players import (
    BatchedPlayer,
    ClassPlayer,
    NativePlayer,
    PerMovePlayer,
    Player,
    with_deed,
)
from .._table import Arrays, Games, OnForfeit, Table
from .._totals import Totals
from ._seatings import seatings
from ._tally import Cause

if TYPE_CHECKING:
    import mmap


class Phase(enum.IntEnum):
    ENGINE = 0  # no code of the user's is running
    LOADING = 1
    ONE_MOVE = 2
    MANY_MOVES = 3  # of a batched or compiled bot, so no one game is to blame


@dataclass(frozen=True)
class Mark:
    tick: int
    phase: int
    side: int
    game: int  # counted from the job's first


class Beacon:
    """A Mark in memory that the worker writes and its supervisor reads."""

    BYTES = 32

    def __init__(self, memory: mmap.mmap | None = None) -> None:
        self.cells = memoryview(memory or bytearray(self.BYTES)).cast("q")

    def show(self, phase: Phase, side: int = 0, game: int = 0) -> None:
        cells = self.cells
        cells[0] += 1
        cells[1], cells[2], cells[3] = phase, side, game

    def read(self) -> Mark:
        return Mark(*self.cells.tolist())


@dataclass(frozen=True)
class Fault:
    side: int
    cause: Cause
    message: str
    trace: str | BaseException | None


@dataclass
class Lessons:
    """What earlier attempts at a job have taught, each at the cost of a process."""

    faults: dict[int, Fault] = field(default_factory=dict)  # by game
    one_by_one: bool = False  # whether to ask batched and compiled bots for single moves


@dataclass(eq=False)
class Outside(Player):
    """Another player, asked from Python for one move at a time, with a call before and after."""

    inner: Player
    before: Callable[[], object] = lambda: None
    after: Callable[[], object] = lambda: None

    @property
    def version(self) -> int | None:
        return self.inner.version

    def for_seat(self) -> Player:
        self.before()
        return Outside(self.name, self.inner.for_seat(), self.before, self.after)

    def move(self, view: _core.View, legal: Sequence[int], rng: _core.Rng, deal: int = 0) -> int:
        self.before()
        action = self.inner.move(view, legal, rng, deal)
        self.after()
        return action


def _is_compiled(player: Player) -> bool:
    return isinstance(player, NativePlayer) and type(player) is not NativePlayer


class WatchedTable(Table):
    """Two sides in all their seatings. Tells `on_fault` of each forfeit, and times the bots."""

    def __init__(
        self,
        game: Game,
        players: Sequence[Player],
        deals: range,
        beacon: Beacon,
        lessons: Lessons,
        on_fault: Callable[[int, Fault], None],
    ) -> None:
        if lessons.one_by_one:
            players = [Outside(one.name, one) if _is_compiled(one) else one for one in players]
        super().__init__(game, players, seatings(game.players))
        self.deals = deals
        self.beacon = beacon
        self.lessons = lessons
        self.on_fault = on_fault
        self.engine_phase = Phase.MANY_MOVES if any(map(_is_compiled, players)) else Phase.ENGINE
        self.seconds = [0.0, 0.0]
        self.moves = [0, 0]

    def play_all(self, seed: int, threads: int, arrays: Arrays) -> Totals:
        # The games report to `on_fault`; `on_forfeit` only keeps a failure from ending the run.
        return self.play(seed, self.deals, threads, arrays=arrays, on_forfeit=lambda error: None)

    def new_games(self, seed: int, rows: int, threads: int, on_forfeit: OnForfeit | None) -> Games:
        return _WatchedGames(self, seed, rows, threads)


class _WatchedGames(Games):
    table: WatchedTable
    _first_game = 0  # the one in row 0

    def start(
        self, rows: NDArray[np.int32], deals: NDArray[np.int64], seatings: NDArray[np.int32]
    ) -> None:
        super().start(rows, deals, seatings)
        self._first_game = (int(deals[0]) - self.table.deals.start) * len(self.table.seatings)
        self.table.beacon.show(self.table.engine_phase)

    def _move(self, player: Player, rows: NDArray[np.int32]) -> None:
        table = self.table
        side = table.players.index(player)
        if table.lessons.faults:
            rows = self._without_known_faults(side, rows)
        failed = functools.partial(self._failed, player)
        began = time.perf_counter()
        if isinstance(player, PerMovePlayer | ClassPlayer):
            table.beacon.show(Phase.ONE_MOVE, side)
            self.batch.ask_each(rows, None, self._announcer(player), with_deed(failed))
        elif isinstance(player, BatchedPlayer) and not table.lessons.one_by_one and len(rows) > 1:
            table.beacon.show(Phase.MANY_MOVES, side)
            player.move_in(self.batch, rows, failed)
        else:
            for place, row in enumerate(rows.tolist()):
                table.beacon.show(Phase.ONE_MOVE, side, self._first_game + row)
                player.move_in(self.batch, rows[place : place + 1], failed)
        table.beacon.show(table.engine_phase)
        if not isinstance(player, NativePlayer):  # a compiled bot comes here only to fail
            table.seconds[side] += time.perf_counter() - began
            table.moves[side] += len(rows)

    def _announcer(
        self, player: PerMovePlayer | ClassPlayer
    ) -> Callable[[int, int], Callable[..., Any]]:
        cells, first_game = self.table.beacon.cells, self._first_game
        function = player.function if isinstance(player, PerMovePlayer) else None

        def announce(row: int, seat: int) -> Callable[..., Any]:
            cells[3] = first_game + row  # Mark.game, without the cost of a call
            if function is not None:
                return function
            assert isinstance(player, ClassPlayer)
            return self._instance(player, row, seat)

        return announce

    def _without_known_faults(self, side: int, rows: NDArray[np.int32]) -> NDArray[np.int32]:
        faults = self.table.lessons.faults
        games = [game for game, fault in faults.items() if fault.side == side]
        is_doomed = np.isin(rows.astype(np.int64) + self._first_game, games)
        for row in rows[is_doomed].tolist():
            self._forfeit(row, faults[self._first_game + row])
        return rows[~is_doomed]

    def _failed(self, player: Player, row: int, deed: str, cause: BaseException | None) -> None:
        side = self.table.players.index(player)
        self._forfeit(row, Fault(side, "illegal" if cause is None else "error", deed, cause))

    def _forfeit(self, row: int, fault: Fault) -> None:
        self.table.on_fault(self._first_game + row, fault)
        self.batch.forfeit(row)
