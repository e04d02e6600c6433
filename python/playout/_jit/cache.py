"""Keeps the machine code of games and bots on disk, under a key of all that it was made from."""

import contextlib
import functools
import hashlib
import importlib.metadata
import json
import os
import sys
from pathlib import Path
from typing import Any, NamedTuple

import llvmlite.binding
import numpy as np

from playout._base import _core
from playout._base.messages import PACKAGE_FOLDER
from playout._base.writing import replacing

_FORMAT = 1
_MOST_FILES = 500
_CHECKSUM_BYTES = 32


class ObjectFile(NamedTuple):
    code: bytes
    entries: list[str]  # their symbols, or "" for one that is absent
    facts: Any  # what its owner must know of it, as JSON can hold it
    needs: list[str]  # symbols of numba or C; with none it loads without the slow import of numba
    can_be_kept: bool = True


def key_of(*source: object) -> str:
    settings = sorted(
        (name, value) for name, value in os.environ.items() if name.startswith("NUMBA_")
    )
    return hashlib.sha256(ascii((_compiler(), settings, source)).encode()).hexdigest()[:32]


@functools.cache
def _compiler() -> object:
    sources = sorted(
        file
        for folder in ("_base", "_jit", "_model", "rules")
        for file in (PACKAGE_FOLDER / folder).rglob("*.py")
    )
    processor = (
        llvmlite.binding.get_host_cpu_name(),
        llvmlite.binding.get_host_cpu_features().flatten(),
    )
    versions = (
        _FORMAT,
        sys.version,
        importlib.metadata.version("numba"),
        llvmlite.__version__,
        np.__version__,
    )
    digest = hashlib.sha256(b"".join(map(Path.read_bytes, sources))).hexdigest()
    limits = _core.MAX_ACTIONS, _core.MAX_SEATS
    return versions, processor, digest, limits, _core.foreign_constants()


def _folder() -> Path:
    usual = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "playout"
    return Path(os.environ.get("PLAYOUT_CACHE") or usual)


def read(key: str) -> ObjectFile | None:
    """None also for a file that is damaged, or that another user could have put there."""
    with contextlib.suppress(OSError, RuntimeError):
        path = _folder() / f"{key}.code"
        data = path.read_bytes()
        checksum, content = data[:_CHECKSUM_BYTES], data[_CHECKSUM_BYTES:]
        if path.stat().st_uid == os.getuid() and checksum == _checksum(key, content):
            facts, _, code = content.partition(b"\n")
            return ObjectFile(code, *json.loads(facts))
    return None


def write(key: str, made: ObjectFile) -> None:
    """A cache that cannot be written only costs time."""
    content = json.dumps(made[1:]).encode() + b"\n" + made.code
    with contextlib.suppress(OSError, RuntimeError):
        _folder().mkdir(0o700, parents=True, exist_ok=True)
        with replacing(_folder() / f"{key}.code") as temporary:
            temporary.write_bytes(_checksum(key, content) + content)
        for old in sorted(_folder().glob(f"{'[0-9a-f]' * len(key)}.code"), key=os.path.getmtime)[
            :-_MOST_FILES
        ]:
            old.unlink()


def _checksum(key: str, content: bytes) -> bytes:
    return hashlib.sha256(key.encode() + content).digest()
