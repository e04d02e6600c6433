"""Plays games so that another process can see whose move it is, should that move never end."""

from __future__ import annotations

import functools
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from playout._base.clock import TimeControl
from playout._base.failures import Cause, NamedFailure
from playout._bots.players import (
    Mover,
    MoveRequest,
    Player,
    is_illegal_answer,
    is_timed,
    seated_outside,
)
from playout._execution.heartbeat import Heartbeat, Phase
from playout._execution.own_rules import has_own_rules
from playout._execution.peer import Link
from playout._execution.play.games import ClockUse, Games, OnForfeit
from playout._execution.play.interleaving import News
from playout._execution.play.scripts import Transcript
from playout._execution.play.seatings import Block
from playout._execution.play.table import Arrays, Progress, Table
from playout._model.game import Game
from playout._model.totals import Totals


@dataclass(frozen=True)
class Fault:
    side: int
    cause: Cause
    message: str
    trace: str | BaseException | None


@dataclass
class RetryPlan:
    """How to attempt a task again, from the attempts that have each cost a process."""

    faults: dict[int, Fault] = field(default_factory=dict)  # by game
    one_by_one: set[int] = field(default_factory=set)  # sides to be asked for single moves
    built_ins_apart: bool = False  # in a process that no Python bot shares


class AskOneByOne(Exception):
    """The bot of this side needs a clock for each of its moves."""

    def __init__(self, side: int) -> None:
        super().__init__(side)
        self.side = side


class _RulesClock:
    """Shows when a user's rules are at work, so that a bot does not lose by their time."""

    def __init__(self, heartbeat: Heartbeat) -> None:
        self._change_phase = heartbeat.change_phase

    def __enter__(self) -> None:
        self._before = self._change_phase(Phase.RULES)

    def __exit__(self, *_: object) -> None:
        self._change_phase(self._before)

    def around(self, mover: Mover) -> Mover:
        """For a per-move bot, whose answer the engine applies at once."""
        function, function_for, change_phase = (
            mover.function,
            mover.function_for,
            self._change_phase,
        )

        def answer(bot: Any, *question: object) -> Any:
            change_phase(Phase.ONE_MOVE)
            action = bot(*question)
            if isinstance(action, int | np.integer):  # any other may run code of the bot's
                change_phase(Phase.RULES)
            return action

        if function_for is None:
            return mover._replace(function=functools.partial(answer, function))

        def timed_for(row: int, seat: int) -> Callable[..., Any]:
            change_phase(Phase.ONE_MOVE)
            return functools.partial(answer, function_for(row, seat))

        return mover._replace(function_for=timed_for)


def _can_fail_in_engine(player: Player) -> bool:
    return player.inside is not None and player.can_fail


class WatchedTable(Table):
    """The sides in all their seatings. Tells `on_fault` of each forfeit, and times the bots.

    With a `link`, it sends the moves of the sides that are here.
    """

    def __init__(
        self,
        game: Game,
        players: Sequence[Player],
        block: Block,
        deals: range,
        heartbeat: Heartbeat,
        retry_plan: RetryPlan,
        on_fault: Callable[[int, Fault], None],
        link: Link | None,
        transcript: Transcript | None,
        threads: int,
        clock: TimeControl | None,
    ) -> None:
        self.is_here = [link is None or link.is_here(side) for side in range(len(players))]
        self.is_watched = [
            one.can_fail and not one.is_program and self.is_here[at]
            for at, one in enumerate(players)
        ]
        players = [
            seated_outside(one, threads)
            if link or transcript or side in retry_plan.one_by_one or (clock and is_timed(one))
            else one
            for side, one in enumerate(players)
        ]
        super().__init__(
            game, players, block.seatings, None, block.pool, block.is_mixed, block.counts_shares
        )
        self.clock = clock
        self.clock_uses: list[ClockUse] = []
        self.deals = deals
        self.heartbeat = heartbeat
        self.retry_plan = retry_plan
        self.on_fault = on_fault
        self.link = link
        self.transcript = transcript
        self.threads = threads
        self.may_fail_in_engine = any(map(_can_fail_in_engine, players))
        self.seconds = [0.0] * len(players)
        self.moves = [0] * len(players)

    def play_all(self, seed: int, arrays: Arrays, progress: Progress | None) -> Totals:
        self.hand_to_engine()
        # The games report to `on_fault`; `on_forfeit` only keeps a failure from ending the run.
        return self.play(
            seed,
            self.deals,
            self.threads,
            arrays=arrays,
            progress=progress,
            on_forfeit=lambda error: None,
        )

    def hand_to_engine(self) -> None:
        if self.may_fail_in_engine:
            self.heartbeat.show(Phase.MANY_MOVES)
        else:
            self.heartbeat.rest()

    def agreed(self, news: News) -> News:
        self.heartbeat.rest()  # to wait for the others is no move
        return News(self.link.joined_bits(news.value)) if self.link else news

    def new_games(self, seed: int, rows: int, threads: int, on_forfeit: OnForfeit | None) -> Games:
        return _WatchedGames(self, seed, rows, threads)


class _WatchedGames(Games):
    table: WatchedTable
    _first_game = 0  # the one in row 0

    def __init__(self, table: WatchedTable, seed: int, rows: int, threads: int) -> None:
        super().__init__(table, seed, rows, threads, heartbeat=table.heartbeat)
        table.clock_uses = self.clock_uses
        self._unwatched_row = np.zeros(1, np.int64)
        self._rules_clock = _RulesClock(table.heartbeat) if has_own_rules(table.game) else None
        for side in table.per_move:
            if self._rules_clock and (mover := self._movers[side]):
                self._movers[side] = self._rules_clock.around(mover)

    def start(
        self, rows: NDArray[np.int32], deals: NDArray[np.int64], seatings: NDArray[np.int32]
    ) -> None:
        super().start(rows, deals, seatings)
        self._first_game = (int(deals[0]) - self.table.deals.start) * len(self.table.seatings)
        self.table.hand_to_engine()

    def before_asking_again(self, row: int) -> None:
        self.table.heartbeat.show(Phase.ONE_MOVE, self._first_game + row)

    def _play_in_turn(self) -> None:
        table = self.table
        if table.link or table.retry_plan.faults:  # then `_move` must see each move
            self.caller.play_in_turn([None] * len(table.players), self._call_failed)
            return
        self.caller.keep_moves(table.transcript is not None)
        table.heartbeat.show(Phase.ONE_MOVE, self._first_game)
        table.heartbeat.rest()
        super()._play_in_turn()
        for side in range(len(table.players)):
            seconds, moves = self.caller.take_time(side)
            table.seconds[side] += seconds
            table.moves[side] += moves
        if table.transcript:
            rows, actions = self.caller.take_moves().T
            table.transcript.add(rows + self._first_game, actions)

    def _move(self, player: Player, request: MoveRequest) -> None:
        table = self.table
        side = table.players.index(player)
        if table.retry_plan.faults:
            request = request.only(self._without_known_faults(side, request.rows))
        if not len(rows := request.rows):
            return
        began = time.perf_counter()
        if table.is_watched[side]:
            self._move_watched(side, player, request)
            self.table.hand_to_engine()
        else:
            request.current_row = self._unwatched_row
            self._ask(player, request)
        if player.inside is None:  # one that the engine calls comes here only to fail
            table.seconds[side] += time.perf_counter() - began
            table.moves[side] += len(rows)
        if table.link and table.is_here[side]:
            table.link.send(self.batch.last_moves(rows))
        if table.transcript:
            numbers = rows.astype(np.int64) + self._first_game
            table.transcript.add(numbers, self.batch.last_moves(rows))

    def _move_watched(self, side: int, player: Player, request: MoveRequest) -> None:
        heartbeat, rows = self.table.heartbeat, request.rows
        is_alone = side in self.table.retry_plan.one_by_one
        if self._rules_clock:
            request.applying = self._rules_clock
        if self._rules_clock and player.move_by_move is not player:
            # The engine applies these moves too, so only a second attempt can tell who is slow.
            heartbeat.show(Phase.ONE_MOVE if is_alone else Phase.MANY_MOVES, self._first_game)
            self._ask(player.move_by_move if is_alone else player, request)
        elif not player.is_batched:
            heartbeat.show(Phase.ONE_MOVE, self._first_game)
            self._ask(player, request)
        elif len(rows) > 1 and not is_alone:
            heartbeat.show(Phase.MANY_MOVES)
            self._ask(player, request)
        else:
            for place, row in enumerate(rows.tolist()):
                heartbeat.show(Phase.ONE_MOVE, self._first_game + row)
                self._ask(player, request.only(rows[place : place + 1]))

    def _without_known_faults(self, side: int, rows: NDArray[np.int32]) -> NDArray[np.int32]:
        faults = self.table.retry_plan.faults
        games = [game for game, fault in faults.items() if fault.side == side]
        is_doomed = np.isin(rows.astype(np.int64) + self._first_game, games)
        for row in rows[is_doomed].tolist():
            self._forfeit(row, faults[self._first_game + row])
        return rows[~is_doomed]

    def _failed(self, player: Player, row: int, problem: str, cause: BaseException | None) -> None:
        side = self.table.players.index(player)
        kind: Cause = "illegal" if is_illegal_answer(problem) else "error"
        kind = cause.cause if isinstance(cause, NamedFailure) else kind
        self._forfeit(row, Fault(side, kind, problem, cause))

    def _was_too_late(self, row: int, player: int, allowed: float) -> None:
        assert self.table.clock
        problem = f"took more than {allowed:.3g} s"
        problem += ", which was all that its clock had left" * bool(self.table.clock.bank)
        self.table.on_fault(self._first_game + row, Fault(player, "timeout", problem, ""))

    def _cannot_share_clock(self, player: Player) -> None:
        raise AskOneByOne(self.table.players.index(player))

    def _forfeit(self, row: int, fault: Fault) -> None:
        self.table.on_fault(self._first_game + row, fault)
        self.batch.forfeit(row, isinstance(fault.trace, NamedFailure) and fault.trace.is_void)
