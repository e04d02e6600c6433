"""The journal of a tournament or a comparison.

Each entry has a "kind", and the "bots" that it depends on.
"""

from __future__ import annotations

import contextlib
from collections.abc import Collection, Mapping, Set
from pathlib import Path
from typing import Any

from playout._execution.workers.output import output_file
from playout._model.game import Game
from playout._storage.run_folder import HEX_NAME, FolderKind, Journal, check_same_facts
from playout.errors import InputError


class ArenaJournal(Journal):
    def __init__(self, folder: Path, kind: FolderKind) -> None:
        super().__init__(folder, kind)
        self.parts = folder / "parts"

    def setup(self) -> dict[str, Any] | None:
        if (stored := self.read_setup()) is None:
            return None
        if not isinstance(stored.get("bots"), dict):
            raise self.damaged_setup()
        with contextlib.suppress(InputError, TypeError, KeyError):
            # An option that a later release has added was at its default.
            stored["options"] = Game(stored["game"], stored["options"]).options
        return {"tables": "pairs"} | stored

    def setup_like(self, facts: Mapping[str, Any]) -> dict[str, Any]:
        """The folder's setup, or a new one. Refuses a folder that was begun with other facts."""
        before = self.setup() or {"format": self._kind.format, **facts, "bots": {}}
        check_same_facts(self.folder, before, facts)
        return before

    def check_no_more_than(self, before: Mapping[str, Any], deals: int, dropped: Set[str]) -> None:
        """A tournament's sums cannot be cut back to fewer deals."""
        for entry in self.entries():
            is_kept = entry["kind"] == "games" and dropped.isdisjoint(entry["bots"])
            if is_kept and entry["deals"][1] > deals:
                raise InputError(
                    f"{self.folder} has more games of a pairing than are asked for; ask for "
                    f"{before.get('games')} or more, or use another `out`"
                )

    def begin(self, setup: Mapping[str, Any], hashes: Mapping[str, str], dropped: Set[str]) -> None:
        """Writes the setup, and forgets all that depends on the `dropped` bots."""
        if dropped:
            self.keep_only(lambda entry: dropped.isdisjoint(entry["bots"]))
        for bot in dropped:
            output_file(self.folder, bot).unlink(missing_ok=True)
        self.write_setup({**setup, "bots": setup["bots"] | dict(hashes)})

    def sweep(self, parts: Collection[str]) -> None:
        """Removes what a broken run left half written, and the parts that no line names."""
        self.sweep_temporaries()
        for path in list(self.parts.glob(f"{HEX_NAME}.part")):
            if path.name not in parts:
                path.unlink()
