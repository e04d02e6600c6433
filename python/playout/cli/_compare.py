"""`playout compare`"""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Annotated

import typer

from playout._base.flags import BOT_HELP, GameArgument, JsonOption, SeedOption
from playout._base.terminal import print_json, print_table, progress_bar
from playout._base.text import with_interval
from playout.cli._arena import (
    MemoryLimitOption,
    SchedulerOption,
    TimeLimitOption,
    WorkersOption,
    placement,
    print_first_forfeits,
    print_problems,
    say,
    without_told_warnings,
)

if TYPE_CHECKING:
    from playout.arena import Comparison


def compare(
    game: GameArgument,
    first: Annotated[str, typer.Argument(metavar="FIRST", help=f"The bot to judge: {BOT_HELP}.")],
    second: Annotated[str, typer.Argument(metavar="SECOND", help="The bot to judge it by.")],
    games: Annotated[
        str | None, typer.Option(metavar="COUNT", help="Play this many, and do not stop early.")
    ] = None,
    max_games: Annotated[
        str | None, typer.Option(metavar="COUNT", help="When to give up; 100k if left out.")
    ] = None,
    seed: SeedOption = None,
    workers: WorkersOption = None,
    time_limit: TimeLimitOption = None,
    memory_limit: MemoryLimitOption = None,
    max_crashes: Annotated[int, typer.Option(help="Hangs and crashes that end the run.")] = 20,
    scheduler: SchedulerOption = None,
    json: JsonOption = False,
) -> None:
    """Play two bots against each other until it is clear which is better."""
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
            games=games,
            max_games=max_games,
            seed=seed,
            time_limit=time_limit,
            memory_limit=memory_limit,
            max_crashes=max_crashes,
            progress=report,
            **where,
        )
    if json:
        print_json(found.to_dict())
    else:
        _print(found)


def _print(found: Comparison) -> None:
    first, second = found.bots
    say(f"{first} against {second}: {found.game}, {found.games:,} games, seed {found.seed}")
    say()
    rows = [("win share", *with_interval(found.win_share, found.interval, percent=True))]
    if not math.isnan(found.margin):
        rows.append(("margin in points", *with_interval(found.margin, found.margin_interval)))
    print_table([first, "mean", "95 % interval"], rows)
    say()
    say(f"draws {found.draw_rate * 100:.2f} %")
    for bot, count in zip(found.bots, found.forfeit_counts, strict=True):
        if count:
            say(f"{bot} forfeited {count:,} games:")
            print_first_forfeits(bot, found.forfeits)
    if found.winner is None:
        advice = "Raise --max-games" if found.sequential else "Leave out --games"
        say(f"Neither is clearly better. {advice} to let it look for a finer difference.")
    else:
        say(f"{first if found.winner == 'first' else second} is better.")
    for bot, problems in zip(found.bots, found.problems, strict=True):
        print_problems(bot, problems)
