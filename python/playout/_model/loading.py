"""From a spec, or whatever else a user gives as a game, to a Game."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, TypeAlias

from playout._base import specs
from playout._base.messages import shown
from playout._base.reading import read_toml
from playout._model.game import Game
from playout._model.registry import (
    GameType,
    built_in_games,
    check_rules_version,
    game_type,
    known_type,
    offered_games,
)
from playout._model.state import State
from playout.errors import InputError, InputTypeError

GameLike: TypeAlias = Game | str | type

# From a class of rules, or from `source:Class`. It takes later layers, so the package sets it.
own_type: Callable[[type | str], GameType] = game_type


def load(game: GameLike, /, **options: Any) -> Game:
    """A game by name or spec: `load("gops", ties="discard")` or `load("gops:ties=discard")`.

    A game of your own is its class, or a spec such as "pig.py:Pig:target=50" or "some.module:Pig".
    Keyword options take the place of those in the spec, or in a Game that is passed.
    """
    if isinstance(game, Game) and not options:
        return game
    kind, inherited = _type_and_options(game)
    declared = kind.info["options"]
    merged = specs.native_options(inherited, declared) | specs.native_options(options, declared)
    for option in declared:
        value = merged.get(option["name"])
        if option["takes_table"] and isinstance(value, str) and set(value) & set("./\\"):
            merged[option["name"]] = _table_from_file(kind, option["name"], value.strip())
    return Game(kind, merged)


def type_of(game: GameLike) -> GameType:
    """Its rules alone, for which nothing is compiled."""
    return _type_and_options(game)[0]


def given_type(game: GameLike | None) -> GameType | None:
    return None if game is None else type_of(game)


def _type_and_options(game: object) -> tuple[GameType, Mapping[str, Any]]:
    if isinstance(game, Game):
        return game._type, game.options
    if isinstance(game, type):
        return own_type(game), {}
    if not isinstance(game, str):
        raise InputTypeError(f"a game is a Game or a spec such as 'gops', not {shown(game)}")
    name, options = specs.parse(game)
    if known := known_type(name):
        return known, options
    source, colon, _ = name.partition(":")
    if name.lower().endswith(".py") or (colon and specs.folded(source) not in built_in_games()):
        return own_type(name), options
    offered = offered_games().get(specs.folded(name))
    return game_type(name) if offered is None else own_type(offered), options


def with_options(spec: str, options: Mapping[str, Any]) -> Game:
    """The game of the spec, with these options wherever the spec names none."""
    game = load(spec)
    typed = {name: game.options[name] for name in map(specs.folded, specs.parse(spec)[1])}
    return Game(game._type, Game(game._type, options).options | typed)


def game_to_start(game: GameLike, start: object) -> Game:
    """With a `start`, its very game. A spec need not repeat that game's options."""
    given = load(game)
    if start is None:
        return given
    if not isinstance(start, State):
        raise InputTypeError(
            f"start must be a State, from game.start or game.from_dict, not {shown(start)}"
        )
    if given.name == start.game.name:
        check_rules_version(given._type, start.game.rules_version, "start")
        if isinstance(game, str):
            given = with_options(game, start.game.options)
    if given != start.game:
        raise InputError(f"start is a state of {start.game}, not of {given}")
    if start.is_over:
        raise InputError("the game is over in the state that was given as start")
    return start.game


def _table_from_file(game: GameType, option: str, path: str) -> Any:
    table = read_toml(path)
    try:
        return Game(game, {option: table}).options[option]
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
