"""How many games each variant gets. No clock has a say, so a seed gives one result everywhere."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

from playout._execution.own_rules import has_own_rules, usable_threads
from playout._model.game import Game

MAX_GAMES = 10**9
MAX_TRAINING = 10**8
# The work of training, of which two cores do 3e8 to 5e8 a second (see `_core.training_work`), and
# the games of training for each that is measured.
OF_OWN_GAME = 1.1e9, 2
OF_BUILT_IN_GAME = 1e10, 4
USUAL_TRAINING = range(600, 100_001)
USUAL_GAMES = range(600, 20_001)
# However few games are asked for: less makes a bot whose faults look like flaws of the game.
LEAST_WORK = 7e8
LEAST_TRAINING = 256
MOST_SCALE = 10  # by which more games make the training longer
PLAIN_GAMES = 200  # where the rules run as plain Python


class Budget(NamedTuple):
    games: int  # of the weak bot, of the strong bot, and of each two bots of the ladder
    training: int


def budget_of(
    game: Game, work: float, games: int | None, training: int | None, kept: Mapping[str, Any]
) -> Budget:
    """`work` is the mean of the variants. What is not given is as the folder has `kept` it."""
    if kept and games in (None, kept["games"]):
        return Budget(kept["games"], training or kept["training"])
    allowed, training_per_game = OF_OWN_GAME if has_own_rules(game) else OF_BUILT_IN_GAME
    usual_training = _within(_rounded(allowed / work) if work else 0, USUAL_TRAINING)
    usual_games = _within(_rounded(usual_training / training_per_game), USUAL_GAMES)
    is_quick = usable_threads(game, 2) > 1
    games = games or (usual_games if is_quick else PLAIN_GAMES)
    least = min(usual_training, LEAST_WORK / work) if work and is_quick else 0
    scaled = usual_training * min(MOST_SCALE, games / usual_games)
    return Budget(games, training or max(LEAST_TRAINING, _rounded(max(least, scaled))))


def _within(number: int, bounds: range) -> int:
    return min(max(number, bounds[0]), bounds[-1])


def _rounded(number: float) -> int:
    return int(float(f"{number:.2g}"))
