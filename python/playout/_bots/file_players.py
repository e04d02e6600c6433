"""Built-in bots that have read files, such as `nash` with a saved solution."""

import hashlib
import time
from collections.abc import Hashable, Iterable
from dataclasses import dataclass

from playout._base.paths import path_of, stamp_of
from playout._bots.players import NativePlayer
from playout.errors import InputError

# A second write within one tick of the file system's clock would leave the stamp as it is.
_TICK_NS = 50 * 10**6


def versions_of(paths: Iterable[str]) -> dict[str, Hashable]:
    """A version equals a later one only if the file is known to be unchanged."""
    return {path: _version_of(path) for path in paths}


def mark_of(path: str) -> str:
    """Tells such files apart on any machine. They may be huge, and their start says what for."""
    try:
        with path_of(path).open("rb") as file:
            return hashlib.sha256(file.read(2**16)).hexdigest()
    except (InputError, OSError):
        return ""


def _version_of(path: str) -> Hashable:
    stamp = stamp_of(path)
    if stamp is None or abs(time.time_ns() - stamp.changed_ns) < _TICK_NS:
        return object()
    return stamp


@dataclass(eq=False)
class FilePlayer(NativePlayer):
    versions: dict[str, Hashable]

    @property
    def files(self) -> dict[str, Hashable]:
        return self.versions

    @property
    def is_current(self) -> bool:
        return versions_of(self.versions) == self.versions
