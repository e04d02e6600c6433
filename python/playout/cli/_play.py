"""`playout play`"""

import contextlib
import io
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

import typer
from rich.text import Text

from playout._base import numbers
from playout._base._core import Rng, View
from playout._base.errors import BotError, InputError
from playout._base.flags import BOT_HELP, GameArgument, SeedOption
from playout._bots.players import Player
from playout._bots.resolve import player_for
from playout._games import moves_are_public, routes_for
from playout._model.game import Game, load
from playout._model.state import State
from playout._run.replay import play_one
from playout.cli._play_menu import Menu, QuitError
from playout.cli._records import (
    HtmlOption,
    SaveOption,
    check_outputs,
    print_result,
    seat_named,
    show,
    tinted,
    write_outputs,
)


class Commentary:
    """Notes what each seat did, as soon and as far as the person's seat may know it."""

    def __init__(self, names: Sequence[str], seat: int) -> None:
        self._names = names
        self._seat = seat
        self._start: State | None = None  # before the moves that are pending
        self._pending: list[tuple[int, int]] = []
        self._news: list[Text] = []

    def take_news(self) -> list[Text]:
        news, self._news = self._news, []
        return news

    def before_move(self, state: State, seat: int, action: int) -> None:
        start = self._start = self._start or state.copy()
        self._pending.append((seat, action))
        if len(state.to_act) > 1:
            return
        for place, (mover, move) in enumerate(self._pending):
            is_seen = mover == self._seat or self._is_seen(start, place)
            name = state.game.action_name(move) if is_seen else "a move that you cannot see"
            self._news.append(
                Text(f"{seat_named(self._names, mover)}: ") + tinted(state.game, name)
            )
        self._start, self._pending = None, []

    def _is_seen(self, start: State, place: int) -> bool:
        """In a game that may have secret moves: would any other move have looked different?"""
        if moves_are_public(start.game):
            return True
        mover, move = self._pending[place]

        def view_after(action: int) -> View | None:
            state = start.copy()
            for seat, one in (*self._pending[:place], (mover, action), *self._pending[place + 1 :]):
                if one not in state.legal(seat):
                    return None
                state.apply(seat, one)
            return state.view(self._seat)

        seen = view_after(move)
        return all(view_after(other) != seen for other in start.legal(mover) if other != move)


@dataclass(eq=False)
class Person(Player):
    commentary: Commentary

    def look(self, view: View) -> None:
        # The moves come last, since a tall position would push them off the screen.
        show("\n" + "-" * 60, "dim")
        show(tinted(view.game, f"{view}\n"))
        if news := self.commentary.take_news():
            show(Text("\n").join([*news, Text()]))

    def move(self, view: View, legal: Sequence[int], rng: Rng, deal: int = 0) -> int:
        self.look(view)
        if len(legal) == 1:
            print("You have only one move.")
            return legal[0]
        return Menu(view.game, routes_for(view), str(view)).ask()


def play(
    game: GameArgument,
    bots: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[BOT]...", help=f"One for each other seat, or one for all: {BOT_HELP}."
        ),
    ] = None,
    seat: Annotated[int, typer.Option(help="Your seat, from 0.")] = 0,
    seed: SeedOption = None,
    save: SaveOption = None,
    html: HtmlOption = None,
) -> None:
    """Play a game against bots, seeing only what your seat may know."""
    rules = load(game)
    seat = numbers.whole(seat, "--seat", 0, rules.players - 1)
    seed = numbers.seed_or_new(seed)
    seated = _opponents(rules, bots or ["greedy" if "greedy" in rules.bots else "random"])
    check_outputs(save, html)
    names = [player.name for player in seated]
    names.insert(seat, "you")
    person = Person("you", Commentary(names, seat))
    seated.insert(seat, person)
    print(f"{rules}: {', '.join(seat_named(names, one) for one in range(rules.players))}")
    print("Type help for help, or quit to leave.")
    _prepare_keyboard()
    try:
        record = play_one(rules, seated, seed, 0, 0, person.commentary.before_move)
    except (QuitError, EOFError, KeyboardInterrupt) as error:
        unsaved = ", so nothing was saved" if save or html else ""
        print(f"\nYou left before the end{unsaved}. --seed {seed} gives this deal again.")
        raise typer.Exit(130 if isinstance(error, KeyboardInterrupt) else 0) from None
    except BotError as error:  # `replay` cannot make the person's moves
        error.args = (f"{str(error).rpartition(': playout.replay')[0]}: --seed {seed}",)
        raise
    person.look(record.states()[-1].view(seat))
    print_result(record)
    print(f"--seed {seed} gives this deal again.")
    write_outputs(record, save, html)


def _prepare_keyboard() -> None:
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")
        if sys.stdin.isatty():
            with contextlib.suppress(ImportError):  # Windows has none, and needs none
                import readline  # noqa: F401 - it gives `input` arrow keys and a history


def _opponents(game: Game, bots: Sequence[str]) -> list[Player]:
    others = game.players - 1
    if len(bots) not in (1, others):
        raise InputError(
            f"{game} has {game.players} seats and one is yours, but {len(bots)} bots were given; "
            "give one for each other seat or one for all, or set the game's option `players`"
        )
    return [player_for(bot, game) for bot in bots] * (others // len(bots))
