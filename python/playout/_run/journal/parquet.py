"""A row for each game: a part for each job, and one file of them all at the end."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from playout._base.files import replacing
from playout._run.seatings import seatings
from playout._run.table import Arrays
from playout._run.workers.jobs import Job
from playout._run.workers.settings import RunSettings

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


def write_part(path: Path, job: Job, arrays: Arrays) -> None:
    block = seatings(job.settings.game.players)
    sides = np.tile([seating.players for seating in block], (len(job.deals), 1))
    names = pa.array(job.pair)
    is_forfeit = arrays["forfeits"] >= 0
    columns = [
        np.arange(job.deals.start, job.deals.stop).repeat(len(block)),
        np.tile(np.array([seating.rotation for seating in block], np.int32), len(job.deals)),
        *(names.take(seat) for seat in sides.T),
        *(pa.array(seat, mask=is_forfeit) for seat in arrays["scores"].T),
        *arrays["ranks"].T,
        pa.array(arrays["lengths"], mask=is_forfeit),
        names.take(pa.array(arrays["forfeits"], mask=~is_forfeit)),
    ]
    path.parent.mkdir(exist_ok=True)
    with replacing(path) as temporary, temporary.open("wb") as file:
        pq.write_table(pa.table(columns, schema=_schema(job.settings)), file, compression="zstd")


def join_parts(path: Path, parts: Iterable[Path], settings: RunSettings) -> None:
    schema = _schema(settings)
    with (
        replacing(path) as temporary,
        temporary.open("wb") as file,
        pq.ParquetWriter(file, schema, compression="zstd") as writer,
    ):
        rows = schema.empty_table()
        for part in parts:
            with pq.ParquetFile(part) as source:
                rows = pa.concat_tables([rows, source.read(use_threads=False)])
            while len(rows) >= ROW_GROUP:
                writer.write_table(rows[:ROW_GROUP])
                rows = rows[ROW_GROUP:]
        if len(rows):
            writer.write_table(rows)
