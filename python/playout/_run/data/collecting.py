"""Plays games into a folder of Parquet files, and goes on with one that has been begun."""

from __future__ import annotations

import contextlib
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Executor

from playout._base import numbers
from playout._base.messages import check_progress, shown, unknown
from playout._base.paths import PathLike
from playout._bots.ref import BotRef
from playout._bots.resolve import Bots, by_seat
from playout._execution.executor import TaskExecutor
from playout._execution.play.restarts import SpoiledRun, again_if_spoiled
from playout._execution.play.simulation import Simulation
from playout._execution.play.table import Progress
from playout._execution.runs import running
from playout._execution.settings import settings_of, workers_if_asked
from playout._execution.tasks.games import GamesTask
from playout._model.game import Game
from playout._model.loading import GameLike, game_to_start
from playout._model.state import State
from playout._run.data.data_set import DataSet
from playout._run.data.past_games import PastGames
from playout._run.data.setup import Setup
from playout._run.data.store import Store, StoredGames, gaps
from playout._run.data.writer import PartWriter
from playout._storage.resuming import Resumption
from playout._storage.run_folder import DATA_SET, RunFolder, opened, seed_in
from playout.errors import InputError, InputTypeError


@again_if_spoiled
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
    chance, kept = numbers.real(explore, "explore", 0, 1), _checked_fields(fields, game, moves)
    seated = tuple(by_seat(bots, game, BotRef.of))
    names, versions = zip(*((one.name, one.version) for one in seated), strict=True)
    place = workers_if_asked(workers, executor), executor, thread_count
    with opened(out, DATA_SET) as folder:
        if folder is None:
            raise InputError("collect needs `out`, the folder for its files")
        settings = settings_of(game, seed_in(folder, seed), start, chance)
        plan = Simulation(game, settings.seed, start, per_game=True, moves=moves, explore=chance)
        setup, store = Setup(plan, names, versions, kept), Store(folder)
        with running(settings, seated, *place) as tasks:
            missing = _resume(folder, store, tasks, setup, seated, count)
            work = [GamesTask(settings, seated, gap, per_game=True, moves=moves) for gap in missing]
            left = sum(map(len, missing))
            writer = PartWriter(store, setup.encoder, left, thread_count)
            with _removed_if_spoiled(store, missing), writer:
                for _, played in tasks.play(work, in_order=True):
                    writer.add(played)
                    left -= len(played.deals)
                    if progress is not None:
                        progress(count - left)
        if progress is not None and not missing:
            progress(count)
        return DataSet(folder.path, setup, store.parts(verify=False))


@contextlib.contextmanager
def _removed_if_spoiled(store: Store, missing: Sequence[range]) -> Iterator[None]:
    try:
        yield
    except SpoiledRun:
        parts = store.parts(verify=False)
        store.tidy([one for one in parts if not any(one.deals.start in gap for gap in missing)])
        raise


def _resume(
    folder: RunFolder,
    store: Store,
    executor: TaskExecutor,
    setup: Setup,
    seated: tuple[BotRef, ...],
    games: int,
) -> list[range]:
    """Gives the deals that the folder lacks."""
    facts = folder.checked_facts(executor.settings, setup.facts())
    if folder.setup:
        setup.check_same_start(folder)
    parts = store.parts()
    _check_count(parts, games, store)
    bots = {f"seat {seat}": bot for seat, bot in enumerate(seated)}
    resumption = Resumption(folder, executor, bots, PastGames(parts, seated))
    resumption.begin(facts | {"start": executor.settings.stored_start, "games": games})
    store.tidy(parts)
    for part in parts:
        if part.is_old:  # other libraries read a folder as one table only if its files are alike
            store.replace(part, setup.encoder.upgraded(part))
    return gaps(parts, games)


def _check_count(parts: Sequence[StoredGames], games: int, store: Store) -> None:
    if parts and parts[-1].deals.stop > games:
        raise InputError(
            f"{store.folder} has {parts[-1].deals.stop:,} games already, more than {games:,}; "
            "ask for as many or more, or use another `out`"
        )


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
