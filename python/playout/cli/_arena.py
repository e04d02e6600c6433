"""What the commands that play on workers have in common."""

from __future__ import annotations

import contextlib
import logging
import re
import sys
import warnings
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError
from typing import TYPE_CHECKING, Annotated, Any

import typer

from playout._base.terminal import bots_to_stderr, console, plain
from playout.errors import InputError

if TYPE_CHECKING:
    from playout.arena import Forfeit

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

CONNECT_SECONDS = 5


@contextlib.contextmanager
def placement(scheduler: str | None, workers: int | None) -> Iterator[dict[str, Any]]:
    """Gives the arguments that say where to play. Meanwhile, what a bot prints goes to stderr."""
    with contextlib.ExitStack() as stack:
        stack.enter_context(bots_to_stderr())
        if scheduler is None:
            yield {"workers": workers}
            return
        client = stack.enter_context(_connect(scheduler))
        threads = sum(client.nthreads().values())
        if not threads:
            print(f"playout: waiting for a worker to join {scheduler}", file=sys.stderr)
        from distributed import KilledWorker

        try:
            yield {
                "executor": client.get_executor(pure=False),
                "workers": workers or threads or None,
            }
        except (CancelledError, KilledWorker) as error:
            raise ConnectionError(
                f"the cluster at {scheduler} gave up a task ({type(error).__name__}); "
                "a run with `out` resumes when you run it again"
            ) from None


def _connect(address: str) -> Any:
    try:
        from distributed import Client
        from distributed.comm import resolve_address
    except ImportError:
        raise ImportError(
            '--scheduler needs Dask: run `pip install ".[dask]"` in playout\'s folder'
        ) from None
    for name in ("distributed.client", "asyncio"):  # they print tracebacks for a lost scheduler
        logging.getLogger(name).setLevel(logging.CRITICAL + 1)
    try:
        resolve_address(address)  # a client with a bad address takes long to give up
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        raise InputError(f"cannot reach a Dask scheduler at {address!r}: {error}") from None


def say(text: str = "") -> None:
    """Prints a line that holds users' text."""
    console().print(plain(text), soft_wrap=True)


def say_wrapped(text: str) -> None:
    """Breaks it between words on a terminal; a file or a pipe gets one line."""
    console().print(plain(text), soft_wrap=not console().is_terminal)


def say_indented(text: str) -> None:
    for line in text.splitlines():
        say(f"    {line}")


def print_problems(bot: str, problems: Sequence[str]) -> None:
    for problem in problems:
        say_wrapped(f"Warning: {bot} {problem}.")


@contextlib.contextmanager
def without_told_warnings() -> Iterator[None]:
    """For those that a command's output has itself."""
    from playout.arena._problems import ALL_PROBLEMS

    told = ["was set aside", "forfeited", *map(re.escape, ALL_PROBLEMS)]
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", f"(?s)bot .* ({'|'.join(told)})")
        yield


def print_first_forfeits(bot: str, forfeits: Sequence[Forfeit]) -> None:
    """One of each cause."""
    firsts: dict[str, Forfeit] = {}
    for one in forfeits:
        if one.bot == bot:
            firsts.setdefault(one.cause, one)
    for first in firsts.values():
        seats = ", ".join(first.bots)
        say(f"  at index {first.index}, rotation {first.rotation} ({seats}) it {first.message}")
        say_indented(first.traceback)
