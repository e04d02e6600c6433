"""Plays games into a folder of Parquet files, and goes on with one that has been begun."""

from __future__ import annotations

import contextlib
from collections.abc import Iterable, Sequence
from concurrent.futures import Executor
from numbers import Real
from typing import Any

from playout._base import numbers
from playout._base.messages import check_progress, shown, unknown
from playout._base.paths import PathLike, path_of
from playout._bots.identity import identity_of
from playout._bots.resolve import Bots
from playout._execution.play.simulation import Simulation, is_played_here
from playout._execution.play.table import Progress
from playout._model.game import Game
from playout._model.loading import GameLike, game_to_start
from playout._model.state import State
from playout._run.data.data_set import DataSet
from playout._run.data.rows import Encoder
from playout._run.data.sameness import check_sameness
from playout._run.data.setup import Setup
from playout._run.data.store import Store, StoredGames, gaps
from playout._run.data.writer import PartWriter
from playout._run.venues import Lineup, ThisProcess, Venue, Workers
from playout.errors import InputError, InputTypeError


def collect(
    game: GameLike,
    bots: Bots = "random",
    games: int | float | str = 10_000,
    out: PathLike | None = None,
    *,
    seed: int | None = None,
    explore: float = 0.0,
    fields: Iterable[str] | str | None = None,
    moves: bool = True,
    start: State | None = None,
    threads: int | None = None,
    workers: int | None = None,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> DataSet:
    """Plays the games of `simulate`, and stores a row for each game and each move in `out`.

    `fields` are those of the mover's view to keep as columns. `explore` is the chance that a move
    is replaced by a random one. Called again, it plays only the games that `out` does not have.
    """
    game = game_to_start(game, start)
    count = numbers.count(games)
    check_progress(progress)
    thread_count = numbers.threads_or_all(threads)
    is_here = is_played_here(workers, executor)
    chance, kept = _checked_chance(explore), _checked_fields(fields, game, moves)
    if out is None:
        raise InputError("collect needs `out`, the folder for its files")
    lineup = Lineup.of(bots, game)
    hashes = [identity_of(lineup.entrants[key], game) for key in lineup.seats]
    store = Store(path_of(out).absolute())
    with store.journal.locked(), contextlib.ExitStack() as stack:
        before = Setup.read(store)
        run_seed = before.plan.seed if before and seed is None else numbers.seed_or_new(seed)
        plan = Simulation(game, run_seed, start, per_game=True, moves=moves, explore=chance)
        setup = Setup(plan, lineup.names, lineup.versions, tuple(hashes), kept, count)
        if before:
            setup.check_continues(before, store.folder)
        parts = store.parts()
        _check_count(parts, count, store)
        if missing := gaps(parts, count):
            venue: Venue = (
                ThisProcess(plan, bots, thread_count)
                if is_here
                else stack.enter_context(Workers(plan, lineup, workers, executor))
            )
            if not lineup.is_built_in:
                check_sameness(store.folder, parts, venue)
        setup.write(store)
        store.tidy(parts)
        if missing:
            _play(store, setup, venue, missing, thread_count, progress)
        elif progress is not None:
            progress(count)
        return DataSet(store.folder, setup, store.parts(verify=False))


def _play(
    store: Store,
    setup: Setup,
    venue: Venue,
    missing: Sequence[range],
    threads: int,
    progress: Progress | None,
) -> None:
    left = sum(map(len, missing))
    with PartWriter(store, Encoder(setup.plan, setup.bots, setup.fields), left, threads) as writer:
        for deals in missing:
            for stretch in venue.play(deals):
                writer.add(stretch)
                left -= len(stretch.deals)
                if progress is not None:
                    progress(setup.games - left)


def _check_count(parts: Sequence[StoredGames], games: int, store: Store) -> None:
    if parts and parts[-1].deals.stop > games:
        raise InputError(
            f"{store.folder} has {parts[-1].deals.stop:,} games already, more than {games:,}; "
            "ask for as many or more, or use another `out`"
        )


def _checked_chance(explore: Any) -> float:
    if isinstance(explore, bool) or not isinstance(explore, Real):
        raise InputTypeError(f"explore must be a number from 0 to 1, not {shown(explore)}")
    if not (explore >= 0 and explore <= 1):  # type: ignore[operator]
        raise InputError(f"explore must be from 0 to 1, not {shown(explore)}")
    return float(explore)


def _checked_fields(fields: object, game: Game, moves: object) -> tuple[str, ...]:
    """In the view's order, so that a resume may name them in any."""
    if not isinstance(moves, bool):
        raise InputTypeError(f"moves must be True or False, not {shown(moves)}")
    names = [fields] if isinstance(fields, str) else [] if fields is None else fields
    if not isinstance(names, Iterable):
        raise InputTypeError(f"fields must be a list of names, not {shown(fields)}")
    wanted, known = list(names), game.view_dtype.names or ()
    for name in wanted:
        if not isinstance(name, str) or name not in known:
            raise unknown("field", name, known, f" of {game.name}", most=len(known))
    if wanted and not moves:
        raise InputError("fields are columns of the moves, so they need moves=True")
    return tuple(name for name in known if name in wanted)
