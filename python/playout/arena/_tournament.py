"""Every bot against every other."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from concurrent.futures import Executor
from typing import Literal

from playout._base import numbers
from playout._base.messages import check_progress, shown, unknown, warn
from playout._base.paths import PathLike
from playout._bots.ref import BotRef
from playout._bots.rosters import NamedBots, check_not_taken, refs_by_name
from playout._execution.checks import PROBLEMS
from playout._execution.executor import TaskExecutor
from playout._execution.play.restarts import again_if_spoiled
from playout._execution.runs import running
from playout._execution.settings import DEFAULT_MAX_CRASHES, IDLE_PROCESSES, settings_of
from playout._execution.tasks.isolated import BotFailure
from playout._model.loading import GameLike, load
from playout._storage.completed import CompletedWork
from playout._storage.resuming import Resumption
from playout._storage.run_folder import TOURNAMENT, RunFolder, opened, seed_in
from playout.arena._highlights import highlights_of
from playout.arena._problems import (
    by_clock_in,
    findings_after_play,
    problems_of,
    warn_of_forfeits,
    warn_of_problems,
)
from playout.arena._results import GAMES_FILE, Tournament, save_tournament
from playout.arena._round_robin import RoundRobin
from playout.arena._schedules import Schedule, check_tables, rounds, schedule_with, schedules_of
from playout.arena._standings import BotTotals, balances_of, rank, seat_win_share, totals_by_bot
from playout.errors import InputError, InputTypeError


@again_if_spoiled
def tournament(
    game: GameLike,
    bots: NamedBots,
    games: int | float | str = 1000,
    *,
    tables: Literal["pairs", "mixed"] | None = None,
    anchor: str | None = None,
    gauntlet: str | None = None,
    seed: int | None = None,
    out: PathLike | None = None,
    replace: str | Iterable[str] = (),
    replace_changed: bool = False,
    per_game: bool = False,
    workers: int | None = None,
    executor: Executor | None = None,
    time_limit: float | None = None,
    time_bank: float | None = None,
    load_limit: float | None = None,
    memory_limit: int | str | None = None,
    max_crashes: int = DEFAULT_MAX_CRASHES,
    max_forfeit_rate: float = 0.5,
    progress: Callable[[int, int], object] | None = None,
) -> Tournament:
    """Plays `games` games, rounded up to whole blocks, between each two of `bots`.

    With three seats or more and a bot for each, `tables` are `"mixed"`: each seat has a different
    bot, and `games` is about how often two meet. Otherwise they are `"pairs"`, which sit as in
    `compare`. A folder keeps the tables that it was begun with.

    `bots` is a dict by name, or a list, in which `class/*.py:bot` stands for many. With `out`, a
    run is journalled in that folder and resumes from it, and `per_game` writes a Parquet file
    there. A bot that has changed is refused, unless `replace` names it or `replace_changed` is set:
    then it plays anew.

    `anchor` names the bot whose rating is 0. With `gauntlet`, only the pairings of that bot are
    played, and those that `out` has finished still count.

    Bots are trusted code. Each of yours has processes of its own, and `workers` tables play at a
    time, here or on `executor`; 0 plays in this process. A bot that fails, takes more than
    `time_limit` seconds for a move or more than `memory_limit`, such as "500MB", forfeits that
    game. In each game, a seat may overrun its limit by `time_bank` seconds in all. A bot that does
    not load, hangs or crashes `max_crashes` times, or forfeits more than `max_forfeit_rate` of its
    games is set aside. `progress` gets the games done, and their total.
    """
    game = load(game)
    check_progress(progress)
    wanted = numbers.count(games)
    entered = refs_by_name(bots, game)
    refs = dict(sorted(entered.items()))  # the order given has no bearing on any game
    check_tables(tables, game, len(refs))
    rate = numbers.real(max_forfeit_rate, "max_forfeit_rate", 0, 1)
    if per_game and out is None:
        raise InputError("per_game writes a file in the folder `out`, so give one")
    with opened(out, TOURNAMENT) as folder:
        known = folder.setup.get("digests", {}) if folder else {}
        if any("#" in name for name in known.keys() - refs.keys()):
            from playout._storage import migrations

            refs = migrations.named_as_stored(refs, known)
        replaced = _names(replace, refs)
        for role, chosen in ("anchor", anchor), ("gauntlet", gauntlet):
            if chosen is not None and not (isinstance(chosen, str) and chosen in refs):
                raise unknown("bot", chosen, refs, f" for {role}")
        settings = settings_of(game, seed_in(folder, seed))
        settings = settings.with_limits(
            time_limit, load_limit, max_crashes, memory_limit, time_bank
        )
        schedules = schedules_of(game, tables, len(refs), folder.setup if folder else None)
        check_not_taken(schedules[-1].block.filler_names, refs)
        if schedules[0].block.is_mixed:  # any bot may be wanted next
            settings = dataclasses.replace(settings, idle_processes=len(refs) + IDLE_PROCESSES)
        with running(settings, refs.values(), workers, executor) as tasks:
            completed = _completed(
                folder, tasks, refs, schedules, wanted, bool(per_game), replaced, replace_changed
            )
            allowed = schedules[:1] if tables else schedules
            robin = RoundRobin(
                tasks, refs, completed, allowed, wanted, rate, bool(per_game), progress, gauntlet
            )
            results = _results(tasks, completed, robin, wanted, anchor)
        places = {one.key: place for place, one in enumerate(entered.values())}
        order = tuple(sorted(results.bots, key=lambda name: places[refs[name].key]))
        results = dataclasses.replace(results, entered=order)
        if folder and per_game:
            from playout._storage.game_rows import join_parts  # pyarrow is slow to import

            join_parts(folder.path / GAMES_FILE, completed.parts(robin.tables), settings)
            results = dataclasses.replace(results, games_file=folder.path / GAMES_FILE)
        if folder:
            save_tournament(results, folder.path)
    for name, why in results.set_aside.items():
        warn(f"bot {name!r} was set aside: {why.splitlines()[0]}")
    if left_out := robin.unfinished_tables:
        warn(f"{left_out} earlier pairings have fewer games than are asked for, and are left out")
    if anchor != results.anchor:
        warn(f"the anchor {anchor!r} has no rating, so the ratings are centred on their mean")
    for standing in results.standings:
        warn_of_problems(standing.bot, standing.problems)
        warn_of_forfeits(standing.bot, standing.forfeits, standing.games, results.forfeits)
    return results


def _names(replace: object, refs: Collection[str]) -> list[str]:
    if not isinstance(replace, Iterable):
        raise InputTypeError(
            f"replace must be a bot's name or a list of them, not {shown(replace)}"
        )
    names = [replace] if isinstance(replace, str) else list(replace)
    for name in names:
        if not isinstance(name, str) or name not in refs:
            raise unknown("bot", name, refs, " to replace")
    return names


def _completed(
    folder: RunFolder | None,
    executor: TaskExecutor,
    refs: Mapping[str, BotRef],
    schedules: Sequence[Schedule],
    games: int,
    per_game: bool,
    replace: Collection[str],
    replace_changed: bool,
) -> CompletedWork:
    """Refuses a run that does not continue the folder's, before it changes anything."""
    settings, first = executor.settings, schedules[0]
    setup = folder.checked_facts(settings, {"per_game": per_game, **first.facts}) if folder else {}
    steps = rounds(max(one.deals_for(games) for one in schedules))
    completed = CompletedWork(
        settings, lambda table: schedule_with(table, schedules).block, steps, folder, replace
    )
    if folder is None:
        return completed
    resumption = Resumption(folder, executor, refs, completed, replace, replace_changed)
    for table, deals in completed.furthest_deals().items():
        # Sums cannot be cut back to fewer deals.
        is_beyond = deals > schedule_with(table, schedules).deals_for(games)
        if is_beyond and resumption.dropped.isdisjoint(table):
            raise InputError(
                f"{folder.path} has more games of a pairing than are asked for; ask for "
                f"{folder.setup.get('games')} or more, or use another `out`"
            )
    return completed.resumed(resumption, setup | {"games": first.rounded(games)})


def _results(
    executor: TaskExecutor,
    completed: CompletedWork,
    robin: RoundRobin,
    games: int,
    anchor: str | None,
) -> Tournament:
    game, refs = executor.settings.game, robin.seated
    tallies = robin.play()
    block = robin.schedule.block
    # Too few bots are left to fill a table, or the one that links them all is gone.
    is_short = not tallies and (block.is_mixed or len(robin.bots) > 1)
    by_bot = totals_by_bot(game, block, [] if is_short else robin.bots, tallies)
    findings = _findings(executor, refs, completed, by_bot, robin.set_aside)
    problems = problems_of(block, findings, tallies)
    by_clock = by_clock_in(findings)
    unsteady = {bot for bot, finding in findings.items() if finding in PROBLEMS}
    # With no limit, only its replays time a built-in bot.
    unsteady.update(bot for bot in by_clock if executor.settings.may_fail(refs[bot]))
    repeatable = {names: one for names, one in tallies.items() if unsteady.isdisjoint(names)}
    highlights = highlights_of(executor, refs, completed, block, by_bot, repeatable)
    highlights = [one for one in highlights if set(by_clock).isdisjoint(one.record.bots)]
    balances = balances_of(block, tallies)
    anchor = anchor if anchor in by_bot else None
    standings, cycles = rank(block, by_bot, tallies, balances, problems, anchor, robin.gauntlet)
    order = [standing.bot for standing in standings]
    failures = [one for _, one in sorted(robin.set_aside.items())]
    counted = [side for tally in tallies.values() for side in tally.sides]
    forfeits = [one for side in counted for one in side.forfeits]
    forfeits += [one for bot in failures for one in bot.forfeits]
    return Tournament(
        game=game,
        seed=executor.settings.seed,
        games=robin.schedule.rounded(games),
        standings=standings,
        bot_versions={bot: refs[bot].version for bot in order},
        cycles=cycles,
        seat_win_share=seat_win_share(game, tallies),
        forfeits=sorted(forfeits, key=lambda one: (one.bot, one.index, one.rotation, one.bots)),
        set_aside={one.bot: _why(one, problems.get(one.bot, ())) for one in failures},
        score_histograms={bot: dict(sorted(by_bot[bot].side.scores.items())) for bot in order},
        highlights=sorted(highlights, key=lambda one: order.index(one.bot)),
        tables="mixed" if block.is_mixed else "pairs",
        filler=block.filler,
        anchor=anchor,
        gauntlet=robin.gauntlet,
        by_clock=by_clock,
        _balances=balances,
    )


def _findings(
    executor: TaskExecutor,
    refs: Mapping[str, BotRef],
    completed: CompletedWork,
    by_bot: Mapping[str, BotTotals],
    set_aside: Mapping[str, BotFailure],
) -> dict[str, str]:
    """Also of bots that were set aside for their errors, which mixed-up games may have caused."""
    seconds = {bot: totals.side.seconds for bot, totals in by_bot.items()}
    for bot, failure in set_aside.items():
        if failure.forfeits and all(one.cause in ("error", "illegal") for one in failure.forfeits):
            seconds[bot] = 0.0
    return findings_after_play(
        executor, completed, ((refs[bot], one) for bot, one in seconds.items())
    )


def _why(failure: BotFailure, problems: Iterable[str]) -> str:
    """One line, and for a bot that did not load, its traceback below that."""
    reason = "; it ".join([" ".join(failure.reason.splitlines()), *problems])
    return f"{reason}\n{failure.traceback}".strip()
