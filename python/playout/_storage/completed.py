"""What a run of the arena has done so far: in memory, and in its journal if it has one."""

from __future__ import annotations

import bisect
import json
import secrets
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import Any

from playout._execution.play.scripts import ScriptSample
from playout._execution.play.seatings import Block, Names
from playout._execution.play.tally import Tally
from playout._execution.settings import RunSettings
from playout._run.journal.arena import ArenaJournal
from playout._run.workers.jobs import Job, Played
from playout._storage.parts import Part
from playout._storage.run_folder import Entry


def rounds(blocks: int) -> list[range]:
    """The deals of each round. One ends where the sample does. No job with a forfeit spans two."""
    stops = [4**power for power in range(1, 32) if 4**power < blocks] + [blocks]
    return [range(start, stop) for start, stop in zip([0, *stops], stops, strict=False)]


class CompletedWork:
    def __init__(
        self,
        settings: RunSettings,
        block: Block,
        steps: Sequence[range],
        journal: ArenaJournal | None,
        without: Collection[str] = (),
        may_span: bool = True,
    ) -> None:
        """Sums are kept for each of the `steps`, and a job counts in the one in which it began.

        Leaves out what the journal has of the bots in `without`, and unless they `may_span`, its
        jobs that go on past the end of their step.
        """
        self.bots: set[str] = set()  # that have played
        self.scripts = ScriptSample(settings.seed)
        self._game = settings.game
        self._block = block
        self._stops = [deals.stop for deals in steps]
        self._may_span = may_span
        self._journal = journal
        self._done: dict[Names, list[range]] = defaultdict(list)
        self._tallies: dict[tuple[Names, int], Tally] = {}  # by the step of their first deal
        self._parts: dict[Names, dict[int, Part]] = defaultdict(dict)  # by their first deal
        self._notes: dict[str, Any] = {}
        if journal:
            for entry in journal.entries():
                if not any(bot in without for bot in entry["bots"]):
                    self._read(entry, journal.parts)

    def sweep(self) -> None:
        assert self._journal
        self._journal.sweep({part.path.name for part in self.parts(self._parts)})

    def _read(self, entry: Entry, parts: Path) -> None:
        if entry["kind"] != "games":
            self._notes[json.dumps([entry["kind"], entry["bots"], entry["about"]])] = entry["note"]
            return
        names, deals = tuple(entry["bots"]), range(*entry["deals"])
        is_in_one_step = self._step_of(deals[0]) == self._step_of(deals[-1])
        if self.missing(names, deals) != [deals] or not (self._may_span or is_in_one_step):
            return
        tally = Tally.from_dict(entry["tally"])
        part = Part.at(parts / Path(entry["part"]).name) if entry["part"] else None
        if not entry["part"] or (part and self._is_whole(part, entry, tally)):
            self._count(names, deals, tally, part, entry.get("moves", []))

    def _step_of(self, deal: int) -> int:
        return bisect.bisect(self._stops, deal)

    def _is_whole(self, part: Part, entry: Entry, tally: Tally) -> bool:
        if "checksum" in entry:
            return bool(part.checksum == entry["checksum"])
        from playout._storage.game_rows import agrees_with  # pyarrow is slow to import

        return agrees_with(part, self._game, entry["bots"], range(*entry["deals"]), tally)

    def missing(self, names: Names, deals: range) -> list[range]:
        gaps, start = [], deals.start
        for done in self._done[names]:
            gaps.append(range(start, min(done.start, deals.stop)))
            start = max(start, done.stop)
        return [gap for gap in [*gaps, range(start, deals.stop)] if gap]

    def add(self, job: Job, played: Played) -> None:
        part = None
        if self._journal:
            if job.per_game:
                from playout._storage.game_rows import part_bytes  # pyarrow is slow to import

                path = self._journal.parts / f"{secrets.token_hex(8)}.part"
                part = Part.write(path, part_bytes(job, played.arrays))
            self._journal.add(
                {
                    "kind": "games",
                    "bots": job.names,
                    "seed": job.settings.seed,  # the one fact that a resume may take on trust
                    "deals": [job.deals.start, job.deals.stop],
                    "part": part and part.path.name,
                    "checksum": part and part.checksum,
                    "moves": played.moves,
                    "tally": played.tally.to_dict(),
                }
            )
        self._count(job.names, job.deals, played.tally, part, played.moves)

    def _count(
        self, names: Names, deals: range, tally: Tally, part: Part | None, moves: list[list[int]]
    ) -> None:
        self.bots.update(names)
        self.scripts.add(names, self._block, deals, moves)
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
        """The sum of the jobs that began in the steps of these deals."""
        numbers = range(self._step_of(deals.start), self._step_of(deals.stop - 1) + 1)
        found = [self._tallies[names, one] for one in numbers if (names, one) in self._tallies]
        return sum(found[1:], found[0]) if found else None

    def parts(self, tables: Iterable[Names]) -> list[Part]:
        return [part for names in tables for _, part in sorted(self._parts[names].items())]

    def conduct(self, bot: str) -> str | None:
        """What was last found when the bot was given its games again."""
        finding: str | None = self.recall("conduct", [bot])
        return finding

    def note_conduct(self, bot: str, finding: str) -> None:
        if self.conduct(bot) != finding:
            self.note("conduct", [bot], finding)

    def recall(self, kind: str, bots: Iterable[str], about: object = None) -> Any:
        """The note of a job other than play, or None."""
        return self._notes.get(json.dumps([kind, list(bots), about]))

    def note(self, kind: str, bots: Iterable[str], note: object, about: object = None) -> None:
        names = list(bots)
        if self._journal:
            self._journal.add({"kind": kind, "bots": names, "about": about, "note": note})
        self._notes[json.dumps([kind, names, about])] = note
