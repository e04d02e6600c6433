"""Today's columns for a data set of an older format, which reading must not change."""

import functools
import tempfile
from pathlib import Path

from playout._run.data.rows import Encoder
from playout._run.data.store import StoredGames
from playout._storage.parts import Part


def readable_file(part: StoredGames, kind: str, encoder: Encoder) -> Path:
    """The part's own file, or else an upgraded copy that lasts as long as this process."""
    path = part.files[kind].path
    if not part.is_old or kind == "games":  # whose columns have never changed
        return path
    copy = Path(_scratch().name, "-".join([*map(str, part.identity), path.name]))
    if not copy.exists():
        Part.write(copy, encoder.upgraded(part)[kind])
    return copy


@functools.cache
def _scratch() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="playout-")
