"""`playout check`"""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

import typer

from playout._base.flags import BOT_HELP, GameArgument, JsonOption, SeedOption
from playout._base.terminal import bots_to_stderr, print_json
from playout._base.text import clock_notes, duration
from playout.cli._options import MemoryLimitOption, TimeBankOption, TimeLimitOption
from playout.cli._printing import say, say_indented, say_wrapped

if TYPE_CHECKING:
    from playout.arena import Check


def check(
    game: GameArgument,
    bot: Annotated[
        str | None,
        typer.Argument(
            metavar="[BOT]", help=f"The bot to check: {BOT_HELP}. With none, the game is checked."
        ),
    ] = None,
    games: Annotated[
        str | None,
        typer.Option(metavar="COUNT", help="Against each opponent; up to 1,000 if left out."),
    ] = None,
    seed: SeedOption = None,
    time_limit: TimeLimitOption = 10.0,
    time_bank: TimeBankOption = None,
    memory_limit: MemoryLimitOption = None,
    json: JsonOption = False,
) -> None:
    """Check a bot before you hand it in, or your own game. Exits with 1 if it has a problem."""
    from playout import arena

    with bots_to_stderr():
        found = arena.check(
            game,
            bot,
            games=games,
            seed=seed,
            time_limit=time_limit,
            time_bank=time_bank,
            memory_limit=memory_limit,
        )
    if json:
        print_json(found.to_dict())
    elif bot is None:
        _print_for_game(found)
    else:
        _print(found)
    raise typer.Exit(1 if found.problems else 0)


def _print_for_game(found: Check) -> None:
    say(f"{found.game}: {found.games:,} games, seed {found.seed}")
    for problem in found.problems:
        say()
        say_wrapped(f"Problem: {problem}")
    if not found.problems:
        say("No problems: its games end and repeat, and keep their secrets.")


def _print(found: Check) -> None:
    pace = "" if found.seconds_per_move is None else f", {duration(found.seconds_per_move)} a move"
    say(f"{found.bot}: {found.game}, {found.games:,} games, seed {found.seed}{pace}")
    for problem in found.problems:
        line, _, traceback = problem.partition("\n")
        say()
        say_wrapped(f"Problem: it {line}")
        say_indented(traceback)
    if found.by_clock and not found.problems:
        say("No problems: it loads, and plays legally within the limits.")
    elif not found.problems:
        say("No problems: it loads, plays legally within the limits, and repeats itself.")
    for note in clock_notes(found.by_clock):
        say_wrapped(note)
        if str(found.bot).startswith("program:"):
            say_wrapped(
                "That is a guess, since it takes time and does not repeat itself. If it does not "
                "go by `seconds`, look for a generator that it does not seed with `seed`."
            )
