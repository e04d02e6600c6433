"""Knows a bot by its play: games are written down, and the bot is given them again.

In a retake the opponent's moves come from the script, so that only one bot is needed or judged.
"""

from __future__ import annotations

import dataclasses
import math
import time
import zlib
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from playout._base import _core
from playout._base.clock import TimeControl
from playout._bots import generators
from playout._bots.memory import Care
from playout._bots.players import MoveRequest, Player, seated_outside
from playout._bots.ref import BotRef
from playout._bots.resolve import player_for
from playout._execution.play.games import ClockUse, Games
from playout._execution.play.lineup import Seating
from playout._execution.play.restarts import SpoiledGames, again_if_spoiled
from playout._execution.play.seatings import Block, Names
from playout._execution.play.simulation import Simulation
from playout._execution.play.table import Table

SAMPLE_SIZE = 128  # games of each bot
CLOSE_LOOK = 16  # games, once one has differed
# Two bots often leave a script by the same move, so their next moves are noted too.
DEPARTURE_MOVES = 8
# A program is always told its time. It is taken to go by that if it uses this part of it.
USED_TIME = 0.01
MOVES_OF_A_BANK = 20

# The first place in a script at which the bot did something else, and then its moves from there.
Departure: TypeAlias = tuple[int, ...] | None


class Script(NamedTuple):
    deal: int
    seating: Seating  # in which the bot is player 0, and all others are player 1
    # Of all seats, in order. A failed move is -1; one that is void, or that cost a process, is
    # left out.
    moves: Sequence[int]


@dataclass(frozen=True)
class Recheck:
    scripts: Sequence[Script]
    seconds: float = math.inf  # after which no more games are begun
    least: int = 2  # games, however slow the bot
    in_new_process: bool = False


@dataclass(frozen=True)
class Rechecked:
    """`erratic`: it does not repeat itself. `mixes`: it does, but not in a batch.

    `differs`: it does both, but not as the scripts say. `unknown`: it ran into a limit.
    `clock`: it goes by its clock, and so need not repeat itself.
    """

    finding: Literal["same", "erratic", "mixes", "differs", "unknown", "clock"]
    departures: list[Departure] = field(default_factory=list)  # of the first scripts, each alone
    draws: bool = False  # from a global generator


class Transcript:
    """The moves of a task's games, which arrive a batch at a time."""

    def __init__(self, games: int) -> None:
        self._games = games
        self._numbers = [np.zeros(0, np.int64)]
        self._moves = [np.zeros(0, np.int64)]

    def add(self, numbers: NDArray[np.int64], moves: NDArray[np.int64]) -> None:
        counts = moves != _core.VOID_MOVE
        self._numbers.append(numbers[counts])
        self._moves.append(moves[counts])

    def by_game(self) -> list[list[int]]:
        numbers = np.concatenate(self._numbers)
        moves = np.concatenate(self._moves)[numbers.argsort(kind="stable")].tolist()
        ends = np.bincount(numbers, minlength=self._games).cumsum().tolist()
        return [moves[start:end] for start, end in zip([0, *ends], ends, strict=False)]


class ScriptSample:
    """The same games of each bot, spread over its opponents, in whatever order they are added."""

    def __init__(self, seed: int) -> None:
        self._seed = seed
        self._scripts: defaultdict[str, dict[int, Script]] = defaultdict(dict)  # by their lot

    def add(
        self,
        names: Names,
        block: Block,
        deals: range,
        moves: Sequence[list[int]],
        only: int | None = None,
    ) -> None:
        """For every side, or `only` for that one."""
        indexes = block.indexes(names, deals)
        for number, played in enumerate(moves):
            index = indexes[number // len(block)]
            seating = block.seating(number % len(block), self._seed, index)
            seated = [names[side] for side in seating.players]
            for side in set(seating.players) if only is None else [only]:
                others = tuple(int(one != side) for one in seating.players)
                lot = zlib.crc32(ascii([index, seating.rotation, side, seated]).encode())
                kept = self._scripts[names[side]]
                kept[lot] = Script(index, Seating(others, seating.rotation), played)
                if len(kept) > SAMPLE_SIZE:
                    del kept[max(kept)]

    def of(self, bot: str) -> list[Script]:
        return [script for _, script in sorted(self._scripts[bot].items())]


def scripts_by_bot(
    seated: Sequence[BotRef], deals: Sequence[int], moves: Sequence[Sequence[int]]
) -> list[tuple[BotRef, list[Script]]]:
    """For each Python bot, of games in which the bots have kept their seats."""
    found = []
    for key, bot in {one.key: one for one in seated if not one.is_built_in}.items():
        seating = Seating(tuple(int(one.key != key) for one in seated))
        games = zip(deals, moves, strict=True)
        found.append((bot, [Script(deal, seating, played) for deal, played in games]))
    return found


@again_if_spoiled
def recheck(
    run: Simulation,
    player: Player,
    wanted: Recheck,
    before_move: Callable[[], object],
    clock: TimeControl | None = None,
) -> Rechecked:
    """The scripts were written among other games, so a sound bot is shown by one retake alone."""
    players = [seated_outside(player), seated_outside(player_for("random", run.game))]
    seatings = list(dict.fromkeys(one.seating for one in wanted.scripts))
    table = Table(run.game, players, seatings, run.start)
    table.clock = clock
    uses: list[ClockUse] = []

    if table.has_shared_process and Care.APART not in player.memory.needs:
        # Its seats may have had copies of their own when the scripts were written.
        apart = dataclasses.replace(player, memory=dataclasses.replace(player.memory))
        apart.memory.needs = Care.APART
        if (found := recheck(run, apart, wanted, before_move, clock)).finding == "same":
            return found

    def retake(scripts: Sequence[Script]) -> list[Departure]:
        games = _Retake(table, run, scripts, before_move)
        uses.append(games.clock_uses[0])
        return games.departures()

    first: list[Departure] = []
    deadline = time.perf_counter() + wanted.seconds
    for script in wanted.scripts:
        is_done = any(first) or time.perf_counter() > deadline
        if is_done and len(first) >= (CLOSE_LOOK if any(first) else wanted.least):
            break
        first += retake([script])
        if uses[-1].was_read:
            return Rechecked("clock")
        if any(first) and len(first) >= 2 and player.is_program and _uses_its_time(uses, clock):
            return Rechecked("clock", first)
    if not any(first):
        return Rechecked("same", first, bool(player.memory.draws))
    scripts = wanted.scripts[: len(first)]
    if first != [retake([script])[0] for script in scripts]:
        return Rechecked("erratic", first)
    mixes = player.is_batched and retake(scripts) != first
    return Rechecked("mixes" if mixes else "differs", first, bool(player.memory.draws))


def _uses_its_time(uses: Sequence[ClockUse], clock: TimeControl | None) -> bool:
    if clock is None:
        return False
    given = sum(use.moves for use in uses) * (clock.limit + clock.bank / MOVES_OF_A_BANK)
    return sum(use.seconds for use in uses) >= USED_TIME * given


class _Retake(Games):
    """The opponent follows the script for as long as the bot does, and then moves by itself."""

    looks_for_draws = True

    def __init__(
        self,
        table: Table,
        run: Simulation,
        scripts: Sequence[Script],
        before_move: Callable[[], object],
    ) -> None:
        super().__init__(table, run.seed, len(scripts), 1, on_forfeit=lambda error: None)
        if run.explore:  # the same moves are replaced as when the scripts were written
            self.batch.record(run.explore)
        self._scripts = scripts
        self._before_move = before_move
        self._places = [0] * len(scripts)
        self._departures: list[Departure] = [None] * len(scripts)

    def departures(self) -> list[Departure]:
        deals = np.array([script.deal for script in self._scripts], np.int64)
        places = np.array(
            [self.table.seatings.index(one.seating) for one in self._scripts], np.int32
        )
        self.start(np.arange(len(deals), dtype=np.int32), deals, places)
        with generators.kept():
            self.advance()
        if self.has_unseeded_draw:
            raise SpoiledGames
        return self._departures

    def _move(self, player: Player, request: MoveRequest) -> None:
        for row in filter(self._is_done, request.rows.tolist()):
            self.batch.forfeit(row)
        rows = request.rows[[not self._is_done(row) for row in request.rows.tolist()]]
        if player is self.table.players[1]:
            has_left = np.array([bool(self._departures[row]) for row in rows.tolist()], np.bool_)
            player.move_in(request.only(rows[has_left]))
            self._follow_scripts(rows[~has_left])
        elif len(rows):
            self._before_move()
            self._ask(player, request.only(rows))
            for row, made in zip(rows.tolist(), self.batch.last_moves(rows).tolist(), strict=True):
                self._note(row, made)

    def _is_done(self, row: int) -> bool:
        if departure := self._departures[row]:
            return len(departure) > DEPARTURE_MOVES
        return self._places[row] == len(self._scripts[row].moves)

    def _follow_scripts(self, rows: NDArray[np.int32]) -> None:
        written = np.array([self._next_move(row) for row in rows.tolist()], np.int64)
        for place in self.batch.submit(rows, written):
            self.batch.forfeit(int(rows[place]))

    def _note(self, row: int, made: int) -> None:
        if made == _core.VOID_MOVE:  # which says nothing of its play
            return
        if departure := self._departures[row]:
            self._departures[row] = *departure, made
        elif made != self._next_move(row):
            self._departures[row] = self._places[row] - 1, made

    def _next_move(self, row: int) -> int:
        self._places[row] += 1
        return self._scripts[row].moves[self._places[row] - 1]
