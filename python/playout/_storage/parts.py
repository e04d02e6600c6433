"""A file that holds the rows of one task, and is known by its checksum."""

from __future__ import annotations

import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from playout._base.writing import replacing
from playout.errors import InputError

_REMEDY = "run it again to repair that"


class Part(NamedTuple):
    path: Path
    checksum: int

    @staticmethod
    def at(path: Path) -> Part | None:
        """The part as it is now; None if it is gone."""
        return Part(path, zlib.crc32(path.read_bytes())) if path.is_file() else None

    @staticmethod
    def write(path: Path, content: bytes) -> Part:
        path.parent.mkdir(exist_ok=True)
        with replacing(path) as temporary:
            temporary.write_bytes(content)
        return Part(path, zlib.crc32(content))

    def rows(self, columns: Sequence[str] | None = None, remedy: str = _REMEDY) -> Any:
        import pyarrow as pa  # slow to import
        import pyarrow.parquet as pq

        return pq.ParquetFile(pa.BufferReader(self.read(remedy))).read(columns, use_threads=False)

    def read(self, remedy: str = _REMEDY) -> bytes:
        content = self.path.read_bytes()
        if zlib.crc32(content) != self.checksum:
            raise InputError(f"{self.path} is damaged; {remedy}")
        return content
