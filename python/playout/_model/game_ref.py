"""A game as a run sends it to other processes, and as stored files name it."""

from __future__ import annotations

import functools
import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from playout._model.game import Game
from playout._model.loading import GameLike, given_type, with_options
from playout._model.registry import GameType, check_rules_version, stored_type
from playout.errors import InputError


@dataclass(frozen=True)
class GameRef:
    """It brings the game's type along, which a worker has not heard of if it is not built in."""

    type: GameType
    options: str  # as JSON
    rules_version: int

    @staticmethod
    def of(game: Game) -> GameRef:
        return GameRef(game._type, json.dumps(game.options), game.rules_version)

    def load(self) -> Game:
        return _loaded(self)


@functools.lru_cache(maxsize=64)
def _loaded(ref: GameRef) -> Game:
    check_rules_version(ref.type, ref.rules_version, "the run")
    return Game(ref.type, json.loads(ref.options))


def game_fields(game: Game) -> dict[str, Any]:
    return {"game": game.name, "options": game.options, "rules_version": game.rules_version}


def stored_game(stored: Mapping[str, Any], where: object, given: GameLike | None = None) -> Game:
    """The game that `game_fields` has described. No code or file that it names is opened.

    Only the rules of the `given` game count, and any options that a spec spells out.
    """
    kind = stored_type(stored["game"], stored.get("rules_version"), str(where), given_type(given))
    game = Game(kind, stored["options"])
    if isinstance(given, str) and (typed := with_options(given, game.options)) != game:
        raise InputError(f"{where} is of {game}, not of {typed}; leave out the game's options")
    return game
