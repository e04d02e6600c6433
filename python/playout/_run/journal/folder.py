"""A tournament's folder: what it was begun with, and a line for each job that is done."""

from __future__ import annotations

import contextlib
import json
import os
import time
import zlib
from collections.abc import Collection, Iterator, Mapping, Set
from pathlib import Path
from typing import Any, TypeAlias

from playout._base.errors import InputError, shown
from playout._base.files import check_format, read_json, replacing, write_text
from playout._model.game import Game
from playout._run.workers.output import output_file

Entry: TypeAlias = dict[str, Any]  # has "kind", and the names of the "bots" that it depends on

JOURNAL_FORMAT = 2  # a folder keeps its format, which says how its bots are hashed
SYNC_SECONDS = 1.0


class Journal:
    """Lines are only added, and each has a checksum. One that was cut short or damaged does not
    count, so its job is done again."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.parts = folder / "parts"
        self._setup = folder / "setup.json"
        self._lines = folder / "journal.log"
        self._synced = time.monotonic()

    @contextlib.contextmanager
    def locked(self) -> Iterator[None]:
        import filelock  # slow to import, and worker processes do not need it

        if self.folder.exists() and not self.folder.is_dir():
            raise InputError(f"out must be a folder, but {self.folder} is a file")
        self.folder.mkdir(parents=True, exist_ok=True)
        lock = filelock.FileLock(self.folder / ".lock")
        try:
            lock.acquire(blocking=False)
        except filelock.Timeout:
            raise InputError(
                f"another tournament is running in {self.folder}; wait for it, or use another `out`"
            ) from None
        try:
            yield
        finally:
            lock.release()

    def setup(self) -> dict[str, Any] | None:
        """What the folder's games were played with; None if it is new."""
        if not self._setup.exists():
            names = (self._lines.name, self.parts.name, "results.json", "games.parquet")
            if taken := [name for name in names if (self.folder / name).exists()]:
                raise InputError(
                    f"{self.folder} has {taken[0]} but no setup.json; use another `out`"
                )
            return None
        stored = read_json(self._setup)
        stored = stored if isinstance(stored, dict) else {}
        check_format(stored.get("format"), JOURNAL_FORMAT, str(self._setup))
        seed = stored.get("seed")
        played_with = next((entry["seed"] for entry in self.entries() if "seed" in entry), seed)
        if not isinstance(stored.get("bots"), dict) or type(seed) is not int or seed != played_with:
            raise InputError(f"{self._setup} is damaged; use another `out`")
        with contextlib.suppress(InputError, TypeError, KeyError):
            # An option that a later release has added was at its default.
            stored["options"] = Game(stored["game"], stored["options"]).options
        return stored

    def setup_like(self, facts: Mapping[str, Any]) -> dict[str, Any]:
        """The folder's setup, or a new one. Refuses a folder that was begun with other facts."""
        before = self.setup() or {"format": JOURNAL_FORMAT, **facts, "bots": {}}
        for key, value in facts.items():
            if before.get(key) != value:
                raise InputError(
                    f"{self.folder} was begun with {_difference(key, before.get(key), value)}; "
                    "go back to that, or use another `out`"
                )
        return before

    def begin(
        self, before: Mapping[str, Any], games: int, hashes: Mapping[str, str], dropped: Set[str]
    ) -> None:
        """Writes the setup, and forgets all that depends on the `dropped` bots."""
        for entry in self.entries():
            is_kept = entry["kind"] == "games" and dropped.isdisjoint(entry["bots"])
            if is_kept and entry["deals"][1] * len(entry["tally"]["totals"][0]) > games:
                raise InputError(
                    f"{self.folder} has more games of a pairing than {games:,}; ask for "
                    f"{before.get('games')} or more, or use another `out`"
                )
        if dropped and self._lines.exists():
            with replacing(self._lines) as temporary, temporary.open("wb") as file:
                file.writelines(
                    _line(one) for one in self.entries() if dropped.isdisjoint(one["bots"])
                )
        for bot in dropped:
            output_file(self.folder, bot).unlink(missing_ok=True)
        setup = {**before, "games": games, "bots": before["bots"] | dict(hashes)}
        write_text(self._setup, json.dumps(setup, indent=1) + "\n")

    def entries(self) -> Iterator[Entry]:
        if not self._lines.exists():
            return
        with self._lines.open("rb") as file:
            for line in file:
                checksum, _, text = line.strip().partition(b" ")
                if checksum == b"%08x" % zlib.crc32(text) and text:
                    yield json.loads(text)

    def add(self, entry: Entry) -> None:
        try:
            with self._lines.open("ab") as file:
                file.write(_line(entry))
                if time.monotonic() - self._synced > SYNC_SECONDS:
                    file.flush()
                    os.fsync(file.fileno())
                    self._synced = time.monotonic()
        except OSError as error:
            raise OSError(error.errno, error.strerror, str(self._lines)) from None

    def sweep(self, parts: Collection[str]) -> None:
        """Removes what a broken run left half written, and the parts that no line names."""
        hex_name = "[0-9a-f]" * 16
        litter = [*self.folder.glob(f".{hex_name}.tmp"), *self.parts.glob(f".{hex_name}.tmp")]
        litter += [path for path in self.parts.glob(f"{hex_name}.part") if path.name not in parts]
        for path in litter:
            path.unlink()


def _line(entry: Entry) -> bytes:
    text = json.dumps(entry, separators=(",", ":")).encode()
    # The line break comes first, to part this line from one that was cut short.
    return b"\n%08x %s" % (zlib.crc32(text), text)


def _difference(key: str, before: object, now: object) -> str:
    if isinstance(before, dict) and isinstance(now, dict):
        inner = next(name for name in before | now if before.get(name) != now.get(name))
        return _difference(f"the game's {inner}", before.get(inner), now.get(inner))
    return f"{key} {shown(before)}, not {shown(now)}"
