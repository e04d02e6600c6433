"""The parts of a data set that its journal vouches for."""

from __future__ import annotations

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from playout._base.messages import warn
from playout._storage.journal import Entry
from playout._storage.parts import Part
from playout._storage.run_folder import DATA_SET, RunFolder
from playout.errors import InputError

DATA_FORMAT = 2  # of a part's files
_REMEDY = "delete it or move it away, and the same collect plays its games again"


@dataclass(frozen=True)
class StoredGames:
    """Consecutive games, with a file in `games/` and, if their moves are kept, in `moves/`."""

    store: Store
    deals: range
    moves: int
    files: dict[str, Part]
    identity: list[int]  # the checksums that its files were first written with
    is_old: bool  # its files are of an older format

    def rows(self, kind: str, columns: Sequence[str] | None = None) -> Any:
        try:
            return self.files[kind].rows(columns, _REMEDY)
        except InputError:  # a collect may have upgraded it meanwhile
            now = (one for one in self.store.listed() if one.identity == self.identity)
            return next(now, self).files[kind].rows(columns, _REMEDY)


class Store:
    def __init__(self, folder: RunFolder) -> None:
        self.folder = folder.path
        self.journal = folder.journal

    def parts(self, verify: bool = True) -> list[StoredGames]:
        """Those whose files are all there, in order. A damaged one is refused."""
        whole: list[StoredGames] = []
        for part in sorted(self.listed(), key=lambda part: part.deals.start):
            there = [file for file in part.files.values() if file.path.exists()]
            for file in there if verify else ():
                file.read(_REMEDY)
            overlaps = whole and whole[-1].deals.stop > part.deals.start  # one was put back
            if len(there) == len(part.files) and not overlaps:
                whole.append(part)
        return whole

    def listed(self) -> list[StoredGames]:
        """A part that was upgraded, or played again, has several lines. The last counts."""
        by_deals = {range(*entry["deals"]): entry for entry in self.journal.entries()}
        return [self._part(deals, entry) for deals, entry in by_deals.items()]

    def _part(self, deals: range, entry: Entry) -> StoredGames:
        files = {
            kind: Part(self._path(kind, deals), checksum)
            for kind, checksum in entry["checksums"].items()
        }
        for kind, checksum in entry.get("coming", {}).items():  # its upgrade was interrupted
            if (found := Part.at(files[kind].path)) and found.checksum == checksum:
                files[kind] = found
        identity = entry.get("identity", list(entry["checksums"].values()))
        is_old = entry.get("format") != DATA_FORMAT
        return StoredGames(self, deals, entry["moves"], files, identity, is_old)

    def add(self, deals: range, moves: int, contents: Mapping[str, bytes]) -> None:
        try:
            self._write(_entry(deals, moves), deals, contents)
        except OSError:  # so that whoever reads the files directly finds both or neither
            for kind in contents:
                self._path(kind, deals).unlink(missing_ok=True)
            raise

    def replace(self, part: StoredGames, contents: Mapping[str, bytes]) -> None:
        """Gives an old part new files. At every moment, the journal vouches for those it has."""
        entry = _entry(part.deals, part.moves) | {"identity": part.identity}
        present = {kind: file.checksum for kind, file in part.files.items()}
        coming = {kind: zlib.crc32(content) for kind, content in contents.items()}
        self.journal.add(entry | {"checksums": present, "coming": coming}, sync=True)
        self._write(entry, part.deals, contents)

    def _write(self, entry: Entry, deals: range, contents: Mapping[str, bytes]) -> None:
        checksums = {
            kind: Part.write(self._path(kind, deals), content).checksum
            for kind, content in contents.items()
        }
        self.journal.add(entry | {"checksums": checksums, "format": DATA_FORMAT})

    def tidy(self, whole: Sequence[StoredGames]) -> None:
        """Leaves only these parts in the folders, so that no game will be there twice."""
        kept = {file.path for part in whole for file in part.files.values()}
        listed = {file.path for part in self.listed() for file in part.files.values()}
        for kind in DATA_SET.files:
            for path in sorted(set((self.folder / kind).glob("*.parquet")) - kept):
                if path in listed:  # its other half is gone, or other parts have its games
                    path.unlink()
                else:
                    self._put_aside(path)

    def _put_aside(self, path: Path) -> None:
        home = self.folder / "unlisted" / path.parent.name
        home.mkdir(parents=True, exist_ok=True)
        aside = home / path.name
        while aside.exists():
            aside = aside.with_stem(f"{aside.stem}+")
        path.rename(aside)
        warn(f"the journal does not list {path}; it is now {aside}")

    def _path(self, kind: str, deals: range) -> Path:
        return self.folder / Path(kind).name / file_name(deals)


def _entry(deals: range, moves: int) -> Entry:
    return {"deals": [deals.start, deals.stop], "moves": moves}


def file_name(deals: range) -> str:
    return f"{deals[0]:013}-{deals[-1]:013}.parquet"


def gaps(parts: Sequence[StoredGames], games: int) -> list[range]:
    """The deals below `games` that none of the parts has."""
    starts = [0, *(part.deals.stop for part in parts)]
    stops = [*(part.deals.start for part in parts), games]
    return [gap for gap in map(range, starts, stops) if gap]
