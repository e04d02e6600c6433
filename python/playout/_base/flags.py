"""The arguments and flags that commands have in common."""

from typing import Annotated

import typer

from playout._base import streams


def _reserve_stdout(is_json: bool) -> bool:
    if is_json:
        streams.reserve_stdout()
    return is_json


GameArgument = Annotated[
    str,
    typer.Argument(metavar="GAME", help="A game, such as gops:ties=discard or pig.py:Pig."),
]
SeedOption = Annotated[int | None, typer.Option(help="Drawn and reported if left out.")]
ThreadsOption = Annotated[int | None, typer.Option(help="All cores if left out.")]
JsonOption = Annotated[
    bool, typer.Option("--json", help="Print JSON, for programs.", callback=_reserve_stdout)
]
BOT_HELP = (
    "a built-in bot such as mcts:iterations=500, file.py:name, module:name or program:command=./bot"
)
