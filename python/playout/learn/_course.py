"""Training, in stages. After each, all that is needed to go on is in one model: the checkpoint."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from playout._base import _core
from playout._bots import generators
from playout._bots.resolve import player_for
from playout._execution.play.seatings import usual_opponent
from playout._model import model_file
from playout._model.game import Game
from playout._model.trained import (
    MAX_GAME_VARIANTS,
    Model,
    model_of,
    rules_facts,
)
from playout._storage.run_folder import check_same_facts
from playout.errors import InputError
from playout.learn._alone import play_alone
from playout.learn._opponents import Opposition, check_same_opponents

DEFAULT_RATE = 3e-4
DEFAULT_UNITS = 64
STAGE = 1024  # games
CHECKS = 10
MOST_CHECK_GAMES = 2000
POLICY_GAMES = 2048  # teach a new policy to be of use
LONG_COURSE = 50_000  # games, in which it can as well learn that on the way


@dataclass(frozen=True)
class Course:
    variants: list[Game]
    games: int
    seed: int
    rate: float
    units: int
    parent: Model | None
    threads: int
    checks: int = CHECKS  # of its progress, each a row of its history
    against: Opposition | None = None

    def facts(self) -> dict[str, Any]:
        """All that has a bearing on the result."""
        known = list(dict.fromkeys(self.variants))
        return {
            **rules_facts(known[0]),
            "options": known[0].options,
            "other options": [one.options for one in known[1:]],
            "turns of the options": [known.index(one) for one in self.variants],
            "games": self.games,
            "seed": self.seed,
            "rate": self.rate,
            "units": self.units,
            "from_model": self.parent and self.parent._digest,
            **({"objective": self.against.objective} if self.against else {}),
        }

    @property
    def games_before(self) -> int:
        return self.parent.games if self.parent else 0

    def network_from(self, older: Model | None, done: int = 0) -> _core.Network:
        """With all of today's inputs and a policy, which an older model may lack."""
        known = older._network if older else None
        network = _core.new_network(self.variants[0]._engine, self.units, self.seed, known)
        if known is None or known.policy_outputs or self.games - done >= LONG_COURSE:
            return network
        return self._with_taught_policy(network)

    def _with_taught_policy(self, network: _core.Network) -> _core.Network:
        """A policy that knows nothing would hide the best moves from a value that knows much."""
        weights = network.weights()
        taught, _, _ = _core.train_stage(
            [one._engine for one in self.variants],
            network,
            np.zeros(len(weights), np.float32),
            self.seed,
            0,
            POLICY_GAMES,
            POLICY_GAMES,
            DEFAULT_RATE,
            self.threads,
            [],
        )
        policy = network.policy_inputs, network.policy_outputs
        weights[-sum(policy) :] = taught.weights()[-sum(policy) :]
        return _core.network(network.inputs, network.units, *policy, weights)

    def model(
        self, network: _core.Network, squares: Any, done: int, history: list[dict[str, Any]]
    ) -> Model:
        facts = {"games": self.games_before + done, "seed": self.seed, "history": history}
        plan = self.facts()
        if self.against:
            facts |= {"against": self.against.names, "objective": self.against.objective}
            plan["opponents"] = self.against.marks
        seen = [*self.variants, *(self.parent.trained_on if self.parent else ())]
        kept = squares if done < self.games else None
        variants = list(dict.fromkeys(seen))[:MAX_GAME_VARIANTS]
        return model_of(network, variants, facts | {"plan": plan}, kept)


def untrained(course: Course, path: Path | None) -> Model:
    network = course.network_from(course.parent)
    history = course.parent.history if course.parent else []
    model = course.model(network, np.zeros(len(network.weights()), np.float32), 0, history)
    if path:
        model.save(path)
    return model


def resumed(stored: Model, course: Course, path: Path) -> Model:
    plan = stored._facts.get("plan")
    if isinstance(plan, dict):
        check_same_opponents(path, stored, course.against)
    check_same_facts(path, plan if isinstance(plan, dict) else {}, course.facts())
    done, squares = stored.games - course.games_before, stored._mean_squares
    is_sound = len(squares) == len(stored._network.weights()) and (squares >= 0).all()
    if done != course.games and not (0 <= done < course.games and is_sound):
        raise model_file.damaged(str(path), "training cannot go on from it")
    if done == course.games or stored._network.policy_outputs:
        return stored
    # The rows have moved, so each starts from the typical size of a step.
    network = course.network_from(stored, done)
    typical = np.full(len(network.weights()), squares.mean(), np.float32)
    return course.model(network, typical, done, stored.history)


def after_stage(model: Model, done: int, course: Course, path: Path | None) -> Model:
    end = min(done + STAGE, course.games)
    engines = [one._engine for one in course.variants]
    # Under the seed of its parent, it must not meet that one's games again.
    seed = _core.deal_key(course.seed, course.games_before)
    opponents = [course.against.at(one) for one in course.variants] if course.against else []
    is_python = bool(course.against and course.against.is_python)
    with generators.seeded(_core.deal_key(seed, done), is_python):
        network, squares, error = _core.train_stage(
            engines,
            model._network,
            model._mean_squares,
            seed,
            done,
            end,
            course.games,
            course.rate,
            course.threads,
            opponents,
        )
    if not math.isfinite(error):
        kept = f"; {path} holds the last good checkpoint" if path else ""
        raise InputError(
            f"training diverged after {done:,} games, at rate={course.rate:g}{kept}; "
            f"begin again with a lower rate, such as {min(course.rate / 10, DEFAULT_RATE):g}"
        )
    later = course.model(network, squares, end, model.history)
    if end * course.checks // course.games == done * course.checks // course.games:
        return later
    rows = [row | {"error": math.sqrt(error)} for row in _checks(later, course)]
    return course.model(network, squares, end, [*model.history, *rows])


def _checks(model: Model, course: Course) -> Iterator[dict[str, Any]]:
    """On deals of their own. Nothing is chosen by the results."""
    game = course.variants[0]
    rivals = [one.player for one in course.against.at(game)] if course.against else []
    rivals = rivals or [player_for(usual_opponent(game), game)]
    games = min(MOST_CHECK_GAMES, max(100, course.games // 20))
    deals = range(max(2, games // len(rivals) // game.players))
    for rival in rivals:
        found = play_alone(
            game, player_for(model.bot, game), rival, course.seed, deals, course.threads
        )
        margins = found.margin_columns() if course.against else {}
        yield {"games": model.games, "opponent": rival.name, **found.share_columns(), **margins}
