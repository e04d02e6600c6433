"""How commands print: tables, JSON and progress bars."""

import json
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext, redirect_stdout

from rich import box, progress
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from playout._base import streams
from playout._base.text import printable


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
    print(json.dumps(data, allow_nan=False), file=streams.results(), flush=True)


def print_note(text: str) -> None:
    """A line on stderr, which stays above a progress bar."""
    print(printable(text), file=sys.stderr, flush=True)


def plain_lines(text: str) -> str:
    """As `plain`, for text of several lines, such as a bot's traceback."""
    return "\n".join(map(printable, text.expandtabs().split("\n")))


@contextmanager
def bots_to_stderr() -> Iterator[None]:
    """Keeps what bots write out of the results, also from C or from a process that they start."""
    sys.stdout.flush()
    kept = os.dup(streams.STDOUT)
    try:
        os.dup2(streams.STDERR, streams.STDOUT)
        with redirect_stdout(sys.stderr):
            yield
    finally:
        streams.flush_descriptor()
        os.dup2(kept, streams.STDOUT)
        os.close(kept)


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
    # Some versions of Rich end even a disabled bar with a new line.
    with bots_to_stderr(), bar if screen.is_terminal else nullcontext():
        task = bar.add_task(label, total=total)
        yield lambda done, total=None: bar.update(task, completed=done, total=total)
