"""`playout tournament`"""

from __future__ import annotations

import contextlib
import string
from typing import TYPE_CHECKING, Annotated, Any

import typer

from playout._base.flags import JsonOption, SeedOption
from playout._base.paths import out_path, path_of
from playout._base.terminal import print_json, print_table, progress_bar
from playout._base.text import duration, rating_with_interval, with_interval
from playout.cli._options import (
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
    say_indented,
    say_wrapped,
    without_told_warnings,
)

if TYPE_CHECKING:
    from playout.arena import Standing, Tournament

MAX_MATRIX_BOTS = 10  # more do not fit a terminal


def tournament(
    file: Annotated[
        str, typer.Argument(metavar="FILE", help="TOML with `game` and `bots`; flags overrule it.")
    ],
    games: Annotated[
        str | None, typer.Option(metavar="COUNT", help="For each two bots, such as 10k.")
    ] = None,
    tables: Annotated[
        str | None,
        typer.Option(
            metavar="KIND",
            help="pairs, or mixed for a different bot in each seat. "
            "If left out, as the folder has them, or else mixed if there are enough bots.",
        ),
    ] = None,
    anchor: Annotated[
        str | None, typer.Option(metavar="BOT", help="The name of the bot whose rating is 0.")
    ] = None,
    gauntlet: Annotated[
        str | None, typer.Option(metavar="BOT", help="Play only the pairings of this bot.")
    ] = None,
    seed: SeedOption = None,
    out: Annotated[
        str | None, typer.Option(metavar="FOLDER", help="Keep the run here, and resume from it.")
    ] = None,
    replace: Annotated[
        list[str] | None, typer.Option(metavar="BOT", help="Play this bot's games anew.")
    ] = None,
    replace_changed: Annotated[
        bool, typer.Option("--replace-changed", help="Do so for each bot that has changed.")
    ] = False,
    per_game: Annotated[
        bool, typer.Option("--per-game", help="Write a row for each game to games.parquet.")
    ] = False,
    workers: WorkersOption = None,
    time_limit: TimeLimitOption = None,
    time_bank: TimeBankOption = None,
    memory_limit: MemoryLimitOption = None,
    scheduler: SchedulerOption = None,
    json: JsonOption = False,
) -> None:
    """Play every bot against every other, and rate them."""
    from playout import arena
    from playout.arena._file import read_tournament

    flags: dict[str, Any] = {
        "games": games,
        "tables": tables,
        "seed": seed,
        "out": None if out is None else out_path(out),
        "replace": replace,
        "per_game": per_game or None,
        "workers": workers,
        "time_limit": time_limit,
        "time_bank": time_bank,
        "anchor": anchor,
        "gauntlet": gauntlet,
        "memory_limit": memory_limit,
        "replace_changed": replace_changed,
    }
    arguments = read_tournament(file) | {k: v for k, v in flags.items() if v is not None}
    home = path_of(file).parent
    with (
        progress_bar("playing", None) as report,
        placement(scheduler, arguments.pop("workers", None)) as where,
        contextlib.chdir(home),
        without_told_warnings(),
    ):
        results = arena.tournament(**arguments, **where, progress=report)
    if json:
        print_json(results.to_dict())
        return
    _print_standings(results)
    _print_failures(results)
    if "out" in arguments:
        say()
        if results.set_aside.keys() & {one.bot for one in results.forfeits}:
            say("A bot that was set aside for its games stays so until you pass --replace BOT.")
        say(f"The results are in {out or home / path_of(arguments['out'])}")


def _print_standings(results: Tournament) -> None:
    say(f"{results.game}, {results._size}, seed {results.seed}")
    if len(results.standings) < 2:
        say("Too few bots are left, so there are no standings.")
        return
    say()
    headers = ["#", "bot", "rating", "95 % interval", "win share", "mean score", "a move"]
    print_table(headers, [_row(standing) for standing in results.standings], left=2)
    say()
    if len(bots := results.bots) <= MAX_MATRIX_BOTS:
        shares = results.head_to_head
        rows = [
            (
                string.ascii_lowercase[at],
                a,
                *(f"{shares[a][b] * 100:.1f}" if b in shares[a] else "" for b in bots),
            )
            for at, a in enumerate(bots)
        ]
        title = "finished (%) ahead of" if results.tables == "mixed" else "win share (%) against"
        print_table(["", title, *(row[0] for row in rows)], rows, left=2)
        say()
    for line in results._notes:
        say_wrapped(line)
    seats = ", ".join(f"{share * 100:.1f} %" for share in results.seat_win_share)
    say(f"win share by seat: {seats}")
    for cycle in results.cycles:
        say(f"a cycle, which ratings cannot show: {' beats '.join([*cycle, cycle[0]])}")


def _row(standing: Standing) -> tuple[str, ...]:
    return (
        str(standing.rank),
        standing.bot + " (!)" * bool(standing.problems),
        *rating_with_interval(standing.rating, standing.rating_interval),
        with_interval(standing.win_share, standing.win_share_interval, percent=True)[0],
        "" if standing.mean_score is None else f"{standing.mean_score:.2f}",
        duration(standing.seconds_per_move),
    )


def _print_failures(results: Tournament) -> None:
    for standing in results.standings:
        if standing.problems:
            say()
            print_problems(standing.bot, standing.problems)
        if standing.forfeits:
            say()
            say(f"{standing.bot} forfeited {standing.forfeits:,} of {standing.games:,} games")
            print_first_forfeits(standing.bot, results.forfeits)
    for bot, why in results.set_aside.items():
        reason, _, traceback = why.partition("\n")
        say()
        say(f"{bot} was set aside: {reason}")
        say_indented(traceback)
        print_first_forfeits(bot, results.forfeits)
