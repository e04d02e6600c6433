"""What a data set is begun with. Its rows mean nothing without this, so it has a checksum."""

from __future__ import annotations

import json
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from playout._base.messages import shown
from playout._execution.play.simulation import Simulation
from playout._model.game import Game
from playout._model.state import check_rules_version
from playout._run.data.store import Store
from playout._storage.run_folder import check_same_facts
from playout.errors import InputError


@dataclass(frozen=True)
class Setup:
    plan: Simulation
    bots: tuple[str, ...]
    bot_versions: tuple[int | None, ...]
    hashes: tuple[str, ...]
    fields: tuple[str, ...]
    games: int  # that were last asked for

    def _facts(self) -> dict[str, Any]:
        plan = self.plan
        return {
            "game": plan.game.name,
            "options": plan.game.options,
            "rules_version": plan.game.rules_version,
            "seed": plan.seed,
            "bots": list(self.bots),
            "bot_versions": list(self.bot_versions),
            "start": None if plan.start is None else plan.start.to_dict(),
            "explore": plan.explore,
            "moves": plan.moves,
            "fields": list(self.fields),
        }

    def check_continues(self, before: Setup, folder: Path) -> None:
        now, then = self._facts(), before._facts()
        # The games are played under fresh chance, so that of the start does not count.
        starts = [
            start and start | {"chance": None} for start in (now.pop("start"), then.pop("start"))
        ]
        check_same_facts(folder, then, now)
        if starts[0] != starts[1]:
            raise InputError(
                f"{folder} was begun with {'another' if starts[1] else 'no'} start; "
                "go back to that, or use another `out`"
            )
        for bot, ours, theirs in zip(self.bots, self.hashes, before.hashes, strict=True):
            if ours != theirs:
                raise InputError(
                    f"the code or options of {shown(bot)} have changed since the games in {folder} "
                    "were played; go back to those, or use another `out`"
                )

    def write(self, store: Store) -> None:
        stored = self._facts() | {"hashes": list(self.hashes), "games": self.games}
        store.journal.write_setup(stored | {"checksum": _checksum(stored)})

    @staticmethod
    def read(store: Store) -> Setup | None:
        """None if the folder is new."""
        if (stored := store.journal.read_setup()) is None:
            return None
        stored = {key: value for key, value in stored.items() if key not in ("format", "kind")}
        if stored.pop("checksum", None) != _checksum(stored):
            raise store.journal.damaged_setup()
        game = Game(stored["game"], stored["options"])
        check_rules_version(game, stored["rules_version"], str(store.folder))
        start = None if stored["start"] is None else game.from_dict(stored["start"])
        plan = Simulation(
            game,
            stored["seed"],
            start,
            per_game=True,
            moves=stored["moves"],
            explore=stored["explore"],
        )
        bots, versions, hashes, fields = (
            tuple(stored[key]) for key in ("bots", "bot_versions", "hashes", "fields")
        )
        return Setup(plan, bots, versions, hashes, fields, stored["games"])


def _checksum(stored: dict[str, Any]) -> int:
    return zlib.crc32(json.dumps(stored, sort_keys=True).encode())
