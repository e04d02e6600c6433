"""From a spec, or whatever else a user gives as a game, to a Game."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, TypeAlias

from playout._base import specs
from playout._base.messages import shown
from playout._base.reading import read_toml
from playout._model.game import Game
from playout._model.registry import game_type
from playout._model.state import State
from playout.errors import InputError, InputTypeError

GameLike: TypeAlias = Game | str


def load(game: GameLike, /, **options: Any) -> Game:
    """A game by name or spec: `load("gops", ties="discard")` or `load("gops:ties=discard")`.

    Keyword options take the place of those in the spec, or in a Game that is passed.
    """
    if isinstance(game, Game) and not options:
        return game
    if not isinstance(game, Game | str):
        raise InputTypeError(f"a game is a Game or a spec such as 'gops', not {shown(game)}")
    name, inherited = (game.name, game.options) if isinstance(game, Game) else specs.parse(game)
    declared = game_type(name).info["options"]
    merged = specs.native_options(inherited, declared) | specs.native_options(options, declared)
    for option in declared:
        value = merged.get(option["name"])
        if option["takes_table"] and isinstance(value, str) and set(value) & set("./\\"):
            merged[option["name"]] = _table_from_file(name, option["name"], value.strip())
    return Game(name, merged)


def with_options(spec: str, options: Mapping[str, Any]) -> Game:
    """The game of the spec, with these options wherever the spec names none."""
    game = load(spec)
    typed = {name: game.options[name] for name in map(specs.folded, specs.parse(spec)[1])}
    return Game(game.name, Game(game.name, options).options | typed)


def game_to_start(game: GameLike, start: object) -> Game:
    """With a `start`, its very game. A spec need not repeat that game's options."""
    given = load(game)
    if start is None:
        return given
    if not isinstance(start, State):
        raise InputTypeError(
            f"start must be a State, from game.start or game.from_dict, not {shown(start)}"
        )
    if isinstance(game, str) and given.name == start.game.name:
        given = with_options(game, start.game.options)
    if given != start.game:
        raise InputError(f"start is a state of {start.game}, not of {given}")
    if start.is_over:
        raise InputError("the game is over in the state that was given as start")
    return start.game


def _table_from_file(game: str, option: str, path: str) -> Any:
    table = read_toml(path)
    try:
        return Game(game, {option: table}).options[option]
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
