"""`view.evaluate` with any bots: games played on from each action, in sampled worlds."""

from __future__ import annotations

import copy
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from playout._base import _core
from playout._bots import generators
from playout._bots.players import Player
from playout._bots.resolve import Bots, by_seat, failure, kept_player_for
from playout._execution.own_rules import rules_errors_in
from playout._execution.play.memory_check import shared_memory_error
from playout._execution.play.memory_trial import disturbed_at
from playout._execution.play.table import Table
from playout._model.game import Game
from playout.errors import BotError


class _RolloutTable(Table):
    def failure(self, name: str, problem: str, batch: _core.GameBatch, row: int) -> BotError:
        """`replay` does not know these games."""
        return failure(name, problem, batch.view(row), "\nthis was in a rollout of view.evaluate")


def win_shares(view: _core.View, bots: Bots, playouts: int, rng: _core.Rng) -> NDArray[np.float64]:
    seated = by_seat(bots, view.game, kept_player_for)
    if not view.legal:
        return np.zeros(0)
    if not any(player.is_python for player in seated):
        return _played(view, seated, playouts, rng)[0]
    seated, start = _with_memory_apart(view.game, seated), copy.copy(rng)
    with generators.kept():
        shares, has_unseeded_draw = _played(view, seated, playouts, rng)
        while has_unseeded_draw:
            shares, has_unseeded_draw = _played(view, seated, playouts, copy.copy(start))
    return shares


def _with_memory_apart(game: Game, seated: list[Player]) -> list[Player]:
    """A bot that remembers its game is made anew for each seat of each rollout, as a class is."""
    anew: dict[Player, Player] = {}
    while disturbed := disturbed_at(Table.by_seat(game, seated), is_interleaved=True):
        if disturbed in anew.values():
            raise shared_memory_error(disturbed)
        anew[disturbed] = disturbed.anew_in_each_game()
        seated = [anew.get(player, player) for player in seated]
    return seated


def _played(
    view: _core.View, seated: Sequence[Player], playouts: int, rng: _core.Rng
) -> tuple[NDArray[np.float64], bool]:
    """And whether a bot drew from a generator that was not seeded, as it will be next time."""
    table = _RolloutTable.by_seat(view.game, seated)
    actions = len(view.legal)
    totals = np.zeros(actions)
    step = min(playouts, max(1, table.rows_per_batch() // actions))
    games = table.new_games(0, step * actions, 1, None)
    games.in_turn = table.has_program or (bool(table.per_move) and not table.has_batched)
    games.looks_for_draws = bool(table.in_python)
    for done in range(0, playouts, step):
        worlds = min(step, playouts - done)
        games.forget(np.arange(worlds * actions, dtype=np.int32))
        with rules_errors_in(None):
            games.batch.start_rollouts(view, worlds, done * actions, rng)
            games.advance()
            shares = games.batch.shares(worlds * actions, view.seat)
        totals += shares.reshape(worlds, -1).sum(axis=0)
    return totals / (playouts * _core.WHOLE_WIN), games.has_unseeded_draw
