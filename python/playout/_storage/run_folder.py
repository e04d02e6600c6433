"""A run's folder: its lock, the setup that it was begun with, and its journal."""

from __future__ import annotations

import contextlib
import json
import zlib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from playout._base.messages import shown
from playout._base.paths import PathLike, out_path
from playout._base.reading import check_format, read_json
from playout._base.writing import write_text
from playout._execution.output import OUTPUT_FILES
from playout._execution.play.restarts import SpoiledRun
from playout._execution.play.seatings import filler_of
from playout._execution.settings import RunSettings
from playout._model.game import Game
from playout._model.game_ref import game_fields, stored_game
from playout._model.registry import built_in_games, rules_have_changed
from playout._storage.journal import Journal
from playout._storage.locks import locked
from playout.errors import InputError

HEX_NAME = "[0-9a-f]" * 16


class FolderKind(NamedTuple):
    name: str
    run: str  # that writes it
    format: int  # today's
    files: tuple[str, ...] = ()  # patterns of what it writes besides the setup and the journal
    keeps_output: bool = False  # what its bots print

    @property
    def patterns(self) -> tuple[str, ...]:
        return (*self.files, OUTPUT_FILES) if self.keeps_output else self.files


TOURNAMENT = FolderKind(
    "tournament", "tournament", 3, ("parts", "results.json", "games.parquet"), keeps_output=True
)
COMPARISON = FolderKind("comparison", "comparison", 2, keeps_output=True)
TUNING = FolderKind("tuning run", "tuning run", 2)
STUDY = FolderKind("balance study", "balance study", 1, ("models",))
DATA_SET = FolderKind("data set", "collect", 2, ("games", "moves"))


class RunFolder:
    """A setup has the run's game and seed, the facts that its kind adds, and its bots' digests.

    `setup` is empty if the folder is new, and in today's format whatever the folder's is.
    """

    def __init__(self, path: Path, kind: FolderKind) -> None:
        self.path = path
        self.kind = kind
        self.journal = Journal(path / "journal.log")
        self._setup_file = path / "setup.json"
        self.setup = self._read_setup()

    def checked_facts(self, settings: RunSettings, facts: Mapping[str, Any]) -> dict[str, Any]:
        """These, with those that all runs have. Refuses a folder that was begun with others."""
        now = game_fields(settings.game) | {"seed": settings.seed, **facts}
        if self.setup:
            check_same_facts(self.path, self.setup, now)
        return now

    def write_setup(self, setup: Mapping[str, Any]) -> None:
        self.setup = {"format": self.kind.format, "kind": self.kind.name, **setup}
        stored = self.setup | {"checksum": _checksum(self.setup)}
        write_text(self._setup_file, json.dumps(stored, indent=1) + "\n")

    def sweep_temporaries(self) -> None:
        """Removes what a broken run left half written."""
        for folder in ".", *self.kind.files:
            for path in list(self.path.glob(f"{folder}/.{HEX_NAME}.tmp")):
                path.unlink()

    def _read_setup(self) -> dict[str, Any]:
        if not self._setup_file.exists():
            patterns = self.journal.path.name, *self.kind.patterns
            if taken := next((path for one in patterns for path in self.path.glob(one)), None):
                name = taken.relative_to(self.path)
                raise InputError(f"{self.path} has {name} but no setup.json; use another `out`")
            return {}
        stored = read_json(self._setup_file)
        stored = stored if isinstance(stored, dict) else {}
        with contextlib.suppress(KeyError, TypeError):
            if setup := self._in_todays_format(stored):
                if setup["game"] not in built_in_games():  # it may not be loaded
                    return setup
                # An option that the game has gained since was at its default.
                return setup | game_fields(stored_game(setup, self.path))
        raise InputError(f"{self._setup_file} is damaged; use another `out`")

    def _in_todays_format(self, stored: dict[str, Any]) -> dict[str, Any] | None:
        """None if it is not as it was written."""
        kind = self.kind
        if (stored.get("kind"), stored.get("format")) == (kind.name, kind.format):
            return stored if stored.pop("checksum") == _checksum(stored) else None
        from playout._storage import migrations

        if "format" in stored and (found := migrations.kind_of(stored)) != kind.name:
            raise InputError(f"{self.path} holds a {found}, not a {kind.name}; use another folder")
        check_format(stored.get("format"), kind.format, str(self._setup_file))
        return migrations.upgraded_setup(stored, self.journal)


@contextlib.contextmanager
def opened(out: PathLike | None, kind: FolderKind) -> Iterator[RunFolder | None]:
    """For a run to write to. Without `out`, there is no folder."""
    if out is None:
        yield None
        return
    path = out_path(out)
    if path.exists() and not path.is_dir():
        raise InputError(f"out must be a folder, but {path} is a file")
    refusal = f"another {kind.run} is running in {path}; wait for it, or use another `out`"
    with locked(path / ".lock", refusal):
        folder = RunFolder(path, kind)
        try:
            yield folder
        except SpoiledRun as spoiled:
            bots = spoiled.bots
            if kind != DATA_SET:  # whose lines stand for files, which `collect` removes
                folder.journal.keep_only(lambda entry: bots.isdisjoint(entry.get("bots", bots)))
            raise


def seed_in(folder: RunFolder | None, given: object) -> object:
    """Without a given seed, a folder that was begun supplies its own."""
    return folder.setup.get("seed") if folder and given is None else given


def filler_in(setup: Mapping[str, Any] | None, game: Game) -> str | None:
    """Who fills the seats that two bots leave. A folder that was begun with pairs keeps its own."""
    return setup.get("filler") if setup and setup.get("tables") != "mixed" else filler_of(game)


def _checksum(setup: Mapping[str, Any]) -> int:
    return zlib.crc32(json.dumps(setup, sort_keys=True).encode())


def check_same_facts(path: Path, before: Mapping[str, Any], now: Mapping[str, Any]) -> None:
    if before.get("game") == now["game"] and before.get("rules_version") != now.get(
        "rules_version"
    ):
        raise InputError(
            f"{rules_have_changed(now['game'], path)}; go back to them, or use another `out`"
        )
    for key, value in now.items():
        if before.get(key) != value:
            raise InputError(
                f"{path} was begun with {_difference(key, before.get(key), value)}; "
                "go back to that, or use another `out`"
            )


def _difference(key: str, before: object, now: object) -> str:
    if isinstance(before, dict) and isinstance(now, dict):
        inner = next(name for name in before | now if before.get(name) != now.get(name))
        return _difference(f"the game's {inner}", before.get(inner), now.get(inner))
    return f"{key} {shown(before)}, not {shown(now)}"
