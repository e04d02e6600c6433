"""Arguments and output that the commands have in common."""

import json
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, redirect_stdout
from typing import Annotated

import typer
from rich import box, progress
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from .._text import printable
from .._text import with_interval as with_interval

GameArgument = Annotated[
    str, typer.Argument(metavar="GAME", help="A game with any options, such as gops:ties=discard.")
]
SeedOption = Annotated[int | None, typer.Option(help="Drawn and reported if left out.")]
ThreadsOption = Annotated[int | None, typer.Option(help="All cores if left out.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON, for programs.")]
BOT_HELP = "a built-in bot such as mcts:iterations=500, or file.py:name, or module:name"


def console() -> Console:
    """Markup is off, so that users' text stays text. A pipe gets lines of any length."""
    screen = Console(markup=False, emoji=False, highlight=False, soft_wrap=False)
    if not screen.is_terminal:
        screen.width = 200
    return screen


def plain(text: str) -> Text:
    """Users' text, with control characters spelt out so that they cannot drive the terminal."""
    return Text(printable(text))


def print_table(headers: Sequence[str], rows: Sequence[Sequence[str]], left: int = 1) -> None:
    """The first `left` columns hold words, and the rest numbers."""
    columns = [
        Column(plain(header), justify="left" if index < left else "right", overflow="fold")
        for index, header in enumerate(headers)
    ]
    table = Table(*columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for row in rows:
        table.add_row(*map(plain, row))
    console().print(table)


def print_json(data: object) -> None:
    print(json.dumps(data, allow_nan=False))


def bots_to_stderr() -> AbstractContextManager[object]:
    """Keeps what bots print out of the results."""
    return redirect_stdout(sys.stderr)


@contextmanager
def progress_bar(label: str, total: int | None) -> Iterator[Callable[..., None]]:
    """Gives `report(done, total=None)`. The bar is drawn on stderr, and only on a terminal."""
    screen = Console(stderr=True)
    columns = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeRemainingColumn(),
    )
    bar = progress.Progress(
        *columns, console=screen, transient=True, disable=not screen.is_terminal
    )
    with bots_to_stderr(), bar:
        task = bar.add_task(label, total=total)
        yield lambda done, total=None: bar.update(task, completed=done, total=total)
