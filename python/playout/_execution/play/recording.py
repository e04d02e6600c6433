"""A table that keeps every move, with what the bot thought."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from playout._base import _core
from playout._bots.resolve import failure
from playout._execution.play.games import Games, OnForfeit
from playout._execution.play.table import MoveByMoveTable
from playout.errors import BotError


class Moves(NamedTuple):
    """The moves of consecutive games, end to end. What a bot cannot tell is NaN."""

    counts: NDArray[np.int32]  # for each game
    seats: NDArray[np.int8]
    actions: NDArray[np.int16]
    explored: NDArray[np.bool_]
    leads: NDArray[np.float32]
    win_shares: NDArray[np.float32]
    ratings: NDArray[np.float32]
    policy_sizes: NDArray[np.int16]  # for each move, its entries in the next two
    policy_actions: NDArray[np.int16]
    policy_weights: NDArray[np.float32]

    @staticmethod
    def joined(parts: Sequence[Moves]) -> Moves:
        return Moves(*map(np.concatenate, zip(*parts, strict=True)))

    def by_game(self) -> list[list[int]]:
        return [game.tolist() for game in np.split(self.actions, self.counts.cumsum()[:-1])]


class RecordingTable(MoveByMoveTable):
    explore = 0.0  # the chance that a move is replaced by a random one
    moves: tuple[Moves, ...] = ()  # of each batch so far

    def new_games(self, seed: int, rows: int, threads: int, on_forfeit: OnForfeit | None) -> Games:
        games = _RecordedGames(self, seed, rows, threads, on_forfeit)
        games.batch.record(self.explore)
        return games

    def failure(self, name: str, problem: str, batch: _core.GameBatch, row: int) -> BotError:
        if not self.explore:
            return super().failure(name, problem, batch, row)
        seed, deal = batch.seed(row), batch.where(row)[0]
        where = f"\nthis was game {deal} with seed {seed}, which `replay` plays without exploring"
        return failure(name, problem, batch.view(row), where, seed=seed, game_index=deal)


class _RecordedGames(Games):
    table: RecordingTable

    def advance(self) -> None:
        super().advance()
        self.table.moves += (Moves(**self.batch.moves(self._started)),)
