"""Why does a bot lose? It plays, and a judge values the alternatives to each of its moves."""

from __future__ import annotations

import dataclasses
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from playout._base import _core, numbers
from playout._base.messages import check_progress
from playout._bots.entrants import pool_of
from playout._bots.players import Player
from playout._bots.resolve import BotLike, Bots, player_for
from playout._execution.play.recording import Moves, RecordingTable
from playout._execution.play.seatings import against_pool
from playout._execution.play.simulation import Pace
from playout._model.game import Game
from playout._model.intervals import Z
from playout._model.loading import GameLike, load
from playout._model.record import Record, record_of
from playout._model.result import new_arrays
from playout._model.totals import Moments
from playout._run.judging import CHOSEN, LOSS_UNITS, PLAYED, Judge, Verdict, Verdicts, keys_for
from playout.arena._losses import STAGES, Losses, kinds_of
from playout.arena._review_results import Mistake, Review
from playout.arena._statistics import Shares
from playout.errors import BotError

WORST = 10
SECOND_LOOK = 3  # times the effort, for each of the worst moves
MAX_EFFORT = 1000


def review(
    game: GameLike,
    bot: BotLike,
    against: Bots = "greedy",
    games: int | float | str = 200,
    *,
    judge: BotLike | None = None,
    effort: int = 1,
    seed: int | None = None,
    threads: int | None = None,
    progress: Callable[[int, int], object] | None = None,
) -> Review:
    """Finds the win share that a bot's moves lose, by kind and by stage, and its worst moves.

    The bot takes each seat of each deal, among opponents drawn from `against`. The judge is the
    game's strongest bot unless given, and sees only what the seat saw. `effort` multiplies the
    samples by which it measures a loss. `progress` gets the games done, and their total.
    """
    game = load(game)
    check_progress(progress)
    pool = pool_of(against)
    deals = against_pool(game, 1, len(pool)).deals_for(numbers.count(games))
    effort = numbers.whole(effort, "effort", 1, MAX_EFFORT)
    seed, threads = numbers.seed_or_new(seed), numbers.threads_or_all(threads)
    players = [player_for(one, game) for one in (bot, *pool)]
    hearing = _Hearing(game, players, Judge(judge, game, threads), seed, effort, threads)
    pace = Pace(seconds=1.0, first=1)
    for some in pace.cut(range(deals)):
        began = time.perf_counter()
        size = hearing.hear(some)
        pace.note(some, time.perf_counter() - began, size)
        if progress is not None:
            progress(some.stop * game.players, deals * game.players)
    return hearing.review()


@dataclass(frozen=True)
class _Games:
    """Some deals with the bot in one seat. The last four have a row for each of its moves."""

    seat: int
    deals: range
    moves: Moves
    won: NDArray[np.int64]  # by deal
    firsts: NDArray[np.int64]  # by deal, the place of its first move in `moves`
    deal_of: NDArray[np.int64]  # counting from 0
    steps: NDArray[np.int64]
    verdicts: Verdicts
    positions: _core.PlayedMoves


@dataclass(frozen=True, order=True)
class _Suspect:
    """A move that may be among the worst; they sort from the costliest."""

    least_gain: float
    index: int
    seat: int
    step: int
    decision: tuple[_core.View, int] = dataclasses.field(compare=False)  # with the action
    moves: list[tuple[int, int]] = dataclasses.field(compare=False)
    verdicts: list[Verdict] = dataclasses.field(compare=False)


class _Hearing:
    def __init__(
        self, game: Game, players: list[Player], judge: Judge, seed: int, effort: int, threads: int
    ) -> None:
        self._game = game
        self._players = players
        self._block = against_pool(game, 1, len(players) - 1)
        self._judge = judge
        self._seed = seed
        self._effort = effort
        self._threads = threads
        self._losses = Losses(game)
        self._shares = Moments()
        self._suspects: list[_Suspect] = []

    def hear(self, deals: range) -> int:
        """Gives about the bytes that it took."""
        block = [self._judged(seat, deals) for seat in range(self._game.players)]
        won = np.sum([one.won for one in block], axis=0)
        self._shares += Moments(len(deals), int(won.sum()), int(won @ won))
        stages = [len(STAGES) * one.steps // one.moves.counts[one.deal_of] for one in block]
        deal_of = np.concatenate([one.deal_of for one in block])
        verdicts = Verdicts.joined([one.verdicts for one in block])
        self._losses.add(len(deals), deal_of, np.concatenate(stages), verdicts)
        for games in block:
            distinct: dict[object, _Suspect] = {}
            for one in sorted([*self._suspects, *self._new_suspects(games)]):
                distinct.setdefault(one.decision, one)
            self._suspects = list(distinct.values())[:WORST]
        return len(block[0].moves.actions) * self._game.view_dtype.itemsize // 8

    def _judged(self, seat: int, deals: range) -> _Games:
        seating = self._block.seatings[seat]
        table = RecordingTable(self._game, self._players, [seating], pool=self._block.pool)
        arrays = new_arrays(self._game, len(deals), per_game=True)
        try:
            table.play(self._seed, deals, self._threads, arrays=arrays)
        except BotError as error:
            seated = self._seated(seat, error.game_index or 0)
            error.add_note(f"the bots of that game were {[one.name for one in seated]}")
            raise
        is_first = arrays["ranks"] == 1
        won = is_first[:, seat] * (_core.WHOLE_WIN // is_first.sum(axis=1))
        moves = Moves.joined(table.moves)
        firsts = moves.counts.cumsum(dtype=np.int64) - moves.counts
        deal_of = np.arange(len(deals)).repeat(moves.counts)
        rows = np.flatnonzero(moves.seats == seat)
        steps = rows - firsts[deal_of[rows]]
        indexes = deal_of + deals.start
        keys = keys_for(self._seed, indexes[rows], seat, steps)
        own = _core.moves_of_games(self._game, self._seed, indexes, moves.actions, rows, keys)
        verdicts = self._judge.on(own, moves.actions[rows], self._effort)
        return _Games(seat, deals, moves, won, firsts, deal_of[rows], steps, verdicts, own)

    def _new_suspects(self, games: _Games) -> Iterator[_Suspect]:
        # A loss counts less its error, or the noisiest moves would fill the list.
        gains = np.nan_to_num(games.verdicts.errors) - games.verdicts.losses / LOSS_UNITS
        bar = self._suspects[-1].least_gain if len(self._suspects) == WORST else 0
        rows = np.flatnonzero((gains <= bar) & (gains < 0))
        seen: set[object] = set()
        for row in rows[gains[rows].argsort(kind="stable")].tolist():
            decision = games.positions.view(row), int(games.verdicts.candidates[row, PLAYED])
            if len(seen) == WORST:
                return
            if decision in seen:
                continue
            seen.add(decision)
            deal = int(games.deal_of[row])
            whole = slice(games.firsts[deal], games.firsts[deal] + games.moves.counts[deal])
            seats, actions = games.moves.seats[whole].tolist(), games.moves.actions[whole].tolist()
            own = np.flatnonzero(games.deal_of == deal)
            yield _Suspect(
                float(gains[row]),
                games.deals[deal],
                games.seat,
                int(games.steps[row]),
                decision,
                list(zip(seats, actions, strict=True)),
                games.verdicts.of_rows(own.tolist(), games.steps[own].tolist()),
            )

    def review(self) -> Review:
        shares = Shares.of(self._shares, len(self._block))
        loss, interval = self._losses.per_game()
        return Review(
            game=self._game,
            bot=self._players[0].name,
            against=tuple(one.name for one in self._players[1:]),
            judge=self._judge.name,
            seed=self._seed,
            games=shares.blocks * len(self._block),
            moves=self._losses.moves,
            win_share=shares.mean,
            win_share_interval=shares.interval(),
            loss_per_game=loss,
            loss_interval=interval,
            losses=self._losses.rows(),
            worst=sorted(self._mistakes(), key=lambda one: -one.loss),
        )

    def _mistakes(self) -> Iterator[Mistake]:
        """The samples that have made a move stand out overstate its loss, so it gets new ones."""
        rounds = range(self._effort, self._effort * (1 + SECOND_LOOK))
        kinds = kinds_of(self._game)
        by_game: dict[tuple[int, int], dict[int, Verdict]] = {}
        records = [self._record(suspect) for suspect in self._suspects]
        for suspect, record in zip(self._suspects, records, strict=True):
            first = {one.step: one for one in suspect.verdicts}
            known = by_game.setdefault((suspect.index, suspect.seat), first)
            known[suspect.step] = self._judge.again(
                record, suspect.seat, first[suspect.step], rounds
            )
        for suspect, record in zip(self._suspects, records, strict=True):
            known = by_game[suspect.index, suspect.seat]
            verdict = known[suspect.step]
            played, better = verdict.actions[PLAYED], verdict.actions[CHOSEN]
            if verdict.loss > 0:
                yield Mistake(
                    record=record,
                    step=suspect.step,
                    seat=suspect.seat,
                    action=played,
                    name=self._game.action_name(played),
                    kind=kinds[played],
                    better_action=better,
                    better_name=self._game.action_name(better),
                    win_share=verdict.win_shares[CHOSEN],
                    loss=verdict.loss,
                    interval=(verdict.loss - Z * verdict.error, verdict.loss + Z * verdict.error),
                    _verdicts=tuple(map(tuple, known.values())),
                )

    def _seated(self, seat: int, index: int) -> list[Player]:
        return [
            self._players[side] for side in self._block.seating(seat, self._seed, index).players
        ]

    def _record(self, suspect: _Suspect) -> Record:
        seated = self._seated(suspect.seat, suspect.index)
        names, versions = [one.name for one in seated], [one.version for one in seated]
        place = self._seed, suspect.index, self._block.seatings[suspect.seat].rotation
        return record_of(self._game, names, versions, *place, suspect.moves)
