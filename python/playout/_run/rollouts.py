"""`view.evaluate` with any bots: games played on from each action, in sampled worlds."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from playout._base import _core
from playout._bots import generators
from playout._bots.players import draws_of
from playout._bots.resolve import Bots, by_seat, failure, kept_player_for
from playout._execution.play.table import Table
from playout.errors import BotError


class _RolloutTable(Table):
    def failure(self, name: str, problem: str, batch: _core.GameBatch, row: int) -> BotError:
        """`replay` does not know these games."""
        return failure(name, problem, batch.view(row), "\nthis was in a rollout of view.evaluate")


def win_shares(view: _core.View, bots: Bots, playouts: int, rng: _core.Rng) -> NDArray[np.float64]:
    table = _RolloutTable.by_seat(view.game, by_seat(bots, view.game, kept_player_for))
    actions = len(view.legal)
    totals = np.zeros(actions)
    if actions == 0:
        return totals
    step = min(playouts, max(1, table.rows_per_batch() // actions))
    games = table.new_games(0, step * actions, 1, None)
    games.in_turn = bool(table.per_move) and not table.has_batched
    with generators.kept(draws_of(table.per_move.values())):
        for done in range(0, playouts, step):
            worlds = min(step, playouts - done)
            games.forget(np.arange(worlds * actions, dtype=np.int32))
            games.batch.start_rollouts(view, worlds, done * actions, rng)
            games.advance()
            shares = games.batch.shares(worlds * actions, view.seat)
            totals += shares.reshape(worlds, -1).sum(axis=0)
    return totals / (playouts * _core.WHOLE_WIN)
