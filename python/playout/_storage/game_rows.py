"""A row for each game: a part for each job, and one file of them all at the end."""

import io
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from playout._base import _core
from playout._base.writing import replacing
from playout._execution.play.seatings import Names, duel
from playout._execution.play.table import Arrays, Seating
from playout._execution.play.tally import Tally
from playout._execution.settings import RunSettings
from playout._model.game import Game
from playout._model.totals import Moments, SeatingTotals
from playout._run.workers.jobs import Job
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


def part_bytes(job: Job, arrays: Arrays) -> bytes:
    block = job.block.seatings
    sides = np.tile([seating.players for seating in block], (len(job.deals), 1))
    names = pa.array(job.names)
    is_forfeit = arrays["forfeits"] >= 0
    columns = [
        np.arange(job.indexes.start, job.indexes.stop).repeat(len(block)),
        np.tile(np.array([seating.rotation for seating in block], np.int32), len(job.deals)),
        *(names.take(seat) for seat in sides.T),
        *(pa.array(seat, mask=is_forfeit) for seat in arrays["scores"].T),
        *arrays["ranks"].T,
        pa.array(arrays["lengths"], mask=is_forfeit),
        names.take(pa.array(arrays["forfeits"], mask=~is_forfeit)),
    ]
    content = io.BytesIO()
    pq.write_table(pa.table(columns, schema=_schema(job.settings)), content, compression="zstd")
    return content.getvalue()


def _rows(part: Part) -> Any:
    return pq.ParquetFile(pa.BufferReader(part.read())).read(use_threads=False)


def agrees_with(part: Part, game: Game, pair: Names, deals: range, tally: Tally) -> bool:
    """For a part that was stored without a checksum: whether its rows add up to its tally."""
    block = duel(game).seatings
    try:
        rows = _rows(part)
        rows.validate(full=True)
        for place, (seating, totals) in enumerate(zip(block, tally.totals.seatings, strict=True)):
            games = rows[place :: len(block)]
            if _sums(games, game) != _expected_sums(seating, totals, pair, deals):
                return False
    except (pa.ArrowException, OSError, KeyError, ValueError):
        return False
    return True


def _sums(games: Any, game: Game) -> list[object]:
    def moments(name: str) -> Moments:
        values = games[name].drop_null().to_numpy().astype(np.int64)
        return Moments(len(values), int(values.sum()), int(values @ values))

    seats = range(game.players)
    is_first = np.array([games[f"rank_{seat}"].to_numpy() == 1 for seat in seats])
    shares = is_first * (_core.WHOLE_WIN // np.maximum(1, is_first.sum(axis=0)))
    return [
        games["index"].to_pylist(),
        games["rotation"].unique().to_pylist(),
        [games[f"bot_{seat}"].unique().to_pylist() for seat in seats],
        [moments(f"score_{seat}") for seat in seats],
        shares.sum(axis=1).tolist(),
        moments("length").sum,
        games["forfeit"].null_count,
    ]


def _expected_sums(
    seating: Seating, totals: SeatingTotals, pair: Names, deals: range
) -> list[object]:
    return [
        list(deals),
        [seating.rotation],
        [[pair[side]] for side in seating.players],
        list(totals.scores),
        list(totals.shares),
        totals.lengths,
        totals.scores[0].count,
    ]


def join_parts(path: Path, parts: Iterable[Part], settings: RunSettings) -> None:
    schema = _schema(settings)
    with (
        replacing(path) as temporary,
        temporary.open("wb") as file,
        pq.ParquetWriter(file, schema, compression="zstd") as writer,
    ):
        rows = schema.empty_table()
        for part in parts:
            rows = pa.concat_tables([rows, _rows(part)])
            while len(rows) >= ROW_GROUP:
                writer.write_table(rows[:ROW_GROUP])
                rows = rows[ROW_GROUP:]
        if len(rows):
            writer.write_table(rows)
