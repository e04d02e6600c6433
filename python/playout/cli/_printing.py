"""Prints lines that hold users' text, and what was wrong with their bots."""

from __future__ import annotations

import contextlib
import re
import warnings
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from playout._base.terminal import console, plain

if TYPE_CHECKING:
    from playout.arena import Forfeit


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
