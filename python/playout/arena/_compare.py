"""One bot against another, or both against a pool, until it is clear which is better."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Executor

from playout._base import _core, numbers
from playout._base.messages import check_progress
from playout._base.paths import PathLike
from playout._bots.ref import BotRef
from playout._bots.resolve import BotLike, Bots
from playout._bots.rosters import check_not_taken, pool_of, with_opponents
from playout._execution.executor import TaskExecutor
from playout._execution.play.restarts import again_if_spoiled
from playout._execution.play.seatings import Block, Names, against_pool, duel
from playout._execution.play.tally import TOLERATED_FORFEITS, Tally, how_stopped
from playout._execution.runs import running
from playout._execution.settings import DEFAULT_MAX_CRASHES, settings_of
from playout._execution.tasks.isolated import BotFailure
from playout._execution.tasks.match import MatchTask, Played
from playout._model.game import Game
from playout._model.intervals import CONFIDENCE
from playout._model.loading import GameLike, load
from playout._storage.completed import CompletedWork
from playout._storage.resuming import Resumption
from playout._storage.run_folder import COMPARISON, RunFolder, filler_in, opened, seed_in
from playout.arena._comparison import Balance, Comparison
from playout.arena._problems import (
    by_clock_in,
    findings_after_play,
    problems_of,
    warn_of_forfeits,
    warn_of_problems,
)
from playout.arena._sprt import ToleranceRule
from playout.arena._statistics import Rule
from playout.errors import InputError

DEFAULT_MAX_GAMES = 100_000
FIRST_CHECK = 32  # blocks; with fewer, not even winning them all is proof
GROWTH = 1.15  # of the deals from one check to the next
GROWTH_IF_FIXED = 8  # the same with a fixed number of games, to stop a bot that keeps failing
PARTS_OF_A_STEP, LEAST_PART = 6, 5  # with a tolerance
MAX_PYTHON_OPPONENTS = 30  # each has a process, and all of them hold every game


@again_if_spoiled
def compare(
    game: GameLike,
    first: BotLike,
    second: BotLike,
    *,
    against: Bots | None = None,
    at_least: float | None = None,
    tolerance: float | None = None,
    confidence: float = CONFIDENCE,
    games: int | float | str | None = None,
    max_games: int | float | str | None = None,
    seed: int | None = None,
    out: PathLike | None = None,
    workers: int | None = None,
    executor: Executor | None = None,
    time_limit: float | None = None,
    time_bank: float | None = None,
    load_limit: float | None = None,
    memory_limit: int | str | None = None,
    max_crashes: int = DEFAULT_MAX_CRASHES,
    progress: Callable[[int, int], object] | None = None,
) -> Comparison:
    """Plays each deal with the bots in each other's seats, and says which is better.

    Copies of the two fill any further seats. But where seats move at once, copies would tie with
    each other, so `random` does.

    With `against`, the two do not meet: each takes the same seats on the same deals, among
    opponents drawn from that pool. With `at_least`, such as 0.01 for one point of win share,
    `passed` says whether the first gains that much over the second. With `tolerance`, either
    verdict will do for a gain that near to `at_least`. That takes far fewer games, and always
    ends in a verdict, unless you give `max_games`.

    It stops as soon as the answer is clear, or at `max_games` (100,000). `games` plays a fixed
    number instead, rounded up to whole blocks. With the folder `out`, the same call goes on where
    it was stopped. A bot that fails forfeits that game, with a warning at the end; one that
    forfeits most of its games is an error. The other arguments are those of `tournament`.
    """
    game = load(game)
    check_progress(progress)
    rule = _rule(games is None, confidence, at_least, tolerance)
    pool = [] if against is None else pool_of(against)
    bots = named_with_pool([BotRef.of(first, game), BotRef.of(second, game)], pool, game)
    _check_pool_size(list(bots.values())[2:], is_inline=workers == 0)
    with opened(out, COMPARISON) as folder:
        setup = folder.setup if folder else None
        block = against_pool(game, 2, len(pool)) if pool else duel(game, filler_in(setup, game))
        block = dataclasses.replace(block, counts_shares=rule.tolerance is not None)
        deals = _most_deals(block, rule, games, max_games)
        settings = settings_of(game, seed_in(folder, seed))
        settings = settings.with_limits(
            time_limit, load_limit, max_crashes, memory_limit, time_bank
        )
        with running(settings, bots.values(), workers, executor) as tasks:
            return comparison_of(tasks, bots, block, deals, rule, folder, progress)


def comparison_of(
    executor: TaskExecutor,
    bots: Mapping[str, BotRef],
    block: Block,
    deals: int,
    rule: Rule,
    folder: RunFolder | None = None,
    progress: Callable[[int, int], object] | None = None,
    needs_sound_bots: bool = True,
) -> Comparison:
    """Of the first two bots. Any others are their pool."""
    settings, against = executor.settings, tuple(bots)[2:]
    check_not_taken(block.filler_names, bots)
    bots = {**bots, **block.fillers(settings.game)}
    names = tuple(bots)
    growth = GROWTH
    if not rule.sequential:
        growth = GROWTH_IF_FIXED if any(map(settings.may_fail, bots.values())) else deals
    steps = list(_steps(deals, growth))
    if rule.tolerance is not None:
        steps = [part for step in steps for part in _parts_of(step)]
    facts = {"compared": list(names[:2]), "against": list(against), "filler": block.filler}
    setup = folder.checked_facts(settings, facts) if folder else {}
    # The verdict is drawn at the end of a step, so later games must not be summed there.
    completed = CompletedWork(settings, lambda names: block, steps, folder, may_span=False)
    if folder:
        completed = completed.resumed(Resumption(folder, executor, bots, completed), setup)
    for tally, is_step_done in _tallies(executor, tuple(bots.values()), completed, block, steps):
        _check_stops(names, tally, settings.max_crashes)
        if progress is not None:
            progress(tally.games, deals * len(block))
        if is_step_done and needs_sound_bots:
            _check_forfeits(names, block, tally, rule)
        if is_step_done and rule.is_settled(Balance.of(tally).shares_in(block)):
            break
    sides = list(zip(bots.values(), tally.sides, strict=True))
    findings = findings_after_play(executor, completed, [(bot, one.seconds) for bot, one in sides])
    problems = problems_of(block, findings, {names: tally})
    for bot, side in sides:
        warn_of_problems(bot.name, problems.get(bot.name, ()))
        warn_of_forfeits(bot.name, side.causes.total(), tally.games, side.forfeits)
    return Balance.of(tally).comparison(
        settings.game,
        block,
        rule,
        bots=names[:2],
        bot_versions=tuple(bots[name].version for name in names[:2]),
        seed=settings.seed,
        forfeits=[one for side in tally.sides for one in side.forfeits],
        problems=tuple(problems.get(name, ()) for name in names[:2]),
        against=against,
        by_clock=by_clock_in(findings),
        pool_forfeits=sum(side.causes.total() for side in tally.sides[2:]),
        pool_win_shares=(_share_against_pool(block, tally, 0), _share_against_pool(block, tally, 1))
        if against
        else None,
    )


def _rule(sequential: bool, confidence: object, at_least: object, tolerance: object) -> Rule:
    level = numbers.real(confidence, "confidence", 0.5, 0.999999, "such as 0.95")
    if at_least is None and tolerance is None:
        return Rule(sequential, level)
    hint = "as a gain in win share: 0.01 is one point"
    gain = 0.0 if at_least is None else numbers.real(at_least, "at_least", -0.999, 0.999, hint)
    if tolerance is None:
        return Rule(sequential, level, gain)
    reach = numbers.real(tolerance, "tolerance", 0.0001, 0.5, hint)
    if abs(gain) + reach >= 1:
        raise InputError("at_least and tolerance together must leave a gain between -1 and 1")
    if not sequential:
        raise InputError(
            "with a tolerance the run decides when to stop, so leave out games, or give max_games"
        )
    return ToleranceRule(sequential, level, gain, reach)


def _most_deals(block: Block, rule: Rule, games: object, max_games: object) -> int:
    if max_games is None and isinstance(rule, ToleranceRule):
        return rule.most_blocks
    if games is None:
        most = DEFAULT_MAX_GAMES if max_games is None else max_games
        return numbers.count(most, "max_games", least=len(block)) // len(block)
    if max_games is not None:
        raise InputError("give games, for a fixed number, or max_games, but not both")
    return block.deals_for(numbers.count(games))


def named_with_pool(
    both: Sequence[BotRef], pool: Sequence[BotLike | BotRef], game: Game
) -> dict[str, BotRef]:
    one, other = both
    if one.name == other.name:
        other = other.renamed(f"{other.name} (second)")
    return with_opponents([one, other], pool, game)


def _check_pool_size(pool: Sequence[BotRef], is_inline: bool) -> None:
    in_python = sum(not one.is_built_in for one in pool)
    if in_python > MAX_PYTHON_OPPONENTS and not is_inline:
        raise InputError(
            f"against takes at most {MAX_PYTHON_OPPONENTS} Python bots, not {in_python}, "
            "unless workers=0 plays them all in this process"
        )


def _tallies(
    executor: TaskExecutor,
    bots: tuple[BotRef, ...],
    completed: CompletedWork,
    block: Block,
    steps: list[range],
) -> Iterator[tuple[Tally, bool]]:
    """All games so far, after each task and at the end of each step, which it says."""
    names = tuple(one.name for one in bots)
    before: Tally | None = None

    def so_far(deals: range) -> Tally:
        tally = completed.tally(names, deals)
        assert tally is not None
        return tally if before is None else before + tally

    for deals in steps:
        transcribe = deals.start < FIRST_CHECK and not all(one.is_built_in for one in bots)
        work = [
            MatchTask(executor.settings, bots, gap, block=block, transcribe=transcribe)
            for gap in completed.missing(names, deals)
        ]
        for task, outcome in executor.play(work):
            completed.add(task, _played(outcome))
            if completed.missing(names, deals):
                yield so_far(deals), False
        before = so_far(deals)
        yield before, True


def _share_against_pool(block: Block, tally: Tally, side: int) -> float:
    shares = (
        totals.shares[seating.players.index(side)]
        for seating, totals in zip(block.seatings, tally.totals.seatings, strict=True)
        if side in seating.players
    )
    return 2 * sum(shares) / (tally.games * _core.WHOLE_WIN)


def _steps(blocks: int, growth: float) -> Iterator[range]:
    """The deals from one check to the next. They depend on neither the workers nor the clock."""
    start, stop = 0, FIRST_CHECK
    while start < blocks:
        yield range(start, min(stop, blocks))
        start, stop = stop, int(stop * growth)


def _parts_of(step: range) -> list[range]:
    """A ratio test loses more by a late look than a confidence sequence does."""
    parts = max(1, min(PARTS_OF_A_STEP, len(step) // LEAST_PART))
    return [
        step[len(step) * part // parts : len(step) * (part + 1) // parts] for part in range(parts)
    ]


def _played(result: Played | BotFailure) -> Played:
    if isinstance(result, BotFailure):
        raise result.error()
    return result


def _check_stops(names: Names, tally: Tally, most: int) -> None:
    for name, side in zip(names, tally.sides, strict=True):
        if side.stops >= most:
            reason = f"{how_stopped(side.causes)} in {side.stops} games"
            raise BotFailure(name, reason, side.forfeits).error()


def _check_forfeits(names: Names, block: Block, tally: Tally, rule: Rule) -> None:
    """Games that are mostly forfeited say nothing of either bot. A few end no run, unless they
    would decide it."""
    counts = [side.causes.total() for side in tally.sides]

    def refusal(place: int, what: str) -> Exception:
        first = tally.sides[place].forfeits[0]
        reason = f"forfeited {what}, so there can be no verdict; first it {first.message}"
        return BotFailure(names[place], reason, traceback=first.traceback).error()

    for place, count in enumerate(counts):
        if count > max(TOLERATED_FORFEITS, tally.games * block.part_of(place) / 2):
            raise refusal(place, f"most of its games ({count:,})")
    if sum(counts) > tally.games / 2 and (
        sum(counts) > TOLERATED_FORFEITS or rule.has_verdict(Balance.of(tally).shares_in(block))
    ):
        most = max(counts)
        others = f", and others {sum(counts) - most:,}" * (sum(counts) > most)
        raise refusal(counts.index(most), f"{most:,} of {tally.games:,} games{others}")
