"""The games in progress at a table, and the asking of those bots that the engine cannot call."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from playout._base import _core
from playout._base.failures import NamedFailure
from playout._bots import generators
from playout._bots.players import Instances, MoveRequest, Player, draws_of, problem_in, problem_of
from playout._execution.heartbeat import Heartbeat
from playout._execution.play.lineup import Lineup
from playout._execution.play.memory_check import Question
from playout._execution.play.program_seats import ProgramSeats
from playout._model.game_in_play import InPlay
from playout.errors import BotError

OnForfeit: TypeAlias = Callable[[BotError], object]


@dataclass
class ClockUse:
    """Of one player, in the moves that were timed one by one."""

    seconds: float = 0.0
    moves: int = 0
    was_read: bool = False


class Games:
    """A row for each game. `batch` shows them, and takes outside moves.

    While they are `in_turn`, each game is played to its end before the next.
    """

    in_turn = False
    forgives_failures = False
    looks_for_draws = False  # from a global generator that was not seeded
    has_unseeded_draw = False

    def __init__(
        self,
        table: Lineup,
        seed: int,
        rows: int,
        threads: int,
        on_forfeit: OnForfeit | None = None,
        heartbeat: Heartbeat | None = None,
    ) -> None:
        heartbeat = heartbeat or Heartbeat()
        self.table = table
        self.batch = _core.batch(table.game, table.native, seed, rows)
        self.batch.start_from(table.start)
        if table.clock:
            self.batch.set_clocks(*table.clock)
        self.clock_uses = [ClockUse() for _ in table.players]
        self._started = 0
        self._programs = ProgramSeats(self.batch, self.forgives_failures)
        self.caller = _core.per_move_caller(table.game, self.batch, heartbeat.pulse)
        self.threads = threads
        self.failed_rows: list[int] = []  # by a per-move bot, since the start
        self._on_forfeit = on_forfeit
        self._instances: Instances = {}
        self._current_row = heartbeat.current_row
        # Seeding a generator for a bot that has no use for it changes nothing.
        self._per_move_draws = draws_of(table.per_move.values())
        seed_generators = generators.seeder(self._per_move_draws)
        movers = (player and player.mover(self._instances) for player in table.players)
        self._movers = [one and one._replace(seed_generators=seed_generators) for one in movers]
        for index, player in table.asked:
            if player.is_program:
                self._movers[index] = self._programs.mover(player)

    def start(
        self, rows: NDArray[np.int32], deals: NDArray[np.int64], seatings: NDArray[np.int32]
    ) -> None:
        self.forget(rows)
        self.batch.start(rows, deals, seatings)
        self._started = len(rows)

    def forget(self, rows: NDArray[np.int32]) -> None:
        """Drops the bots that were made for the last games in these rows."""
        self.failed_rows.clear()
        if self.table.has_program:
            self._programs.leave(rows.tolist())
        if self._instances:
            for row in rows.tolist():
                self._instances.pop(row, None)

    def advance(self) -> None:
        """Plays on until each game is over, or waits for a move from outside."""
        in_python = self.table.in_python
        self._marks = generators.marks() if self.looks_for_draws else {}
        try:
            with InPlay(self.table.game):
                while self._play_on():
                    pass
        except Exception:
            self._programs.leave_all()
            raise
        finally:
            if self.looks_for_draws and len(in_python) == 1:
                self._note_draws(in_python, in_python[0].memory.draws)
        if self.table.has_program:
            self._programs.finish_those_over()
        if self.table.clock:
            self._read_clocks()

    def _read_clocks(self) -> None:
        uses, overruns = self.batch.clock_report(self._started)
        for index, (seconds, moves, was_read) in uses.items():
            use = self.clock_uses[index]
            use.seconds += seconds
            use.moves += moves
            use.was_read |= was_read
            if was_read and index in self.table.per_move:
                self.table.per_move[index].memory.reads_clock = True
        for row, index, allowed in overruns:
            self._was_too_late(row, index, allowed)

    def _was_too_late(self, row: int, player: int, allowed: float) -> None:
        """The game is forfeited already. For a subclass that watches its bots."""

    def _cannot_share_clock(self, player: Player) -> None:
        """Its moves in many games at once do not show that each keeps to its own time."""

    def _play_on(self) -> bool:
        """Whether a bot was asked, after the engine had done what it could."""
        if self.in_turn:
            self._play_in_turn()
        else:
            self.batch.advance(self.threads)
        has_moved = False
        for index, player in self.table.asked:
            if len(rows := self.batch.waiting(index)):
                failed = functools.partial(self._failed, player)
                game, row = self.table.game, self._current_row
                self._move(player, MoveRequest(game, self.batch, rows, failed, row))
                has_moved = True
        return has_moved

    def questions(self, row: int) -> list[Question]:
        """Those that per-move bots were asked in this game, if the `caller` has kept them."""
        return list(map(Question._make, self.caller.questions(row)))

    def before_asking_again(self, row: int) -> None:
        """For a subclass that watches its bots."""

    def _play_in_turn(self) -> None:
        play = functools.partial(self.caller.play_in_turn, self._movers, self._call_failed)
        self._noting_draws(self.table.per_move.values(), self._per_move_draws, play)

    def _move(self, player: Player, request: MoveRequest) -> None:
        self._ask(player, request)

    def _ask(self, player: Player, request: MoveRequest) -> None:
        if not (player.is_python or player.is_program):
            self._timed(player, request, player.move_in)
        elif mover := self._movers[self.table.players.index(player)]:
            ask = functools.partial(self.caller.ask, request.rows, mover, self._call_failed)
            self._noting_draws([player], self._per_move_draws, ask)
        else:
            seeded = functools.partial(_ask_seeded, player)
            ask = functools.partial(self._timed, player, request, seeded)
            self._noting_draws([player], player.memory.draws, ask)

    def _timed(
        self, player: Player, request: MoveRequest, ask: Callable[[MoveRequest], object]
    ) -> None:
        if player.is_timed_elsewhere or not self.table.clock:
            ask(request)
        elif player.is_batched and len(request.rows) > 1 and not player.memory.draws:
            if not self.batch.timed_together(functools.partial(ask, request)):
                self._cannot_share_clock(player)
        else:
            for alone in request.rows.reshape(-1, 1):
                self.batch.timed(int(alone[0]), functools.partial(ask, request.only(alone)))

    def _noting_draws(
        self, players: Iterable[Player], seeded: set[str], ask: Callable[[], object]
    ) -> None:
        """Where there is no doubt who has drawn, one look after all moves is enough."""
        try:
            ask()
        finally:
            if self.looks_for_draws and len(self.table.in_python) > 1:
                self._note_draws(players, seeded)

    def _note_draws(self, players: Iterable[Player], seeded: set[str]) -> None:
        before, self._marks = self._marks, generators.marks()
        if used := generators.used_between(before, self._marks) - seeded:
            self.has_unseeded_draw = True
            for player in players:
                # Seeding costs a batched bot dearly, and it may only have built its network.
                if player.memory.has_drawn or not player.is_batched:
                    player.memory.draws |= used
                player.memory.has_drawn = True

    def _call_failed(self, row: int, answer: object, error: BaseException | None) -> None:
        player = self.table.players[self.batch.bot(row)]
        assert player
        if not player.is_program:
            self.failed_rows.append(row)
        elif error is not None and not isinstance(error, NamedFailure):
            raise error  # it could not even be started
        problem = (
            problem_of(None, error)
            if error is not None
            else problem_in(answer, self.batch.view(row))
        )
        self._failed(player, row, problem, error)

    def _failed(self, player: Player, row: int, problem: str, cause: BaseException | None) -> None:
        error = self.table.failure(player.name, problem, self.batch, row)
        if self._on_forfeit is None:
            raise error from cause
        error.__cause__ = cause
        self._on_forfeit(error)
        self.batch.forfeit(row, isinstance(cause, NamedFailure) and cause.is_void)


def _ask_seeded(player: Player, request: MoveRequest) -> None:
    """One that draws is asked for one row at a time, or its draws would depend on the batch."""
    if not (seed := generators.seeder(player.memory.draws)):
        player.move_in(request)
        return
    for alone in request.rows.reshape(-1, 1):
        seed(request.batch.rng(int(alone[0]))._seed_for_others())
        player.move_in(request.only(alone))
