"""Gathers games into parts, and stores those in order while the next games are played."""

from __future__ import annotations

import shutil
import time
from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Self

from playout._base.text import size_text
from playout._execution.play.simulation import Simulated
from playout._run.data.rows import Encoder
from playout._run.data.store import Store
from playout.errors import BotError, InputError, RulesError

PART_BYTES = 3 * 2**20  # before compression
# A part is stored at least this often, in seconds: soon at first, and later in fewer files.
FIRST_WAIT = 1.0
LONGEST_WAIT = 30.0
MAX_ENCODERS = 8


class PartWriter:
    """Use it in a `with`. `games` is how many are to come, for which there must be room."""

    def __init__(self, store: Store, encoder: Encoder, games: int, threads: int) -> None:
        self._store = store
        self._encoder = encoder
        self._games_left = games
        self._spare_threads = min(threads - 1, MAX_ENCODERS)
        self._pool = ThreadPoolExecutor(max(1, self._spare_threads), "playout")
        self._gathered: list[Simulated] = []
        self._encoding: deque[tuple[range, int, Future[dict[str, bytes]]]] = deque()
        self._began = self._last_part = time.monotonic()
        self._games_stored = self._bytes_stored = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        with self._pool:
            if error is None or isinstance(error, BotError | RulesError | KeyboardInterrupt):
                self._games_left = 0
                self._end_part(leave=0)

    def add(self, played: Simulated) -> None:
        if self._gathered and self._gathered[-1].deals.stop != played.deals.start:
            self._end_part(self._spare_threads)
        self._gathered.append(played)
        now = time.monotonic()
        if sum(one.bytes for one in self._gathered) >= PART_BYTES:
            self._end_part(self._spare_threads if self._games_stored else 0)
        elif now - self._last_part >= min(LONGEST_WAIT, max(FIRST_WAIT, (now - self._began) / 4)):
            self._end_part(leave=0)

    def _end_part(self, leave: int) -> None:
        """Stores all but `leave` of the parts that have been ended."""
        gathered, self._gathered = self._gathered, []
        if gathered:
            deals = range(gathered[0].deals.start, gathered[-1].deals.stop)
            moves = sum(len(one.moves.actions) for one in gathered if one.moves)
            self._encoding.append((deals, moves, self._pool.submit(self._encoder.files, gathered)))
        self._last_part = time.monotonic()
        while len(self._encoding) > leave:
            deals, moves, contents = self._encoding.popleft()
            self._store.add(deals, moves, contents.result())
            self._games_left -= len(deals)
            self._games_stored += len(deals)
            self._bytes_stored += sum(map(_bytes_of_rows, contents.result().values()))
            self._check_room()

    def _check_room(self) -> None:
        needed = self._games_left * self._bytes_stored // self._games_stored
        free = shutil.disk_usage(self._store.folder).free
        if needed > free:
            raise InputError(
                f"the {self._games_left:,} games to come need about {size_text(needed)}, but "
                f"{self._store.folder} has room for {size_text(free)}. What it has is kept: make "
                "room and run again, or ask for fewer games"
            )


def _bytes_of_rows(parquet: bytes) -> int:
    """Without the footer, which would make a small first part look costly."""
    return len(parquet) - int.from_bytes(parquet[-8:-4], "little")
