"""The files that a bot's code has read while it was loaded, such as a network's weights."""

from collections import defaultdict
from contextlib import AbstractContextManager
from pathlib import Path

from playout._base.paths import FileStamp, stamp_of
from playout._base.reads import watching_reads
from playout._bots.libraries import is_installed

_read: defaultdict[Path, dict[Path, FileStamp | None]] = defaultdict(dict)  # by the bot's folder


def noting_data(folder: Path) -> AbstractContextManager[None]:
    def note(path: Path) -> None:
        if _is_data(path):
            _read[folder].setdefault(path, stamp_of(path))

    return watching_reads(note)


def has_new_data(folder: Path) -> bool:
    return any(stamp != stamp_of(path) for path, stamp in _read.get(folder, {}).items())


def forget_data(folder: Path) -> None:
    _read.pop(folder, None)


def _is_data(path: Path) -> bool:
    """Unlike code, the system's own files and what libraries keep for themselves."""
    is_kept_aside = any(part in (".cache", "__pycache__") for part in path.parts)
    is_of_system = path.parts[1] in ("proc", "sys")
    return not (path.suffix == ".py" or is_kept_aside or is_of_system or is_installed(path))
