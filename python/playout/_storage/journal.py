"""A line for each piece of a run that is done."""

import json
import os
import time
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeAlias

from playout._base.writing import replacing

Entry: TypeAlias = dict[str, Any]

SYNC_SECONDS = 1.0


class Journal:
    """Lines are only added, and each has a checksum. One that was cut short or damaged does not
    count, so its work is done again."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._synced = time.monotonic()

    def entries(self) -> Iterator[Entry]:
        if not self.path.exists():
            return
        with self.path.open("rb") as file:
            for line in file:
                checksum, _, text = line.strip().partition(b" ")
                if checksum == b"%08x" % zlib.crc32(text) and text:
                    yield json.loads(text)

    def add(self, entry: Entry, *, sync: bool = False) -> None:
        """With `sync`, the line is on the disk before whatever is written next."""
        try:
            with self.path.open("ab") as file:
                file.write(_line(entry))
                if sync or time.monotonic() - self._synced > SYNC_SECONDS:
                    file.flush()
                    os.fsync(file.fileno())
                    self._synced = time.monotonic()
        except OSError as error:
            raise OSError(error.errno, error.strerror, str(self.path)) from None

    def keep_only(self, is_kept: Callable[[Entry], bool]) -> None:
        if self.path.exists():
            with replacing(self.path) as temporary, temporary.open("wb") as file:
                file.writelines(map(_line, filter(is_kept, self.entries())))


def _line(entry: Entry) -> bytes:
    text = json.dumps(entry, separators=(",", ":")).encode()
    # The line break comes first, to part this line from one that was cut short.
    return b"\n%08x %s" % (zlib.crc32(text), text)
