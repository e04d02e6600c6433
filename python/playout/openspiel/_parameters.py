"""A game's options as the parameters of OpenSpiel, as in `playout_gops(cards=4,reward=score)`."""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import Any
from urllib.parse import quote, unquote

from playout._base import specs
from playout._execution.own_rules import has_own_rules
from playout._model.game import Game
from playout._model.registry import game_type, stored_type

_TAKEN = ("name", "reward", "rules_version")


def defaults_of(game: Game) -> dict[str, Any]:
    options = {one["name"]: one["default"] for one in game._info["options"]}
    return _as_parameters(options) | {"reward": "win", "rules_version": ""}


def written(game: Game, reward: str) -> dict[str, Any]:
    options = specs.changed(game.options, game._info["options"])
    version = {"rules_version": f"v{game.rules_version}"} if has_own_rules(game) else {}
    return _as_parameters(options) | {"reward": reward} | version


def read(name: str, parameters: Mapping[str, Any]) -> tuple[Game, str]:
    """It imports nothing, so a user's game must have been loaded."""
    version = parameters.get("rules_version", "").removeprefix("v")
    kind = stored_type(name, int(version), "the state") if version else game_type(name)
    names = {_key_of(one["name"]): one["name"] for one in kind.info["options"]}
    options = {names[key]: _value_of(one) for key, one in parameters.items() if key in names}
    return Game(kind, options), parameters.get("reward", "win")


def _as_parameters(options: Mapping[str, Any]) -> dict[str, Any]:
    return {_key_of(name): _parameter_of(value) for name, value in options.items()}


def _key_of(option: str) -> str:
    return "option_" * (option in _TAKEN) + option


def _parameter_of(value: object) -> object:
    """A text must not hold the commas and brackets of a game's string."""
    if isinstance(value, int):
        return value
    return quote(value if isinstance(value, str) else json.dumps(value), safe="")


def _value_of(parameter: object) -> object:
    if not isinstance(parameter, str):
        return parameter
    text = unquote(parameter)
    return json.loads(text) if text.startswith("{") else text
