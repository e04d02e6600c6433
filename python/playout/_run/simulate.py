"""Runs of many games with the same bots in the same seats."""

from __future__ import annotations

import itertools
from typing import TYPE_CHECKING

from playout._base import numbers
from playout._base.messages import check_progress
from playout._bots.programs.scope import ProgramScope
from playout._bots.resolve import Bots, by_seat, players_by_seat
from playout._execution.own_rules import usable_threads
from playout._execution.play.restarts import again_if_spoiled
from playout._execution.play.simulation import Simulated, Simulation
from playout._execution.play.table import Progress
from playout._execution.settings import settings_of, workers_if_asked
from playout._model.loading import GameLike, game_to_start
from playout._model.result import Result, new_arrays
from playout._model.state import State

if TYPE_CHECKING:
    from concurrent.futures import Executor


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
    start: State | None = None,
    workers: int | None = None,
    executor: Executor | None = None,
) -> Result:
    """Plays `games` games, with `bots[i]` in seat i, or a single bot in every seat.

    The result depends on the seed alone, which is drawn and reported if none is given. `per_game`
    keeps each game's scores, ranks and length, and `final_views` the last view of seat 0.
    `progress` is called now and then with the number of games that are done. With `start`, each
    game goes on from that state, under fresh chance. The games are played in this process, unless
    you ask for `workers` processes or give an `executor`.
    """
    game = game_to_start(game, start)
    count = numbers.count(games)
    check_progress(progress)
    plan = Simulation(game, numbers.seed_or_new(seed), start, per_game, final_views)
    thread_count = numbers.threads_or_all(threads)
    if executor is None and workers_if_asked(workers, executor) == 0:
        result = _here(plan, bots, count, thread_count, progress)
    else:
        result = _elsewhere(plan, bots, count, workers, executor, progress)
    if start is not None:
        result.start = start.copy()
    return result


def _here(
    plan: Simulation, bots: Bots, count: int, threads: int, progress: Progress | None
) -> Result:
    seated = players_by_seat(bots, plan.game)
    with ProgramScope():
        played = plan.play(seated, range(count), usable_threads(plan.game, threads), progress)
    if progress is not None:
        progress(count)
    names = tuple(player.name for player in seated)
    versions = tuple(player.version for player in seated)
    result = Result(plan.game, names, versions, plan.seed, played.totals, played.arrays)
    return _with_clocks_noted(result, played)


@again_if_spoiled
def _elsewhere(
    plan: Simulation,
    bots: Bots,
    count: int,
    workers: object,
    executor: object,
    progress: Progress | None,
) -> Result:
    from playout._bots.ref import BotRef  # these are slow to import
    from playout._execution.runs import running
    from playout._execution.tasks.games import GamesTask

    arrays = new_arrays(plan.game, count, plan.per_game, plan.final_views)
    seated = tuple(by_seat(bots, plan.game, BotRef.of))
    settings = settings_of(plan.game, plan.seed, plan.start)
    kept = {"per_game": plan.per_game, "final_views": plan.final_views}
    total = None
    with running(settings, seated, workers, executor) as tasks:
        for _, some in tasks.play(
            [GamesTask(settings, seated, range(count), **kept)], in_order=True
        ):
            for name, array in arrays.items():
                array[some.deals.start : some.deals.stop] = some.arrays[name]
            total = total + some.totals if total else some.totals
            if progress is not None:
                progress(some.deals.stop)
    assert total
    names, versions = zip(*((one.name, one.version) for one in seated), strict=True)
    return _with_clocks_noted(Result(plan.game, names, versions, plan.seed, total, arrays), some)


def _with_clocks_noted(result: Result, played: Simulated) -> Result:
    if any(played.by_clock):
        result.by_clock = tuple(dict.fromkeys(itertools.compress(result.bots, played.by_clock)))
    return result
