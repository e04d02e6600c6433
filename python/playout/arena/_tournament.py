"""Every bot against every other."""

from __future__ import annotations

import contextlib
import dataclasses
import warnings
from collections.abc import Callable, Collection, Iterable, Mapping
from concurrent.futures import Executor

from playout._base import numbers
from playout._base.errors import InputError, InputTypeError, check_progress, shown, unknown
from playout._base.files import PathLike, path_of
from playout._bots.entrants import NamedBots, entrants_of
from playout._model.game import GameLike, load
from playout._run.conduct import PROBLEMS, findings_after_play
from playout._run.journal.completed import CompletedWork
from playout._run.journal.tournament import TournamentJournal
from playout._run.likeness import check_likeness
from playout._run.seatings import block_size, blocks_for
from playout._run.workers.jobs import BotFailure
from playout._run.workers.runner import Runner
from playout._run.workers.settings import DEFAULT_MAX_CRASHES, settings_of
from playout.arena._comparison import Balance, game_fields
from playout.arena._highlights import highlights_of
from playout.arena._problems import problems_of, warn_of
from playout.arena._results import GAMES_FILE, Tournament, save_tournament
from playout.arena._resume import resume
from playout.arena._round_robin import RoundRobin
from playout.arena._standings import BotTotals, rank, seat_win_share, totals_by_bot


def tournament(
    game: GameLike,
    bots: NamedBots,
    games: int | float | str = 1000,
    *,
    seed: int | None = None,
    out: PathLike | None = None,
    replace: str | Iterable[str] = (),
    replace_changed: bool = False,
    per_game: bool = False,
    workers: int | None = None,
    executor: Executor | None = None,
    time_limit: float | None = None,
    load_limit: float | None = None,
    memory_limit: int | str | None = None,
    max_crashes: int = DEFAULT_MAX_CRASHES,
    max_forfeit_rate: float = 0.5,
    progress: Callable[[int, int], object] | None = None,
) -> Tournament:
    """Plays `games` games, rounded up to whole blocks, between each two of `bots`.

    `bots` is a dict by name, or a list, in which `class/*.py:bot` stands for many. With `out`, a
    run is journalled in that folder and resumes from it, and `per_game` writes a Parquet file
    there. A bot that has changed is refused, unless `replace` names it or `replace_changed` is set:
    then it plays anew.

    Python bots are trusted code. Each has processes of its own, and `workers` pairings play at a
    time, here or on `executor`; 0 plays in this process. A bot that fails, takes more than
    `time_limit` seconds for a move or more than `memory_limit`, such as "500MB", forfeits that
    game. One that does not load, hangs or crashes `max_crashes` times, or forfeits more than
    `max_forfeit_rate` of its games is set aside. `progress` gets the games done, and their total.
    """
    game = load(game)
    check_progress(progress)
    blocks = blocks_for(numbers.count(games), game)
    games = blocks * block_size(game)
    entrants = entrants_of(bots, game)
    replaced = _names(replace, entrants)
    rate = _rate(max_forfeit_rate)
    if per_game and out is None:
        raise InputError("per_game writes a file in the folder `out`, so give one")
    settings = settings_of(game, seed, time_limit, load_limit, max_crashes, memory_limit)
    journal = None if out is None else TournamentJournal(path_of(out).absolute())
    with (
        Runner(
            settings, entrants, workers, executor, journal.folder if journal else None
        ) as runner,
        journal.locked() if journal else contextlib.nullcontext(),
    ):
        if journal and seed is None and (setup := journal.setup()):
            runner.settings = dataclasses.replace(settings, seed=setup["seed"])
        check_likeness(runner)
        if journal:
            facts = game_fields(game) | {"seed": runner.settings.seed, "per_game": bool(per_game)}
            completed = resume(journal, runner, facts, games, replaced, replace_changed)
        else:
            completed = CompletedWork(game, None)
        robin = RoundRobin(runner, completed, blocks, rate, bool(per_game), progress)
        results = _results(runner, completed, robin, games)
        if journal and per_game:
            from playout._run.journal.parquet import join_parts  # pyarrow is slow to import

            join_parts(journal.folder / GAMES_FILE, completed.parts(robin.pairs), runner.settings)
            results = dataclasses.replace(results, games_file=journal.folder / GAMES_FILE)
        if journal:
            save_tournament(results, journal.folder)
    for name, why in results.set_aside.items():
        warnings.warn(f"bot {name!r} was set aside: {why.splitlines()[0]}", stacklevel=2)
    for standing in results.standings:
        warn_of(standing.bot, standing.problems)
    return results


def _names(replace: object, entrants: Collection[str]) -> list[str]:
    if not isinstance(replace, Iterable):
        raise InputTypeError(
            f"replace must be a bot's name or a list of them, not {shown(replace)}"
        )
    names = [replace] if isinstance(replace, str) else list(replace)
    for name in names:
        if not isinstance(name, str) or name not in entrants:
            raise unknown("bot", name, entrants, " to replace")
    return names


def _rate(rate: object) -> float:
    if isinstance(rate, bool) or not isinstance(rate, int | float) or not 0 <= rate <= 1:
        raise InputError(f"max_forfeit_rate must be a number from 0 to 1, not {shown(rate)}")
    return float(rate)


def _results(runner: Runner, completed: CompletedWork, robin: RoundRobin, games: int) -> Tournament:
    game = runner.settings.game
    tallies = robin.play()
    by_bot = totals_by_bot(game, robin.bots, tallies)
    findings = _findings(runner, completed, by_bot, robin.set_aside)
    problems = problems_of(game, findings, tallies)
    unsteady = {bot for bot, finding in findings.items() if finding in PROBLEMS}
    repeatable = {pair: one for pair, one in tallies.items() if unsteady.isdisjoint(pair)}
    highlights = highlights_of(runner, completed, by_bot, repeatable)
    standings, cycles = rank(game, by_bot, tallies, problems)
    order = [standing.bot for standing in standings]
    failures = [one for _, one in sorted(robin.set_aside.items())]
    counted = [side for tally in tallies.values() for side in tally.sides]
    forfeits = [one for side in counted for one in side.forfeits]
    forfeits += [one for bot in failures for one in bot.forfeits]
    return Tournament(
        game=game,
        seed=runner.settings.seed,
        games=games,
        standings=standings,
        bot_versions={bot: runner.entrants[bot].version for bot in order},
        cycles=cycles,
        seat_win_share=seat_win_share(game, list(by_bot.values())),
        forfeits=sorted(forfeits, key=lambda one: (one.bot, one.index, one.rotation, one.bots)),
        set_aside={one.bot: _why(one, problems.get(one.bot, ())) for one in failures},
        score_histograms={bot: dict(sorted(by_bot[bot].side.scores.items())) for bot in order},
        highlights=sorted(highlights, key=lambda one: order.index(one.bot)),
        _balances={pair: Balance.of(tally) for pair, tally in tallies.items()},
    )


def _findings(
    runner: Runner,
    completed: CompletedWork,
    by_bot: Mapping[str, BotTotals],
    set_aside: Mapping[str, BotFailure],
) -> dict[str, str]:
    """Also of bots that were set aside for their errors, which mixed-up games may have caused."""
    seconds = {
        bot: totals.side.seconds
        for bot, totals in by_bot.items()
        if not runner.entrants[bot].is_built_in
    }
    for bot, failure in set_aside.items():
        if failure.forfeits and all(one.cause in ("error", "illegal") for one in failure.forfeits):
            seconds[bot] = 0.0
    unknown_yet = {bot: spent for bot, spent in seconds.items() if not completed.conduct(bot)}
    for bot, finding in findings_after_play(runner, completed.scripts, unknown_yet).items():
        completed.note_conduct(bot, finding)
    return {bot: noted for bot in seconds if (noted := completed.conduct(bot))}


def _why(failure: BotFailure, problems: Iterable[str]) -> str:
    """One line, and for a bot that did not load, its traceback below that."""
    reason = "; it ".join([" ".join(failure.reason.splitlines()), *problems])
    return f"{reason}\n{failure.traceback}".strip()
