"""What a data set is begun with. Its rows mean nothing without this."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from playout._execution.play.simulation import Simulation
from playout._model.game_ref import stored_game
from playout._model.loading import GameLike
from playout._run.data.rows import Encoder
from playout._storage.run_folder import RunFolder
from playout.errors import InputError


@dataclass(frozen=True)
class Setup:
    plan: Simulation
    bots: tuple[str, ...]
    bot_versions: tuple[int | None, ...]
    fields: tuple[str, ...]

    @property
    def encoder(self) -> Encoder:
        return Encoder(self.plan, self.bots, self.fields)

    def facts(self) -> dict[str, Any]:
        return {
            "bots": list(self.bots),
            "bot_versions": list(self.bot_versions),
            "explore": self.plan.explore,
            "moves": self.plan.moves,
            "fields": list(self.fields),
        }

    def check_same_start(self, folder: RunFolder) -> None:
        """The games are played under fresh chance, so that of the start does not count."""
        now, before = (
            start and start.to_dict() | {"chance": None}
            for start in (self.plan.start, Setup.of(folder).plan.start)
        )
        if now != before:
            raise InputError(
                f"{folder.path} was begun with {'another' if before else 'no'} start; "
                "go back to that, or use another `out`"
            )

    @staticmethod
    def of(folder: RunFolder, given: GameLike | None = None) -> Setup:
        stored = folder.setup
        game = stored_game(stored, folder.path, given)
        start = None if stored["start"] is None else game.from_dict(stored["start"])
        kept = {"per_game": True, "moves": stored["moves"], "explore": stored["explore"]}
        plan = Simulation(game, stored["seed"], start, **kept)
        return Setup(plan, *(tuple(stored[key]) for key in ("bots", "bot_versions", "fields")))
