"""How `replay` and `play` show a game in the terminal, and keep it."""

import functools
from collections.abc import Sequence
from typing import Annotated

import typer
from rich.text import Text

from playout import _games
from playout._base.terminal import console, plain_lines, print_table
from playout._base.text import printable
from playout._model.game import Game
from playout._model.record import Record, outcome_of
from playout.cli._file_kinds import GAME, PAGE
from playout.cli._outputs import Outputs

SaveOption = Annotated[
    str | None, typer.Option(metavar="FILE", help="Save the game's record, as JSON.")
]
GameOption = Annotated[
    str | None,
    typer.Option("--game", metavar="GAME", help="The game, if it is your own, such as pig.py:Pig."),
]
HtmlOption = Annotated[
    str | None, typer.Option(metavar="FILE", help="Write a page that steps through the game.")
]


def tinted(game: Game, text: str) -> Text:
    """The game's own text, in colour where the game has colours."""
    styled = Text(plain_lines(text))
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


class RecordFiles:
    """What --save and --html ask for."""

    def __init__(self, outputs: Outputs, save: str | None, html: str | None) -> None:
        self._outputs = outputs
        self.saved = outputs.claim_if_given("--save", save, GAME)
        self.page = outputs.claim_if_given("--html", html, PAGE)

    def write(self, record: Record, judge: str | None = None) -> None:
        """The page comes first, since its judge may yet read the other file."""
        self._outputs.write_if_claimed(self.page, functools.partial(record.save_html, judge=judge))
        self._outputs.write_if_claimed(self.saved, record.save)
