"""The arguments and flags that several commands take. `_base/flags.py` has those that a game's own
commands take too."""

from typing import Annotated

import typer

from playout._base.flags import BOT_HELP

BotsArgument = Annotated[
    list[str] | None,
    typer.Argument(metavar="BOT", help=f"One for each seat, or one for all: {BOT_HELP}."),
]
GamesOption = Annotated[str, typer.Option(metavar="COUNT", help="Such as 1000000, 1e6 or 1M.")]
ProcessesOption = Annotated[
    int | None, typer.Option(help="Play in this many processes, which speeds up Python bots.")
]
AgainstOption = Annotated[
    list[str] | None,
    typer.Option(metavar="BOT", help="An opponent for the other seats; repeat it for a pool."),
]
WorkersOption = Annotated[
    int | None, typer.Option(help="All cores if left out; 0 plays in this process, for debugging.")
]
TimeLimitOption = Annotated[
    float | None, typer.Option(metavar="SECONDS", help="For each move, of every bot.")
]
TimeBankOption = Annotated[
    float | None,
    typer.Option(
        metavar="SECONDS", help="For each seat and game: a reserve for moves that overrun."
    ),
]
MemoryLimitOption = Annotated[
    str | None, typer.Option(metavar="SIZE", help="For a Python bot's process, such as 500MB.")
]
SchedulerOption = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Play on the workers of this Dask scheduler.")
]
FromModelOption = Annotated[
    str | None,
    typer.Option(metavar="FILE", help="Go on from this model; a game's name is its own."),
]
