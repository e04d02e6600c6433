"""`playout advise`"""

from typing import Annotated

import typer

from playout._base import numbers
from playout._base.flags import GameArgument, JsonOption, SeedOption
from playout._base.terminal import bots_to_stderr, print_json, print_table
from playout._base.text import printable
from playout._model.advice import Advice, notes_on_the_rest, table_of
from playout._run.advise import advise as advise_on
from playout.cli._positions import StepOption, read_position
from playout.cli._records import show, tinted


def advise(
    game: GameArgument,
    position: Annotated[
        str,
        typer.Argument(
            metavar="POSITION", help="A file: a position in TOML or JSON, or a game's record."
        ),
    ],
    bot: Annotated[
        str | None,
        typer.Argument(metavar="BOT", help="A built-in bot; the game's strongest if left out."),
    ] = None,
    step: StepOption = None,
    seat: Annotated[int | None, typer.Option(help="The seat to act, if there are several.")] = None,
    top: Annotated[int, typer.Option(help="How many moves to show; JSON has all.")] = 10,
    seed: SeedOption = None,
    json: JsonOption = False,
) -> None:
    """Rank the moves in one position."""
    top = numbers.whole(top, "--top", 1, 10**6)
    found = read_position(game, position, step)
    if seat is None:
        seat = found.state.to_act[0]
    view = found.state.view(numbers.whole(seat, "--seat", 0, found.state.game.players - 1))
    with bots_to_stderr():
        advice = advise_on(view, bot, seed=seed)
    if json:
        print_json(advice.to_dict())
        return
    show(tinted(view.game, f"{view}\n"))
    print(f"{printable(advice.bot)} for seat {seat}, seed {advice.seed}\n")
    print_advice(advice, top)
    if found.next_move and found.next_move[0] == seat:
        print(f"\nThe record has {view.game.action_name(found.next_move[1])!r}.")


def print_advice(advice: Advice, top: int) -> None:
    headers, rows = table_of(advice, top)
    print_table(headers, rows)
    for note in notes_on_the_rest(advice, top, rows):
        print(note)
