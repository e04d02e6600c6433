"""One bot against another, until it is clear which is better."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from dataclasses import replace

from playout._base import numbers
from playout._base.errors import BotError, InputError, check_progress
from playout._bots.entrants import Entrant
from playout._bots.resolve import BotLike
from playout._model.game import GameLike, load
from playout._run.conduct import findings_after_play
from playout._run.likeness import check_likeness
from playout._run.scripts import ScriptSample
from playout._run.seatings import block_size, blocks_for
from playout._run.tally import Tally, how_stopped
from playout._run.workers.jobs import BotFailure, JobResult, Played
from playout._run.workers.runner import Runner
from playout._run.workers.settings import DEFAULT_MAX_CRASHES, settings_of
from playout.arena._comparison import Balance, Comparison
from playout.arena._problems import problems_of, warn_of
from playout.arena._statistics import Shares

DEFAULT_MAX_GAMES = 100_000
FIRST_CHECK = 32  # blocks; with fewer, not even winning them all is proof


def compare(
    game: GameLike,
    first: BotLike,
    second: BotLike,
    *,
    games: int | float | str | None = None,
    max_games: int | float | str | None = None,
    seed: int | None = None,
    workers: int | None = None,
    executor: Executor | None = None,
    time_limit: float | None = None,
    load_limit: float | None = None,
    memory_limit: int | str | None = None,
    max_crashes: int = DEFAULT_MAX_CRASHES,
    progress: Callable[[int, int], object] | None = None,
) -> Comparison:
    """Plays each deal with the bots in each other's seats, and says which is better.

    It stops as soon as that is clear, or at `max_games` (100,000). `games` plays a fixed number
    instead, rounded up to whole blocks. A bot that fails forfeits that game, with a warning at the
    end. The other arguments are those of `tournament`.
    """
    game = load(game)
    check_progress(progress)
    block = block_size(game)
    if games is None:
        most = DEFAULT_MAX_GAMES if max_games is None else max_games
        blocks = numbers.count(most, "max_games", least=block) // block
    elif max_games is None:
        blocks = blocks_for(numbers.count(games), game)
    else:
        raise InputError("give games, for a fixed number, or max_games, but not both")
    settings = settings_of(game, seed, time_limit, load_limit, max_crashes, memory_limit)
    one, other = Entrant.of(first, game), Entrant.of(second, game)
    if one.name == other.name:
        other = replace(other, name=f"{other.name} (second)")
    pair = one.name, other.name
    is_safe = one.is_built_in and other.is_built_in
    tally: Tally | None = None
    scripts = ScriptSample()
    with Runner(settings, {one.name: one, other.name: other}, workers, executor) as runner:
        check_likeness(runner)
        for deals in _steps(blocks, 1.5 if games is None else blocks if is_safe else 8):
            for job, result in runner.play(
                {pair: [deals]}, transcribe=not (is_safe or deals.start)
            ):
                played = _played(result)
                scripts.add(pair, job.deals, played.moves)
                tally = played.tally if tally is None else tally + played.tally
                _check_stops(pair, tally, settings.max_crashes)
                if progress is not None:
                    progress(tally.games, blocks * block)
            assert tally is not None
            shares = Shares.of(tally.totals.block_shares, block)
            if games is None and shares.rules_out(abs(shares.mean - 0.5)):
                break
        assert tally is not None
        seconds = {
            entrant.name: side.seconds
            for entrant, side in zip((one, other), tally.sides, strict=True)
            if not entrant.is_built_in
        }
        problems = problems_of(game, findings_after_play(runner, scripts, seconds), {pair: tally})
    for name, side in zip(pair, tally.sides, strict=True):
        warn_of(name, problems.get(name, ()))
        if side.forfeits:
            message = f"bot {name!r} forfeited {side.causes.total():,} of {tally.games:,} games"
            warnings.warn(f"{message}; first it {side.forfeits[0].message}", stacklevel=2)
    return Balance.of(tally).comparison(
        game,
        sequential=games is None,
        bots=pair,
        bot_versions=(one.version, other.version),
        seed=settings.seed,
        forfeits=tally.sides[0].forfeits + tally.sides[1].forfeits,
        problems=tuple(problems.get(name, ()) for name in pair),
    )


def _steps(blocks: int, growth: float) -> Iterator[range]:
    """The deals from one check to the next. They depend on neither the workers nor the clock."""
    start, stop = 0, FIRST_CHECK
    while start < blocks:
        yield range(start, min(stop, blocks))
        start, stop = stop, int(stop * growth)


def _played(result: JobResult) -> Played:
    if isinstance(result, BotFailure):
        raise _error(result)
    assert isinstance(result, Played)
    return result


def _check_stops(pair: tuple[str, str], tally: Tally, most: int) -> None:
    for name, side in zip(pair, tally.sides, strict=True):
        if side.stops >= most:
            reason = f"{how_stopped(side.causes)} in {side.stops} games"
            raise _error(BotFailure(name, reason, side.forfeits))


def _error(failure: BotFailure) -> Exception:
    if failure.is_mistake:
        return InputError(failure.reason)
    message, trace = f"bot {failure.bot!r}: {failure.reason}", failure.traceback
    if failure.forfeits:
        message += f"; first it {failure.forfeits[0].message}; max_crashes lets it go on for longer"
        trace = failure.forfeits[0].traceback
    error = BotError(message, bot=failure.bot)
    if trace:
        error.add_note(trace.rstrip())  # its cause was raised in another process
    return error
