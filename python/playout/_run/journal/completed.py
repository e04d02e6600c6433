"""What a tournament has done so far: in memory, and in its journal if it has one."""

from __future__ import annotations

import json
import secrets
from collections import defaultdict
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Any

from playout._model.game import Game
from playout._run.journal.folder import Entry
from playout._run.journal.parts import Part
from playout._run.journal.tournament import TournamentJournal
from playout._run.scripts import ScriptSample
from playout._run.seatings import Pair
from playout._run.tally import Tally
from playout._run.workers.jobs import Job, Played


def rounds(blocks: int) -> list[range]:
    """The deals of each round. One ends where the sample does. No job with a forfeit spans two."""
    stops = [4**power for power in range(1, 32) if 4**power < blocks] + [blocks]
    return [range(start, stop) for start, stop in zip([0, *stops], stops, strict=False)]


def _round_of(deal: int) -> int:
    return max(0, (deal.bit_length() - 1) // 2)


class CompletedWork:
    def __init__(
        self, game: Game, journal: TournamentJournal | None, without: Collection[str] = ()
    ) -> None:
        """Leaves out what the journal has of the bots in `without`."""
        self.bots: set[str] = set()  # that have played
        self.scripts = ScriptSample()
        self._game = game
        self._journal = journal
        self._done: dict[Pair, list[range]] = defaultdict(list)
        self._tallies: dict[tuple[Pair, int], Tally] = {}  # by the round of their first deal
        self._parts: dict[Pair, dict[int, Part]] = defaultdict(dict)  # by their first deal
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
        pair, deals = tuple(entry["bots"]), range(*entry["deals"])
        if self.missing(pair, deals) != [deals]:
            return
        tally = Tally.from_dict(entry["tally"])
        part = Part.at(parts / Path(entry["part"]).name) if entry["part"] else None
        if not entry["part"] or (part and self._is_whole(part, entry, tally)):
            self._count(pair, deals, tally, part, entry.get("moves", []))

    def _is_whole(self, part: Part, entry: Entry, tally: Tally) -> bool:
        if "checksum" in entry:
            return bool(part.checksum == entry["checksum"])
        from playout._run.journal.parquet import agrees_with  # pyarrow is slow to import

        return agrees_with(part, self._game, entry["bots"], range(*entry["deals"]), tally)

    def missing(self, pair: Pair, deals: range) -> list[range]:
        gaps, start = [], deals.start
        for done in self._done[pair]:
            gaps.append(range(start, min(done.start, deals.stop)))
            start = max(start, done.stop)
        return [gap for gap in [*gaps, range(start, deals.stop)] if gap]

    def add(self, job: Job, played: Played) -> None:
        part = None
        if self._journal:
            if job.per_game:
                from playout._run.journal.parquet import part_bytes  # pyarrow is slow to import

                path = self._journal.parts / f"{secrets.token_hex(8)}.part"
                part = Part.write(path, part_bytes(job, played.arrays))
            self._journal.add(
                {
                    "kind": "games",
                    "bots": job.pair,
                    "seed": job.settings.seed,  # the one fact that a resume may take on trust
                    "deals": [job.deals.start, job.deals.stop],
                    "part": part and part.path.name,
                    "checksum": part and part.checksum,
                    "moves": played.moves,
                    "tally": played.tally.to_dict(),
                }
            )
        self._count(job.pair, job.deals, played.tally, part, played.moves)

    def _count(
        self, pair: Pair, deals: range, tally: Tally, part: Part | None, moves: list[list[int]]
    ) -> None:
        self.bots.update(pair)
        self.scripts.add(pair, deals, moves)
        key = pair, _round_of(deals.start)
        self._tallies[key] = self._tallies[key] + tally if key in self._tallies else tally
        if part:
            self._parts[pair][deals.start] = part
        merged: list[range] = []
        for done in sorted([*self._done[pair], deals], key=lambda done: done.start):
            is_adjoining = merged and merged[-1].stop == done.start
            merged.append(range(merged.pop().start, done.stop) if is_adjoining else done)
        self._done[pair] = merged

    def tally(self, pair: Pair, deals: range) -> Tally | None:
        """The sum of the jobs that began in the rounds of these deals."""
        numbers = range(_round_of(deals.start), _round_of(deals.stop - 1) + 1)
        found = [self._tallies[pair, one] for one in numbers if (pair, one) in self._tallies]
        return sum(found[1:], found[0]) if found else None

    def parts(self, pairs: Iterable[Pair]) -> list[Part]:
        return [part for pair in pairs for _, part in sorted(self._parts[pair].items())]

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
