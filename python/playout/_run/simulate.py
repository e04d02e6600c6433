"""Runs of many games with the same bots in the same seats."""

from __future__ import annotations

from typing import Any

import numpy as np

from playout._base import _core, numbers
from playout._base.errors import InputError, check_progress
from playout._base.machine import total_memory
from playout._bots.resolve import Bots, players_by_seat
from playout._model.game import Game, GameLike, load
from playout._model.result import Result
from playout._model.state import State
from playout._run.table import Arrays, Progress, Table

SURELY_FITS = 2**24  # bytes; to ask for the limit would take a new worker longer than its job


def simulate(
    game: GameLike,
    bots: Bots = "random",
    games: int | float | str = 10_000,
    *,
    seed: int | None = None,
    threads: int | None = None,
    per_game: bool = False,
    final_views: bool = False,
    progress: Progress | None = None,
) -> Result:
    """Plays `games` games, with `bots[i]` in seat i, or a single bot in every seat.

    The result depends on the seed alone, which is drawn and reported if none is given. `per_game`
    keeps each game's scores, ranks and length, and `final_views` the last view of seat 0.
    `progress` is called now and then with the number of games that are done.
    """
    return _run(load(game), bots, games, seed, threads, per_game, final_views, progress=progress)


def play_from(
    state: State, games: object, seed: object, threads: object, per_game: bool, final_views: bool
) -> Result:
    return _run(state.game, "random", games, seed, threads, per_game, final_views, state._position)


def _run(
    game: Game,
    bots: Bots,
    games: object,
    seed: object,
    threads: object,
    per_game: bool,
    final_views: bool,
    start: _core.Position | None = None,
    progress: Progress | None = None,
) -> Result:
    count = numbers.count(games)
    check_progress(progress)
    run_seed = numbers.seed_or_new(seed)
    thread_count = numbers.threads_or_all(threads)
    arrays = new_arrays(game, count, per_game, final_views)
    seated = players_by_seat(bots, game)
    totals = Table.by_seat(game, seated).play(
        run_seed, range(count), thread_count, arrays=arrays, progress=progress, start=start
    )
    if progress is not None:
        progress(count)
    names = tuple(player.name for player in seated)
    versions = tuple(player.version for player in seated)
    return Result(game, names, versions, run_seed, totals.seatings[0], arrays)


def new_arrays(game: Game, games: int, per_game: bool, final_views: bool = False) -> Arrays:
    """The arrays for `Table.play` to fill. Refuses at once what would not fit in memory."""
    rows: dict[str, np.dtype[Any]] = {}
    if per_game:
        by_seat = np.dtype((np.int32, (game.players,)))
        rows = {"scores": by_seat, "ranks": by_seat, "lengths": np.dtype(np.int32)}
    if final_views:
        rows["final_views"] = game.view_dtype
    needed = games * sum(row.itemsize for row in rows.values())
    too_much = f"a row for each of {games:,} games needs {needed / 1e9:,.1f} GB"
    advice = "play fewer games, or leave out per_game and final_views"
    if needed > SURELY_FITS and needed > total_memory() // 2:
        raise InputError(f"{too_much}, more than half of this machine's memory; {advice}")
    try:
        return {name: np.empty(games, row) for name, row in rows.items()}
    except MemoryError:
        raise InputError(f"{too_much}, which this process cannot get; {advice}") from None
