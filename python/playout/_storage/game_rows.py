"""A row for each game: a part for each task, and one file of them all at the end."""

import io
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from playout._base.writing import replacing
from playout._execution.play.table import Arrays
from playout._execution.settings import RunSettings
from playout._execution.tasks.match import MatchTask
from playout._storage.parts import Part

GAMES_FORMAT = 1
ROW_GROUP = 2**17


def _schema(settings: RunSettings) -> Any:
    by_seat = {"bot": pa.string(), "score": pa.int32(), "rank": pa.int32()}
    columns = {"index": pa.int64(), "rotation": pa.int32()}
    for name, kind in by_seat.items():
        columns |= {f"{name}_{seat}": kind for seat in range(settings.game.players)}
    columns |= {"length": pa.int32(), "forfeit": pa.string()}
    facts = {"playout_format": GAMES_FORMAT, "game": settings.game, "seed": settings.seed}
    return pa.schema(columns, {key: str(value) for key, value in facts.items()})


def part_bytes(task: MatchTask, arrays: Arrays) -> bytes:
    block = task.block.seatings
    sides = np.tile(task.block.sides_by_seat, (len(task.deals), 1))
    names = pa.array(task.names)
    is_forfeit = arrays["forfeits"] >= 0
    columns = [
        np.arange(task.indexes.start, task.indexes.stop).repeat(len(block)),
        np.tile(np.array([seating.rotation for seating in block], np.int32), len(task.deals)),
        *(names.take(seat) for seat in sides.T),
        *(pa.array(seat, mask=is_forfeit) for seat in arrays["scores"].T),
        *arrays["ranks"].T,
        pa.array(arrays["lengths"], mask=is_forfeit),
        names.take(pa.array(arrays["forfeits"], mask=~is_forfeit)),
    ]
    content = io.BytesIO()
    pq.write_table(pa.table(columns, schema=_schema(task.settings)), content, compression="zstd")
    return content.getvalue()


def join_parts(path: Path, parts: Iterable[Part], settings: RunSettings) -> None:
    schema = _schema(settings)
    with (
        replacing(path) as temporary,
        temporary.open("wb") as file,
        pq.ParquetWriter(file, schema, compression="zstd") as writer,
    ):
        rows = schema.empty_table()
        for part in parts:
            rows = pa.concat_tables([rows, part.rows()])
            while len(rows) >= ROW_GROUP:
                writer.write_table(rows[:ROW_GROUP])
                rows = rows[ROW_GROUP:]
        if len(rows):
            writer.write_table(rows)
