"""The parts of a data set that its journal vouches for."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from playout._base.messages import warn
from playout._storage.parts import Part
from playout._storage.run_folder import DATA_SET, RunFolder

_REMEDY = "delete it or move it away, and the same collect plays its games again"


@dataclass(frozen=True)
class StoredGames:
    """Consecutive games, with a file in `games/` and, if their moves are kept, in `moves/`."""

    deals: range
    moves: int
    files: dict[str, Part]

    def rows(self, kind: str, columns: Sequence[str] | None = None) -> Any:
        return self.files[kind].rows(columns, _REMEDY)


class Store:
    def __init__(self, folder: RunFolder) -> None:
        self.folder = folder.path
        self.journal = folder.journal

    def parts(self, verify: bool = True) -> list[StoredGames]:
        """Those whose files are all there, in order. A damaged one is refused."""
        whole: list[StoredGames] = []
        for part in sorted(self._listed(), key=lambda part: part.deals.start):
            there = [file for file in part.files.values() if file.path.exists()]
            for file in there if verify else ():
                file.read(_REMEDY)
            overlaps = whole and whole[-1].deals.stop > part.deals.start  # one was put back
            if len(there) == len(part.files) and not overlaps:
                whole.append(part)
        return whole

    def _listed(self) -> list[StoredGames]:
        """A part that was deleted and played again has two lines, of which the last counts."""
        by_deals: dict[range, StoredGames] = {}
        for entry in self.journal.entries():
            deals = range(*entry["deals"])
            files = {
                kind: Part(self._path(kind, deals), checksum)
                for kind, checksum in entry["checksums"].items()
            }
            by_deals[deals] = StoredGames(deals, entry["moves"], files)
        return list(by_deals.values())

    def add(self, deals: range, moves: int, contents: Mapping[str, bytes]) -> None:
        paths = {kind: self._path(kind, deals) for kind in contents}
        try:
            checksums = {kind: Part.write(paths[kind], contents[kind]).checksum for kind in paths}
            span = [deals.start, deals.stop]
            self.journal.add({"deals": span, "moves": moves, "checksums": checksums})
        except OSError:  # so that whoever reads the files directly finds both or neither
            for path in paths.values():
                path.unlink(missing_ok=True)
            raise

    def tidy(self, whole: Sequence[StoredGames]) -> None:
        """Leaves only these parts in the folders, so that no game will be there twice."""
        kept = {file.path for part in whole for file in part.files.values()}
        listed = {file.path for part in self._listed() for file in part.files.values()}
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


def file_name(deals: range) -> str:
    return f"{deals[0]:013}-{deals[-1]:013}.parquet"


def gaps(parts: Sequence[StoredGames], games: int) -> list[range]:
    """The deals below `games` that none of the parts has."""
    starts = [0, *(part.deals.stop for part in parts)]
    stops = [*(part.deals.start for part in parts), games]
    return [gap for gap in map(range, starts, stops) if gap]
