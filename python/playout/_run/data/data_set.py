"""A folder that `collect` has written, opened for reading."""

from __future__ import annotations

import bisect
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from playout._base import numbers
from playout._base.messages import shown
from playout._base.paths import PathLike, path_of
from playout._base.pickling import PublicName
from playout._model.game import Game
from playout._model.game_ref import game_fields
from playout._model.loading import GameLike
from playout._model.record import Record, record_of
from playout._model.registry import is_built_in
from playout._model.state import State
from playout._run.data.batches import Batches
from playout._run.data.copies import readable_file
from playout._run.data.setup import Setup
from playout._run.data.store import Store, StoredGames, file_name, gaps
from playout._storage.run_folder import DATA_SET, RunFolder
from playout.errors import InputError, InputTypeError


class DataSet:
    """Stored games. Get one from `playout.collect` or `playout.load_data`."""

    folder: Path  # as an absolute path
    game: Game  # with its options
    bots: tuple[str, ...]  # their names, by seat
    bot_versions: tuple[int | None, ...]  # None for a Python bot
    seed: int  # the same seed gives the same games
    start: State | None  # the position that its games began in, if one was given
    explore: float  # the chance that a move was replaced by a random one
    fields: tuple[str, ...]  # those of the mover's view that `move_rows` has as columns
    games: int  # how many it holds
    moves: int  # 0 if it was collected without them

    def __init__(self, folder: Path, setup: Setup, parts: Sequence[StoredGames]) -> None:
        if not isinstance(setup, Setup):
            raise InputTypeError("get a DataSet from playout.collect or playout.load_data")
        self._plan, self._encoder, self._parts = setup.plan, setup.encoder, list(parts)
        self.folder, self.game, self.seed = folder, setup.plan.game, setup.plan.seed
        self.bots, self.bot_versions, self.fields = setup.bots, setup.bot_versions, setup.fields
        self.start = None if setup.plan.start is None else setup.plan.start.copy()
        self.explore = setup.plan.explore
        self.games = parts[-1].deals.stop
        self.moves = sum(part.moves for part in parts)

    @property
    def game_rows(self) -> Any:
        """A pyarrow dataset with a row for each game, in order."""
        return self._dataset("games")

    @property
    def move_rows(self) -> Any:
        """A pyarrow dataset with a row for each move, in order; None without moves."""
        return self._dataset("moves") if self._plan.moves else None

    def batches(
        self, rows: int = 4096, shuffle: int | None = None, *, games: range | None = None
    ) -> Batches:
        """Every move once, with its view, in batches of `rows`.

        `shuffle` is a seed; without one the moves are in order. `games` keeps to a range of games.
        """
        self._require_moves()
        games = range(self.games) if games is None else games
        if not isinstance(games, range):
            raise InputTypeError(f"games must be a range, such as range(100), not {shown(games)}")
        if games.step != 1 or not 0 <= games.start < games.stop <= self.games:
            raise InputError(f"games must be a part of range({self.games}), not {shown(games)}")
        moves = range(self._first_move(games.start), self._first_move(games.stop))
        return Batches(self._plan, self._parts, moves, rows, shuffle, (self, games))

    def _batches_of(self, games: range, rows: int, shuffle: int | None) -> Batches:
        return self.batches(rows, shuffle, games=games)

    def record(self, index: int) -> Record:
        """One of the games, to look at. It runs no bot."""
        self._require_moves()
        index = numbers.whole(index, "index", 0, self.games - 1)
        rows = self._parts[self._part_of(index)].rows("moves", ["index", "seat", "action"])
        begin, end = rows["index"].to_numpy().searchsorted([index, index + 1])
        own = rows[begin:end]
        moves = list(zip(own["seat"].to_pylist(), own["action"].to_pylist(), strict=True))
        place = self.seed, index, 0
        return record_of(
            self.game, self.bots, self.bot_versions, *place, moves, start=self._plan.start
        )

    def to_dict(self) -> dict[str, Any]:
        """The summary as plain data, which `playout collect --json` prints."""
        return {
            "folder": str(self.folder),
            **game_fields(self.game),
            "bots": list(self.bots),
            "bot_versions": list(self.bot_versions),
            "seed": self.seed,
            "explore": self.explore,
            "fields": list(self.fields),
            "games": self.games,
            "moves": self.moves,
            **({} if self.start is None else {"start": self.start.to_dict()}),
        }

    def _dataset(self, kind: str) -> Any:
        import pyarrow.dataset as ds  # slow to import

        # pyarrow goes by names alone
        parts = _same_parts(_folder_at(self.folder), _identities(self._parts))
        scan = ds.ParquetFragmentScanOptions(page_checksum_verification=True)
        paths = [str(readable_file(part, kind, self._encoder)) for part in parts]
        return ds.dataset(paths, format=ds.ParquetFileFormat(default_fragment_scan_options=scan))

    def _require_moves(self) -> None:
        if not self._plan.moves:
            raise InputError(f"{self.folder} has no moves: it was collected with moves=False")

    def _part_of(self, index: int) -> int:
        return bisect.bisect_right(self._parts, index, key=lambda part: part.deals.start) - 1

    def _first_move(self, index: int) -> int:
        place = self._part_of(index)
        within = self._parts[place].rows("moves", ["index"])["index"].to_numpy().searchsorted(index)
        return sum(part.moves for part in self._parts[:place]) + int(within)

    def __reduce__(self) -> tuple[Any, ...]:
        own_game = [] if is_built_in(self.game._type) else [self.game]
        arguments = str(self.folder), _identities(self._parts), *own_game
        return PublicName("playout:DataSet._reopened"), arguments

    @staticmethod
    def _reopened(path: str, identities: list[list[int]], game: Game | None = None) -> DataSet:
        folder = _folder_at(path)
        parts = _same_parts(folder, identities)
        return DataSet(folder.path, Setup.of(folder, game), parts)

    def __repr__(self) -> str:
        moves = f" and {self.moves:,} moves" if self.moves else ""
        return f"<playout.DataSet of {self.games:,} games{moves} of {self.game}, in {self.folder}>"


def _identities(parts: Sequence[StoredGames]) -> list[list[int]]:
    return [part.identity for part in parts]


def _same_parts(folder: RunFolder, identities: list[list[int]]) -> list[StoredGames]:
    """The games that a DataSet had, though the folder may have grown since."""
    parts = Store(folder).parts(verify=False)[: len(identities)]
    if _identities(parts) != identities:
        raise InputError(
            f"{folder.path} no longer has the games that this data set was opened with; "
            "playout.load_data opens those that it has now"
        )
    return parts


def _folder_at(path: PathLike) -> RunFolder:
    folder = RunFolder(path_of(path).absolute(), DATA_SET)
    if not folder.setup:
        raise InputError(f"{path} is not a data set: it has no setup.json")
    return folder


def load_data(path: PathLike, *, game: GameLike | None = None) -> DataSet:
    """Opens a folder that `collect` has written, and checks every file. It runs no bot.

    A folder never gets code imported, so give a game of your own as `game`, unless it is loaded.
    """
    folder = _folder_at(path)
    setup = Setup.of(folder, game)
    parts, games = Store(folder).parts(), folder.setup["games"]
    missing = gaps(parts, games)
    if not parts:
        raise InputError(f"{path} has no games yet; run the same collect again to play them")
    if missing and missing[0].start < parts[-1].deals.stop:
        raise InputError(
            f"{path} lacks the games {missing[0][0]:,} to {missing[0][-1]:,}, such as a "
            f"file {file_name(missing[0])}; the same collect plays them again"
        )
    if missing:
        warnings.warn(
            f"{path} has {missing[0].start:,} of its {games:,} games; "
            "the same collect goes on with the rest",
            stacklevel=2,
        )
    return DataSet(folder.path, setup, parts)
