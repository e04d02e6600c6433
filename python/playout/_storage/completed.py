"""What a run of the arena has done so far: in memory, and in its folder if it has one.

Each entry of its journal has a "kind", and the "bots" that it depends on.
"""

from __future__ import annotations

import bisect
import itertools
import json
import secrets
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from playout._bots.ref import BotRef
from playout._execution.executor import TaskExecutor
from playout._execution.play.scripts import ScriptSample
from playout._execution.play.seatings import Block, Names
from playout._execution.play.tally import Tally
from playout._execution.settings import RunSettings
from playout._execution.tasks.match import MatchTask, Played
from playout._storage.journal import Entry
from playout._storage.parts import Part
from playout._storage.resuming import Evidence, PastPlay, Resumption
from playout._storage.run_folder import HEX_NAME, RunFolder

_FINDING = "conduct"  # the kind of note that has what the check by play found


class CompletedWork(PastPlay):
    def __init__(
        self,
        settings: RunSettings,
        block_of: Callable[[Names], Block],
        steps: Sequence[range],
        folder: RunFolder | None,
        without: Collection[str] = (),
        may_span: bool = True,
    ) -> None:
        """Sums are kept for each of the `steps`, and a task counts in the one in which it began.

        Leaves out what the journal has of the bots in `without`, and unless they `may_span`, its
        tasks that go on past the end of their step.
        """
        self._have_played: set[str] = set()
        self._by_clock: set[str] = set()
        self.scripts = ScriptSample(settings.seed)
        self._settings = settings
        self._block_of = block_of
        self._steps = steps
        self._stops = [deals.stop for deals in steps]
        self._without = set(without)
        self._may_span = may_span
        self._folder = folder
        self._done: dict[Names, list[range]] = defaultdict(list)
        self._tallies: dict[tuple[Names, int], Tally] = {}  # by the step of their first deal
        self._parts: dict[Names, dict[int, Part]] = defaultdict(dict)  # by their first deal
        self._notes: dict[str, Any] = {}
        if folder:
            for entry in folder.journal.entries():
                if not any(bot in without for bot in entry["bots"]):
                    self._read(entry, folder.path / "parts")

    def resumed(self, resumption: Resumption, setup: Mapping[str, Any]) -> CompletedWork:
        """Begins to write to the folder, and gives the work that still stands there."""
        resumption.begin(setup)
        kept = self
        if not resumption.dropped <= self._without:
            kept = CompletedWork(
                self._settings, self._block_of, self._steps, self._folder, may_span=self._may_span
            )
        kept._sweep_parts()
        kept.note_findings({k: v for k, v in resumption.findings.items() if v != "unknown"})
        return kept

    def _read(self, entry: Entry, parts: Path) -> None:
        if entry["kind"] != "games":
            self._notes[_note_key(entry["kind"], entry["bots"], entry["about"])] = entry["note"]
            return
        names, deals = tuple(entry["bots"]), range(*entry["deals"])
        is_in_one_step = self._step_of(deals[0]) == self._step_of(deals[-1])
        if self.missing(names, deals) != [deals] or not (self._may_span or is_in_one_step):
            return
        if not entry.keys() >= {"moves", "checksum"}:
            from playout._storage import migrations

            entry = migrations.upgraded_games(entry, parts, self._settings.game)
        part = Part.at(parts / Path(entry["part"]).name) if entry["part"] else None
        if not entry["part"] or (part and part.checksum == entry["checksum"]):
            tally = Tally.from_dict(entry["tally"])
            if tally.totals.share_counts or not self._block_of(names).counts_shares:
                self._count(names, deals, tally, part, entry["moves"])

    def _step_of(self, deal: int) -> int:
        return bisect.bisect(self._stops, deal)

    def has_played(self, bot: str) -> bool:
        return bot in self._have_played

    def evidence(self, executor: TaskExecutor, bots: Mapping[str, BotRef]) -> Evidence:
        return Evidence([(bot, self.scripts.of(name)) for name, bot in bots.items()])

    def finding(self, bot: str) -> str | None:
        finding: str | None = self.recall(_FINDING, [bot])
        return "clock" if bot in self._by_clock else finding

    def note_findings(self, findings: Mapping[str, str]) -> None:
        for bot, finding in findings.items():
            if self.finding(bot) != finding:
                self.note(_FINDING, [bot], finding)

    def _sweep_parts(self) -> None:
        """Removes those that no line names."""
        assert self._folder
        named = {part.path for part in self.parts(self._parts)}
        for path in set(self._folder.path.glob(f"parts/{HEX_NAME}.part")) - named:
            path.unlink()

    def furthest_deals(self) -> dict[Names, int]:
        """By table, the deal after the last that it has played."""
        return {names: done[-1].stop for names, done in self._done.items() if done}

    def missing(self, names: Names, deals: range) -> list[range]:
        gaps, start = [], deals.start
        for done in self._done[names]:
            gaps.append(range(start, min(done.start, deals.stop)))
            start = max(start, done.stop)
        return [gap for gap in [*gaps, range(start, deals.stop)] if gap]

    def add(self, task: MatchTask, played: Played) -> None:
        part = None
        if self._folder:
            if task.per_game:
                from playout._storage.game_rows import part_bytes  # pyarrow is slow to import

                path = self._folder.path / "parts" / f"{secrets.token_hex(8)}.part"
                part = Part.write(path, part_bytes(task, played.arrays))
            self._folder.journal.add(
                {
                    "kind": "games",
                    "bots": task.names,
                    "deals": [task.deals.start, task.deals.stop],
                    "part": part and part.path.name,
                    "checksum": part and part.checksum,
                    "moves": played.moves,
                    "tally": played.tally.to_dict(),
                }
            )
        self._count(task.names, task.deals, played.tally, part, played.moves)

    def _count(
        self, names: Names, deals: range, tally: Tally, part: Part | None, moves: list[list[int]]
    ) -> None:
        self._have_played.update(names)
        self._by_clock.update(itertools.compress(names, (one.is_by_clock for one in tally.sides)))
        self.scripts.add(names, self._block_of(names), deals, moves)
        key = names, self._step_of(deals.start)
        self._tallies[key] = self._tallies[key] + tally if key in self._tallies else tally
        if part:
            self._parts[names][deals.start] = part
        merged: list[range] = []
        for done in sorted([*self._done[names], deals], key=lambda done: done.start):
            is_adjoining = merged and merged[-1].stop == done.start
            merged.append(range(merged.pop().start, done.stop) if is_adjoining else done)
        self._done[names] = merged

    def tally(self, names: Names, deals: range) -> Tally | None:
        """The sum of the tasks that began in the steps of these deals."""
        numbers = range(self._step_of(deals.start), self._step_of(deals.stop - 1) + 1)
        found = [self._tallies[names, one] for one in numbers if (names, one) in self._tallies]
        return sum(found[1:], found[0]) if found else None

    def parts(self, tables: Iterable[Names]) -> list[Part]:
        return [part for names in tables for _, part in sorted(self._parts[names].items())]

    def recall(self, kind: str, bots: Iterable[str], about: object = None) -> Any:
        """The note of a task other than play, or None."""
        return self._notes.get(_note_key(kind, bots, about))

    def note(self, kind: str, bots: Iterable[str], note: object, about: object = None) -> None:
        names = list(bots)
        if self._folder:
            self._folder.journal.add({"kind": kind, "bots": names, "about": about, "note": note})
        self._notes[_note_key(kind, names, about)] = note


def _note_key(kind: str, bots: Iterable[str], about: object) -> str:
    return json.dumps([kind, list(bots), about])
