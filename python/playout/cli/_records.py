"""How `replay` and `play` show a game in the terminal, and keep it."""

import functools
import os
from collections.abc import Sequence
from typing import Annotated

import typer
from rich.text import Text

from playout import _games
from playout._base.paths import path_of
from playout._base.terminal import console, print_table
from playout._base.text import printable
from playout._model.game import Game
from playout._model.record import Record, outcome_of
from playout.errors import InputError

SaveOption = Annotated[
    str | None, typer.Option(metavar="FILE", help="Save the game's record, as JSON.")
]
HtmlOption = Annotated[
    str | None, typer.Option(metavar="FILE", help="Write a page that steps through the game.")
]


def tinted(game: Game, text: str) -> Text:
    """The game's own text, in colour where the game has colours."""
    styled = Text(text)
    _games.add_colours(game, styled)
    return styled


def show(text: Text | str = "", style: str | None = None) -> None:
    """Long lines are left to the terminal, since wrapping at words would tear a drawing apart."""
    console().print(text, style=style, soft_wrap=True)


def seat_named(bots: Sequence[str], seat: int) -> str:
    return f"seat {seat} ({printable(bots[seat])})"


def print_result(record: Record) -> None:
    rows = [
        (str(seat), bot, str(record.scores[seat]), str(record.ranks[seat]))
        for seat, bot in enumerate(record.bots)
    ]
    print_table(["seat", "player", "score", "rank"], rows, left=2)
    print(f"\nAfter {len(record.moves):,} moves: {outcome_of(record)}.")


def check_outputs(save: str | None, html: str | None) -> None:
    """Finds a bad path before the game is played, and not after it."""
    paths = [path_of(one) for one in (save, html) if one is not None]
    for path in paths:
        if path.is_dir():
            raise InputError(f"cannot write {path}: it is a folder")
        if not path.parent.is_dir():
            raise InputError(f"cannot write {path}: there is no folder {path.parent}")
        if not os.access(path if path.exists() else path.parent, os.W_OK):
            raise InputError(f"cannot write {path}: permission denied")
    if len({path.resolve() for path in paths}) < len(paths):
        raise InputError("--save and --html name the same file")


def write_outputs(
    record: Record, save: str | None, html: str | None, judge: str | None = None
) -> None:
    save_html = functools.partial(record.save_html, judge=judge)
    for path, write in ((save, record.save), (html, save_html)):
        if path is not None:
            write(path)
            typer.echo(f"Wrote {printable(path)}", err=True)
