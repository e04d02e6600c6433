"""One variant of a study, with all that has been found out about it."""

from __future__ import annotations

import json
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from playout._balance.counts import Counts
from playout._balance.experiments import Experiment, Failure, Meddling
from playout._balance.ladder import TRAINED
from playout._base import _core
from playout._execution.own_rules import has_own_rules, usable_threads
from playout._execution.play.seatings import moves_at_once
from playout._model.game import Game
from playout.arena._statistics import Shares
from playout.errors import InputError, RulesError
from playout.learn._course import DEFAULT_UNITS

LEAST_LUCK = 16  # ways; with fewer, bots would play the same few games again and again
SLIPS_A_GAME = 4
MOST_SLIPS = 0.1  # of the moves
LEAST_PATIENCE = 1000  # moves
PATIENCE = 4  # times the longest of some random games
MOST_SEARCHED_MOVES = 4000  # in one game, for each of a search's playouts


@dataclass(eq=False)
class Variant:
    game: Game
    options: dict[str, Any]  # those that vary
    failure: Failure | None = None
    counts: defaultdict[Experiment, Counts] = field(default_factory=lambda: defaultdict(Counts))
    # From its survey:
    meddling: Meddling = field(default_factory=Meddling)
    moves_at_once: bool = False
    mean_moves: float = 0.0  # of random games
    work: float = 0.0  # of a game of training; 0 if no network can take its view

    @property
    def key(self) -> str:
        return json.dumps(self.game.options, sort_keys=True)

    def self_play(self, bot: str) -> Counts:
        return self.counts[Experiment("self", bot)]

    def lone_share(self, experiment: Experiment) -> Shares:
        """Of the bot that takes each seat in turn."""
        return Shares.of(self.counts[experiment].won, self.game.players)

    def is_quick_to_search(self) -> bool:
        """Whether it is a user's game, in which a playout after each legal move costs little."""
        counts = self.self_play(TRAINED)
        if not (counts.deals and has_own_rules(self.game) and usable_threads(self.game, 2) > 1):
            return False
        offers = counts.usage[: len(self.game.actions), 0].sum() / counts.deals
        return bool(offers * self.mean_moves <= MOST_SEARCHED_MOVES)

    def survey(self) -> None:
        """May raise RulesError."""
        engine = self.game._engine
        found = _core.survey(engine)
        most_moves, lacks_luck = found["most_moves"], found["ways_of_luck"] < LEAST_LUCK
        slips = min(MOST_SLIPS, SLIPS_A_GAME / max(found["mean_moves"], 1)) * lacks_luck
        self.meddling = Meddling(slips, most_moves, max(LEAST_PATIENCE, PATIENCE * most_moves))
        self.mean_moves = found["mean_moves"]
        self.moves_at_once = moves_at_once(self.game)
        try:
            network = _core.new_network(engine, DEFAULT_UNITS, 0, None)
        except RulesError:
            raise
        except InputError:
            return
        self.work = max(1.0, _core.training_work(engine, network))
