"""A run's folder: what it was begun with, and a line for each job that is done."""

from __future__ import annotations

import contextlib
import json
import os
import time
import zlib
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from playout._base.messages import shown
from playout._base.reading import check_format, read_json
from playout._base.writing import replacing, write_text
from playout.errors import InputError

Entry: TypeAlias = dict[str, Any]

SYNC_SECONDS = 1.0
HEX_NAME = "[0-9a-f]" * 16


class FolderKind(NamedTuple):
    name: str
    run: str  # that writes it
    format: int  # the newest
    folders: tuple[str, ...]  # of its parts
    files: tuple[str, ...] = ()  # that it writes besides


# A folder keeps its format, which says how its bots are hashed.
TOURNAMENT = FolderKind(
    "tournament", "tournament", 2, ("parts",), ("results.json", "games.parquet")
)


class Journal:
    """Lines are only added, and each has a checksum. One that was cut short or damaged does not
    count, so its job is done again."""

    def __init__(self, folder: Path, kind: FolderKind) -> None:
        self.folder = folder
        self._kind = kind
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
                f"another {self._kind.run} is running in {self.folder}; "
                "wait for it, or use another `out`"
            ) from None
        try:
            yield
        finally:
            lock.release()

    def read_setup(self) -> dict[str, Any] | None:
        """What the folder's games were played with; None if it is new."""
        kind = self._kind
        if not self._setup.exists():
            names = (self._lines.name, *kind.folders, *kind.files)
            if taken := [name for name in names if (self.folder / name).exists()]:
                raise InputError(
                    f"{self.folder} has {taken[0]} but no setup.json; use another `out`"
                )
            return None
        stored = read_json(self._setup)
        stored = stored if isinstance(stored, dict) else {}
        if (found := stored.get("kind", TOURNAMENT.name)) != kind.name:
            raise InputError(
                f"{self.folder} holds a {found}, not a {kind.name}; use another folder"
            )
        check_format(stored.get("format"), kind.format, str(self._setup))
        seed = stored.get("seed")
        played_with = next((entry["seed"] for entry in self.entries() if "seed" in entry), seed)
        if type(seed) is not int or seed != played_with:
            raise self.damaged_setup()
        return stored

    def damaged_setup(self) -> InputError:
        return InputError(f"{self._setup} is damaged; use another `out`")

    def write_setup(self, setup: Mapping[str, Any]) -> None:
        kind = {} if self._kind == TOURNAMENT else {"kind": self._kind.name}
        stored = {"format": self._kind.format, **kind, **setup}
        write_text(self._setup, json.dumps(stored, indent=1) + "\n")

    def keep_only(self, is_kept: Callable[[Entry], bool]) -> None:
        if self._lines.exists():
            with replacing(self._lines) as temporary, temporary.open("wb") as file:
                file.writelines(map(_line, filter(is_kept, self.entries())))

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

    def sweep_temporaries(self) -> None:
        """Removes what a broken run left half written."""
        for name in ".", *self._kind.folders:
            for path in list((self.folder / name).glob(f".{HEX_NAME}.tmp")):
                path.unlink()


def check_same_facts(folder: Path, before: Mapping[str, Any], now: Mapping[str, Any]) -> None:
    for key, value in now.items():
        if before.get(key) != value:
            raise InputError(
                f"{folder} was begun with {_difference(key, before.get(key), value)}; "
                "go back to that, or use another `out`"
            )


def _line(entry: Entry) -> bytes:
    text = json.dumps(entry, separators=(",", ":")).encode()
    # The line break comes first, to part this line from one that was cut short.
    return b"\n%08x %s" % (zlib.crc32(text), text)


def _difference(key: str, before: object, now: object) -> str:
    if isinstance(before, dict) and isinstance(now, dict):
        inner = next(name for name in before | now if before.get(name) != now.get(name))
        return _difference(f"the game's {inner}", before.get(inner), now.get(inner))
    return f"{key} {shown(before)}, not {shown(now)}"
