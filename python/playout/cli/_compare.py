"""`playout compare`"""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

import typer

from playout._base.flags import BOT_HELP, GameArgument, JsonOption, SeedOption
from playout._base.terminal import print_json, print_table, progress_bar
from playout._base.text import clock_notes
from playout._execution.settings import DEFAULT_MAX_CRASHES
from playout._model.intervals import CONFIDENCE
from playout.cli._options import (
    AgainstOption,
    MemoryLimitOption,
    SchedulerOption,
    TimeBankOption,
    TimeLimitOption,
    WorkersOption,
)
from playout.cli._placement import placement
from playout.cli._printing import (
    print_first_forfeits,
    print_problems,
    say,
    say_wrapped,
    without_told_warnings,
)

if TYPE_CHECKING:
    from playout.arena import Comparison

STATUS = {True: 0, False: 1, None: 3}  # by `passed`; 2 is for a mistake


def compare(
    game: GameArgument,
    first: Annotated[str, typer.Argument(metavar="FIRST", help=f"The bot to judge: {BOT_HELP}.")],
    second: Annotated[str, typer.Argument(metavar="SECOND", help="The bot to judge it by.")],
    against: AgainstOption = None,
    at_least: Annotated[
        float | None,
        typer.Option(
            metavar="GAIN",
            help="The gain in win share to show; 0.01 is one point. "
            "Exits with 0 for passed, 1 for failed and 3 for undecided.",
        ),
    ] = None,
    tolerance: Annotated[
        float | None,
        typer.Option(
            metavar="GAIN",
            help="Either verdict will do for a gain this near to --at-least; it saves games.",
        ),
    ] = None,
    confidence: Annotated[
        float, typer.Option(help="Of the intervals and the verdict.")
    ] = CONFIDENCE,
    games: Annotated[
        str | None, typer.Option(metavar="COUNT", help="Play this many, and do not stop early.")
    ] = None,
    max_games: Annotated[
        str | None,
        typer.Option(metavar="COUNT", help="When to give up; 100k, or never with --tolerance."),
    ] = None,
    seed: SeedOption = None,
    out: Annotated[
        str | None, typer.Option(metavar="FOLDER", help="Keep the run here, and resume from it.")
    ] = None,
    workers: WorkersOption = None,
    time_limit: TimeLimitOption = None,
    time_bank: TimeBankOption = None,
    memory_limit: MemoryLimitOption = None,
    max_crashes: Annotated[
        int, typer.Option(help="Hangs and crashes that end the run.")
    ] = DEFAULT_MAX_CRASHES,
    scheduler: SchedulerOption = None,
    json: JsonOption = False,
) -> None:
    """Play two bots against each other, or a pool, until it is clear which is better."""
    from playout import arena

    with (
        progress_bar("comparing", None) as report,
        placement(scheduler, workers) as where,
        without_told_warnings(),
    ):
        found = arena.compare(
            game,
            first,
            second,
            against=against or None,
            at_least=at_least,
            tolerance=tolerance,
            confidence=confidence,
            games=games,
            max_games=max_games,
            seed=seed,
            out=out,
            time_limit=time_limit,
            time_bank=time_bank,
            memory_limit=memory_limit,
            max_crashes=max_crashes,
            progress=report,
            **where,
        )
    if json:
        print_json(found.to_dict())
    else:
        _print(found)
    if found.at_least is not None:
        raise typer.Exit(STATUS[found.passed])


def _print(found: Comparison) -> None:
    from playout.arena import _wording

    say(_wording.comparison_title(found))
    say()
    print_table(*_wording.comparison_table(found))
    say()
    for line in _wording.filler_notes(found.filler):
        say_wrapped(line)
    for line in _wording.pool_results(found):
        say(line)
    say(f"draws {found.draw_rate * 100:.2f} %")
    counts = dict(zip(found.bots, found.forfeit_counts, strict=True))
    for bot in dict.fromkeys(one.bot for one in found.forfeits):
        say(
            f"{bot} forfeited {counts[bot]:,} games:"
            if bot in counts
            else f"{bot} of the pool forfeited:"
        )
        print_first_forfeits(bot, found.forfeits)
    verdict = _wording.comparison_verdict(found)
    if (found.winner if found.at_least is None else found.passed) is None and found.draw_rate < 1:
        advice = "Raise --max-games" if found.sequential else "Leave out --games"
        verdict += f" {advice} to let it look for a finer difference."
    say(verdict)
    for note in *_wording.margin_notes(found), *clock_notes(found.by_clock):
        say_wrapped(note)
    for bot, problems in zip(found.bots, found.problems, strict=True):
        print_problems(bot, problems)
