"""Plays deals between players of any forms: in one native call if it can, else in batches."""

from __future__ import annotations

import functools
import operator
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from playout._base import _core
from playout._bots.players import Instances, MoveRequest, Player
from playout._bots.resolve import failure
from playout._model.game import Game
from playout._model.game_in_play import InPlay
from playout._model.state import State
from playout._model.totals import Totals
from playout.errors import BotError

Arrays: TypeAlias = dict[str, NDArray[Any]]
Progress: TypeAlias = Callable[[int], object]
OnForfeit: TypeAlias = Callable[[BotError], object]

MAX_BATCH_BYTES = 16 * 2**20  # of views and masks in one call of a batched bot
MAX_BATCH_ROWS = 2048  # few enough for the views to stay in the processor's cache
PER_MOVE_ROWS = 256


@dataclass(frozen=True)
class Seating:
    players: tuple[int, ...]  # by seat: an index into Table.players, or -n for an open seat
    rotation: int = 0


class Table:
    """Players in one or more seatings. Each deal is played once in every seating, as a block.

    A player that is None moves from outside: its games wait for whoever holds the `Games`.
    The last `pool` players fill the open seats, by a draw for each deal. At a table that
    `is_mixed`, each player has one seat, and the totals say how each two have fared.
    """

    def __init__(
        self,
        game: Game,
        players: Sequence[Player | None],
        seatings: Sequence[Seating],
        start: State | None = None,
        pool: int = 0,
        is_mixed: bool = False,
    ) -> None:
        self.game = game
        self.start = None if start is None else start._position
        self.players = list(players)
        self.seatings = list(seatings)
        # Those for whom a game may wait: to move, or to say why they failed inside the engine.
        self.asked = [
            (index, player)
            for index, player in enumerate(players)
            if player and (player.can_fail or player.inside is None)
        ]
        self.native = _core.table(
            [None if player is None else player.inside for player in players],
            [(seating.players, seating.rotation) for seating in seatings],
            game._engine,
            pool,
            is_mixed,
        )

    @classmethod
    def by_seat(cls, game: Game, seated: Sequence[Player], start: State | None = None) -> Self:
        players = list(dict.fromkeys(seated))
        return cls(game, players, [Seating(tuple(map(players.index, seated)))], start)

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
        """
        arrays = arrays or {}
        if self.plays_in_one_call(with_forfeits=on_forfeit is not None):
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
            # A batch stops at the failing move, where the bot can be asked what went wrong.
            next(self._batches(seed, range(failed_deal, failed_deal + 1), 1, {}, None, None))
            raise BotError(
                f"a compiled bot failed in game {failed_deal} of seed {seed}, but not when that "
                "game was played again: does it keep memory, or read outside an array?",
                seed=seed,
                game_index=failed_deal,
            )
        batches = self._batches(seed, deals, threads, arrays, progress, on_forfeit)
        return functools.reduce(operator.add, batches)

    def plays_in_one_call(self, with_forfeits: bool) -> bool:
        all_inside = all(player and player.inside for player in self.players)
        return all_inside and not (self.asked and with_forfeits)

    def new_games(self, seed: int, rows: int, threads: int, on_forfeit: OnForfeit | None) -> Games:
        """A subclass may give games that watch their bots."""
        return Games(self, seed, rows, threads, on_forfeit)

    def failure(self, name: str, problem: str, batch: _core.GameBatch, row: int) -> BotError:
        deal, seating, _ = batch.where(row)
        rotation = self.seatings[seating].rotation
        view, seed = batch.view(row), batch.seed(row)
        return failure_in_game(name, problem, view, seed, deal, rotation, self.start is not None)

    def rows_per_batch(self) -> int:
        if any(player.is_batched for player in self.players if player):
            row_bytes = self.game.view_dtype.itemsize + len(self.game.actions)
            return min(MAX_BATCH_ROWS, MAX_BATCH_BYTES // row_bytes)
        return PER_MOVE_ROWS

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
        for done in range(0, len(deals), step):
            blocks = min(step, len(deals) - done)
            rows = np.arange(blocks * block, dtype=np.int32)
            games.start(rows, rows.astype(np.int64) // block + deals[done], rows % block)
            games.advance()
            part = slice(done * block, (done + blocks) * block)
            raw = games.batch.collect(blocks, {name: array[part] for name, array in arrays.items()})
            yield Totals.from_core(raw)
            if progress is not None:
                progress(done + blocks)


class Games:
    """Games in progress at a table, a row for each. `batch` shows them, and takes outside moves."""

    def __init__(
        self, table: Table, seed: int, rows: int, threads: int, on_forfeit: OnForfeit | None = None
    ) -> None:
        self.table = table
        self.batch = _core.batch(table.game, table.native, seed, rows)
        self.batch.start_from(table.start)
        self._threads = threads
        self._on_forfeit = on_forfeit
        self._instances: Instances = {}
        self._current_row = np.zeros(1, np.int64)

    def start(
        self, rows: NDArray[np.int32], deals: NDArray[np.int64], seatings: NDArray[np.int32]
    ) -> None:
        self.forget(rows)
        self.batch.start(rows, deals, seatings)

    def forget(self, rows: NDArray[np.int32]) -> None:
        """Drops the bots that were made for the last games in these rows."""
        if self._instances:
            for row in rows.tolist():
                self._instances.pop(row, None)

    def advance(self) -> None:
        """Plays on until each game is over, or waits for a move from outside."""
        has_moved = True
        while has_moved:
            self.batch.advance(self._threads)
            has_moved = False
            for index, player in self.table.asked:
                if len(rows := self.batch.waiting(index)):
                    failed = functools.partial(self._failed, player)
                    request = MoveRequest(
                        self.table.game,
                        self.batch,
                        rows,
                        failed,
                        self._instances,
                        self._current_row,
                    )
                    with InPlay(request.game):
                        self._move(player, request)
                    has_moved = True

    def _move(self, player: Player, request: MoveRequest) -> None:
        player.move_in(request)

    def _failed(self, player: Player, row: int, problem: str, cause: BaseException | None) -> None:
        error = self.table.failure(player.name, problem, self.batch, row)
        if self._on_forfeit is None:
            raise error from cause
        error.__cause__ = cause
        self._on_forfeit(error)
        self.batch.forfeit(row)


def failure_in_game(
    name: str, problem: str, view: _core.View, seed: int, deal: int, rotation: int, has_start: bool
) -> BotError:
    place = f"seed={seed}, index={deal}" + (f", rotation={rotation}" if rotation else "")
    place += ", start=start" if has_start else ""
    where = (
        f"\nthis was game {deal} of {view.game} with seed {seed}; "
        f"to see it again: playout.replay(game, bots, {place})"
    )
    return failure(name, problem, view, where, seed=seed, game_index=deal, rotation=rotation)
