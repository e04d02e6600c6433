"""Plays games so that another process can see whose move it is, should that move never end."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from playout._base import _core
from playout._bots.players import MoveRequest, Player
from playout._model.game import Game
from playout._model.totals import Totals
from playout._run.seatings import seatings
from playout._run.table import Arrays, Games, OnForfeit, Table
from playout._run.tally import Cause
from playout._run.workers.heartbeat import Heartbeat, Phase


@dataclass(frozen=True)
class Fault:
    side: int
    cause: Cause
    message: str
    trace: str | BaseException | None


@dataclass
class RetryPlan:
    """How to attempt a job again, from the attempts that have each cost a process."""

    faults: dict[int, Fault] = field(default_factory=dict)  # by game
    one_by_one: bool = False  # whether to ask batched and compiled bots for single moves


@dataclass(eq=False)
class SingleMovePlayer(Player):
    """Another player, asked from Python for one move at a time, with a call before and after."""

    inner: Player
    before: Callable[[], object] = lambda: None
    after: Callable[[], object] = lambda: None

    @property
    def version(self) -> int | None:
        return self.inner.version

    def for_seat(self) -> Player:
        self.before()
        return SingleMovePlayer(self.name, self.inner.for_seat(), self.before, self.after)

    def move(self, view: _core.View, rng: _core.Rng, deal: int = 0) -> int:
        self.before()
        action = self.inner.move(view, rng, deal)
        self.after()
        return action


def _can_fail_in_engine(player: Player) -> bool:
    return player.inside is not None and player.can_fail


class WatchedTable(Table):
    """Two sides in all their seatings. Tells `on_fault` of each forfeit, and times the bots."""

    def __init__(
        self,
        game: Game,
        players: Sequence[Player],
        deals: range,
        heartbeat: Heartbeat,
        retry_plan: RetryPlan,
        on_fault: Callable[[int, Fault], None],
    ) -> None:
        if retry_plan.one_by_one:
            players = [
                SingleMovePlayer(one.name, one) if _can_fail_in_engine(one) else one
                for one in players
            ]
        super().__init__(game, players, seatings(game.players))
        self.deals = deals
        self.heartbeat = heartbeat
        self.retry_plan = retry_plan
        self.on_fault = on_fault
        self.engine_phase = (
            Phase.MANY_MOVES if any(map(_can_fail_in_engine, players)) else Phase.ENGINE
        )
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

    def __init__(self, table: WatchedTable, seed: int, rows: int, threads: int) -> None:
        super().__init__(table, seed, rows, threads)
        self._current_row = table.heartbeat.current_row

    def start(
        self, rows: NDArray[np.int32], deals: NDArray[np.int64], seatings: NDArray[np.int32]
    ) -> None:
        super().start(rows, deals, seatings)
        self._first_game = (int(deals[0]) - self.table.deals.start) * len(self.table.seatings)
        self.table.heartbeat.show(self.table.engine_phase)

    def _move(self, player: Player, request: MoveRequest) -> None:
        table = self.table
        side = table.players.index(player)
        if table.retry_plan.faults:
            request = request.only(self._without_known_faults(side, request.rows))
        rows = request.rows
        began = time.perf_counter()
        if not player.is_batched:
            table.heartbeat.show(Phase.ONE_MOVE, side, self._first_game)
            player.move_in(request)
        elif len(rows) > 1 and not table.retry_plan.one_by_one:
            table.heartbeat.show(Phase.MANY_MOVES, side)
            player.move_in(request)
        else:
            for place, row in enumerate(rows.tolist()):
                table.heartbeat.show(Phase.ONE_MOVE, side, self._first_game + row)
                player.move_in(request.only(rows[place : place + 1]))
        table.heartbeat.show(table.engine_phase)
        if player.inside is None:  # one that the engine calls comes here only to fail
            table.seconds[side] += time.perf_counter() - began
            table.moves[side] += len(rows)

    def _without_known_faults(self, side: int, rows: NDArray[np.int32]) -> NDArray[np.int32]:
        faults = self.table.retry_plan.faults
        games = [game for game, fault in faults.items() if fault.side == side]
        is_doomed = np.isin(rows.astype(np.int64) + self._first_game, games)
        for row in rows[is_doomed].tolist():
            self._forfeit(row, faults[self._first_game + row])
        return rows[~is_doomed]

    def _failed(self, player: Player, row: int, problem: str, cause: BaseException | None) -> None:
        side = self.table.players.index(player)
        self._forfeit(row, Fault(side, "illegal" if cause is None else "error", problem, cause))

    def _forfeit(self, row: int, fault: Fault) -> None:
        self.table.on_fault(self._first_game + row, fault)
        self.batch.forfeit(row)
