"""A game as a run sends it to other processes, and as stored files name it."""

from __future__ import annotations

import functools
import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from playout._model.game import Game
from playout._model.registry import GameType
from playout._model.state import check_rules_version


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
    game = Game(ref.type, json.loads(ref.options))
    check_rules_version(game, ref.rules_version, "the run")
    return game


def game_fields(game: Game) -> dict[str, Any]:
    return {"game": game.name, "options": game.options, "rules_version": game.rules_version}


def stored_game(stored: Mapping[str, Any], where: object) -> Game:
    """The game that `game_fields` has described. No file that an option names is opened."""
    game = Game(stored["game"], stored["options"])
    check_rules_version(game, stored["rules_version"], str(where))
    return game
