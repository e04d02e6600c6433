"""The tasks of a review: a bot plays, and a judge values the alternatives to its moves."""

from __future__ import annotations

import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from playout._base import _core
from playout._bots.players import Player
from playout._bots.ref import BotRef
from playout._execution.host import Host
from playout._execution.pacer import Measured
from playout._execution.play.recording import Moves, RecordingTable
from playout._execution.play.restarts import again_if_spoiled
from playout._execution.play.seatings import Block
from playout._execution.settings import RunSettings
from playout._execution.task import Attempt, DealsTask, Task
from playout._model.record import Record, record_of
from playout._model.result import new_arrays, whole_shares
from playout._run.judging import LOSS_UNITS, PLAYED, Judge, PlayedOut, Verdict, Verdicts, keys_for
from playout.errors import BotError

SUSPECTS = 20  # more than are listed, since playouts clear some


@dataclass(frozen=True, order=True)
class Suspect:
    """A move that may be among the worst; they sort from the costliest."""

    least_gain: float
    index: int
    seat: int
    step: int
    decision: tuple[bytes, int] = field(compare=False)  # the view and the action
    # Of its game:
    bots: list[tuple[str, int | None]] = field(compare=False)  # by seat, the name and the version
    rotation: int = field(compare=False)
    moves: list[tuple[int, int]] = field(compare=False)
    verdicts: dict[int, Verdict] = field(compare=False)  # by step

    def record(self, settings: RunSettings) -> Record:
        names, versions = zip(*self.bots, strict=True)
        place = settings.seed, self.index, self.rotation
        return record_of(settings.game, names, versions, *place, self.moves)


def worst_of(suspects: Iterable[Suspect]) -> list[Suspect]:
    """The same move in the same position counts once."""
    distinct: dict[object, Suspect] = {}
    for one in sorted(suspects):
        distinct.setdefault(one.decision, one)
    return list(distinct.values())[:SUSPECTS]


@dataclass(frozen=True)
class Reviewed(Measured):
    won: NDArray[np.int64]  # by deal
    suspects: list[Suspect]
    # A row for each of the bot's moves:
    deal_of: NDArray[np.int64]  # counting from 0
    steps: NDArray[np.int64]
    lengths: NDArray[np.int32]  # of its game, in moves
    verdicts: Verdicts


@dataclass(frozen=True)
class _SeatGames:
    """The deals with the bot in one seat. The last four have a row for each of its moves."""

    seat: int
    moves: Moves
    won: NDArray[np.int64]  # by deal
    firsts: NDArray[np.int64]  # by deal, the place of its first move in `moves`
    deal_of: NDArray[np.int64]
    steps: NDArray[np.int64]
    verdicts: Verdicts
    positions: _core.PlayedMoves


@dataclass(frozen=True)
class ReviewTask(DealsTask[Reviewed]):
    """Its bots are the one to review, then its pool, and last the judge."""

    first_deals: ClassVar[int] = 1

    block: Block
    effort: int

    def do(self, host: Host, attempt: Attempt) -> Reviewed:
        game = self.settings.game
        *players, judging = host.players(self.bots, game)
        judge = Judge(judging, game, host.threads)
        if self.deals.start == 0:
            judge.try_out()
        began = time.perf_counter()
        seats = [self._judged(seat, players, judge, host) for seat in range(game.players)]
        suspects = worst_of(one for games in seats for one in self._suspects(games))
        return Reviewed(
            seconds=time.perf_counter() - began,
            bytes=len(seats[0].moves.actions) * game.view_dtype.itemsize // 8,
            won=np.sum([one.won for one in seats], axis=0),
            suspects=suspects,
            deal_of=np.concatenate([one.deal_of for one in seats]),
            steps=np.concatenate([one.steps for one in seats]),
            lengths=np.concatenate([one.moves.counts[one.deal_of] for one in seats]),
            verdicts=Verdicts.joined([one.verdicts for one in seats]),
        )

    @again_if_spoiled
    def _judged(self, seat: int, players: list[Player], judge: Judge, host: Host) -> _SeatGames:
        game, seed, deals = self.settings.game, self.settings.seed, self.deals
        table = RecordingTable(game, players, [self.block.seatings[seat]], pool=self.block.pool)
        arrays = new_arrays(game, len(deals), per_game=True)
        try:
            table.play(seed, deals, host.threads, arrays=arrays, progress=host.progress)
        except BotError as error:
            seated = self._seated(seat, error.game_index or 0)
            error.add_note(f"the bots of that game were {[one.name for one in seated]}")
            raise
        won = whole_shares(arrays["ranks"])[:, seat]
        moves = Moves.joined(table.moves)
        firsts = moves.counts.cumsum(dtype=np.int64) - moves.counts
        deal_of = np.arange(len(deals)).repeat(moves.counts)
        rows = np.flatnonzero(moves.seats == seat)
        steps = rows - firsts[deal_of[rows]]
        indexes = deal_of + deals.start
        keys = keys_for(seed, indexes[rows], seat, steps)
        own = _core.moves_of_games(game, seed, indexes, moves.actions, rows, keys)
        verdicts = judge.on(own, moves.actions[rows], self.effort)
        return _SeatGames(seat, moves, won, firsts, deal_of[rows], steps, verdicts, own)

    def _suspects(self, games: _SeatGames) -> Iterator[Suspect]:
        # A loss counts less its error, or the noisiest moves would fill the list.
        gains = np.nan_to_num(games.verdicts.errors) - games.verdicts.losses / LOSS_UNITS
        rows = np.flatnonzero(gains < 0)
        seen: set[object] = set()
        for row in rows[gains[rows].argsort(kind="stable")].tolist():
            view = games.positions.view(row)._array().tobytes()
            if (decision := (view, int(games.verdicts.candidates[row, PLAYED]))) in seen:
                continue
            seen.add(decision)
            deal = int(games.deal_of[row])
            whole = slice(games.firsts[deal], games.firsts[deal] + games.moves.counts[deal])
            seats, actions = games.moves.seats[whole].tolist(), games.moves.actions[whole].tolist()
            own = np.flatnonzero(games.deal_of == deal)
            verdicts = games.verdicts.of_rows(own.tolist(), games.steps[own].tolist())
            yield Suspect(
                float(gains[row]),
                self.deals[deal],
                games.seat,
                int(games.steps[row]),
                decision,
                [(one.name, one.version) for one in self._seated(games.seat, self.deals[deal])],
                self.block.seatings[games.seat].rotation,
                list(zip(seats, actions, strict=True)),
                {one.step: one for one in verdicts},
            )
            if len(seen) == SUSPECTS:
                return

    def _seated(self, seat: int, index: int) -> list[BotRef]:
        seating = self.block.seating(seat, self.settings.seed, index)
        return [self.bots[side] for side in seating.players]


@dataclass(frozen=True)
class PlayOutTask(Task[PlayedOut]):
    """Its one bot is the judge, who has the suspect played out."""

    suspect: Suspect
    playouts: range

    def do(self, host: Host, attempt: Attempt) -> PlayedOut:
        game, suspect = self.settings.game, self.suspect
        judge = Judge(host.player(self.bots[0], game), game, host.threads)
        first = suspect.verdicts[suspect.step]
        return judge.played_out(suspect.record(self.settings), suspect.seat, first, self.playouts)
