"""Plays deals between players of any forms: in one native call if it can, else in batches."""

from __future__ import annotations

import functools
import operator
from collections.abc import Callable, Iterator
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from playout._base import _core
from playout._bots import generators
from playout._execution.play.games import Games, OnForfeit
from playout._execution.play.interleaving import Interleaving, News
from playout._execution.play.lineup import Lineup
from playout._model.totals import Totals
from playout.errors import BotError

Arrays: TypeAlias = dict[str, NDArray[Any]]
Progress: TypeAlias = Callable[[int], object]

MAX_BATCH_BYTES = 16 * 2**20  # of views and masks in one call of a batched bot
MAX_BATCH_ROWS = 2048  # few enough for the views to stay in the processor's cache
PER_MOVE_ROWS = 256


class Table(Lineup):
    def play(
        self,
        seed: int,
        deals: range,
        threads: int,
        *,
        arrays: Arrays | None = None,
        progress: Progress | None = None,
        on_forfeit: OnForfeit | None = None,
    ) -> Totals:
        """Fills `arrays` with a row for each game, and tells `progress` of the deals done so far.

        A bot that fails raises BotError; with `on_forfeit`, it loses that game and play goes on.
        After SpoiledGames, play them again at a new table.
        """
        arrays = arrays or {}
        if self.plays_in_one_call():
            raw, failed_deal = _core.play(
                self.game._engine,
                self.native,
                seed,
                deals.start,
                len(deals),
                threads,
                self.start,
                arrays,
                progress,
            )
            if failed_deal is None:
                return Totals.from_core(raw)
            if on_forfeit is None:
                raise self._failure_in(seed, failed_deal)
        # Only a batch can forfeit a game, so one begins anew where a compiled bot has failed.
        with generators.kept(None if self.in_python else ()):
            batches = self._batches(seed, deals, threads, arrays, progress, on_forfeit)
            return functools.reduce(operator.add, batches)

    def plays_in_one_call(self) -> bool:
        return all(player and player.inside for player in self.players)

    def _failure_in(self, seed: int, deal: int) -> BotError:
        """A batch stops at the failing move, asks the bot what went wrong, and raises that."""
        next(self._batches(seed, range(deal, deal + 1), 1, {}, None, None))
        return BotError(
            f"a compiled bot failed in game {deal} of seed {seed}, but not when that "
            "game was played again: does it keep memory, or read outside an array?",
            seed=seed,
            game_index=deal,
        )

    def new_games(self, seed: int, rows: int, threads: int, on_forfeit: OnForfeit | None) -> Games:
        """A subclass may give games that watch their bots."""
        return Games(self, seed, rows, threads, on_forfeit)

    def rows_per_batch(self) -> int:
        if self.has_batched:
            row_bytes = self.game.view_dtype.itemsize + len(self.game.actions)
            return min(MAX_BATCH_ROWS, MAX_BATCH_BYTES // row_bytes)
        return PER_MOVE_ROWS

    def agreed(self, news: News) -> News:
        """With that of the table's other processes, if it has any."""
        return news

    def _batches(
        self,
        seed: int,
        deals: range,
        threads: int,
        arrays: Arrays,
        progress: Progress | None,
        on_forfeit: OnForfeit | None,
    ) -> Iterator[Totals]:
        block = len(self.seatings)
        step = min(len(deals), max(1, self.rows_per_batch() // block))
        games = self.new_games(seed, step * block, threads, on_forfeit)
        interleaving = Interleaving(games, self.agreed)
        done = 0
        while done < len(deals):
            blocks = min(step, len(deals) - done, -(-interleaving.most_games // block))
            rows = np.arange(blocks * block, dtype=np.int32)
            games.start(rows, rows.astype(np.int64) // block + deals[done], rows % block)
            interleaving.play(len(rows))
            part = slice(done * block, (done + blocks) * block)
            raw = games.batch.collect(blocks, {name: array[part] for name, array in arrays.items()})
            yield Totals.from_core(raw)
            done += blocks
            if progress is not None:
                progress(done)
        interleaving.end()


class MoveByMoveTable(Table):
    """Its games always go through a batch, which sees each move."""

    def plays_in_one_call(self) -> bool:
        return False

    def rows_per_batch(self) -> int:
        return MAX_BATCH_ROWS if super().plays_in_one_call() else super().rows_per_batch()
