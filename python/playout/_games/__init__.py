"""What Python knows of single games. A built-in game has a folder, in which each part is optional.

NAME/__init__.py   MOVES_ARE_PUBLIC: whether all see each move once it has taken effect
NAME/drawing.py    scenes(game, states): pictures for the viewer
NAME/menu.py       routes(view): the questions of `playout play`
NAME/colours.py    add_colours(text): colours in the terminal
NAME/commands.py   COMMANDS: further commands of `playout`

The games that users write share the folder `own`, whatever they are called.
"""

from __future__ import annotations

import functools
import importlib
import importlib.util
from collections.abc import Callable, Iterator, Sequence
from html import escape
from types import ModuleType
from typing import TYPE_CHECKING

from playout._base._core import View
from playout._games.menu import Routes, routes_by_name
from playout._games.svg import Scene
from playout._model.game import Game
from playout._model.registry import built_in_games
from playout._model.state import State

if TYPE_CHECKING:
    from rich.text import Text


@functools.cache
def _module(*names: str) -> ModuleType | None:
    """The package of a game, or a module in it."""
    module = __name__
    for name in names:
        module += f".{name}"
        if importlib.util.find_spec(module) is None:
            return None
    return importlib.import_module(module)


def _folder(game: Game) -> str:
    from playout.rules._game_type import OwnType  # most commands never need it

    return "own" if isinstance(game._type, OwnType) else game.name


def moves_are_public(game: Game) -> bool:
    return getattr(_module(_folder(game)), "MOVES_ARE_PUBLIC", False)


def scenes(game: Game, states: Sequence[State]) -> Iterator[Scene]:
    """A scene for each of the record's states: a drawing, or else the state's text."""
    if drawing := _module(_folder(game), "drawing"):
        yield from drawing.scenes(game, states)
        return
    for state in states:
        yield Scene("", [f"<pre>{escape(str(state))}</pre>"], [""] * game.players)


def routes_for(view: View) -> Routes:
    menu = _module(_folder(view.game), "menu")
    return dict(menu.routes(view) if menu else routes_by_name(view))


def add_colours(game: Game, text: Text) -> None:
    if colours := _module(_folder(game), "colours"):
        colours.add_colours(text)


def commands() -> Iterator[Callable[..., None]]:
    for name in built_in_games():
        if found := _module(name, "commands"):
            yield from found.COMMANDS
