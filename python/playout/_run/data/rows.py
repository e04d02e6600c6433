"""The Parquet files of a data set, from games that were played. docs/data.md lists the columns."""

from __future__ import annotations

import io
import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from playout._base import _core
from playout._execution.play.recording import Moves
from playout._execution.play.simulation import Simulated, Simulation
from playout._model.columns import field_columns, game_columns, names_at
from playout._model.game import Game
from playout._run.data.store import DATA_FORMAT, StoredGames

FIELD_BYTES = 2**24  # that are in memory at once

_COUNTING = ("index", "step")
_FIGURES = ("value", "win_chance", "rating")
# The columns of the moves that only play can give. The others follow from these and the games.
_PLAYED = (
    *_COUNTING,
    "seat",
    "action",
    "action_name",
    "explored",
    *_FIGURES,
    "policy_actions",
    "policy",
)


def _stored_moves(plan: Simulation, rows: Any) -> tuple[Game, int, _core.Position | None, Any, Any]:
    start = None if plan.start is None else plan.start._position
    return plan.game, plan.seed, start, rows["index"].to_numpy(), rows["action"].to_numpy()


def retraced(plan: Simulation, rows: Any) -> _core.Retraced:
    """The games that these move rows make up, played again."""
    return _core.retraced(*_stored_moves(plan, rows))


def _without_nan(figures: NDArray[np.float32]) -> Any:
    """Null takes its place."""
    known = np.packbits(~np.isnan(figures), bitorder="little")
    return pa.Array.from_buffers(
        pa.float32(), len(figures), [pa.py_buffer(known), pa.py_buffer(figures)]
    )


def _claimed(name: str, taken: set[str]) -> str:
    """A name that no other column has, even for the readers that ignore case."""
    while name.lower() in taken:
        name = f"view_{name}"
    taken.add(name.lower())
    return name


@dataclass(frozen=True)
class Encoder:
    plan: Simulation
    bots: tuple[str, ...]
    fields: tuple[str, ...]

    def files(self, played: Sequence[Simulated]) -> dict[str, bytes]:
        """The content of one part, by the folder that each file goes to."""
        deals = range(played[0].deals.start, played[-1].deals.stop)
        arrays = {
            name: np.concatenate([one.arrays[name] for one in played]) for name in played[0].arrays
        }
        games = pa.table(game_columns(deals, self.bots, arrays))
        if not self.plan.moves:
            return self._encoded(games, None)
        moves = Moves.joined([one.moves for one in played if one.moves])
        return self._encoded(games, self._move_rows(deals, moves))

    def upgraded(self, part: StoredGames) -> dict[str, bytes]:
        """The content of a stored part, as it would be written today."""
        moves = part.rows("moves", _PLAYED) if self.plan.moves else None
        return self._encoded(part.rows("games"), moves)

    def _encoded(self, games: Any, moves: Any) -> dict[str, bytes]:
        if moves is None:
            return {"games": self._parquet([games])}
        rows = self._with_endings(moves, games)
        groups = self._with_fields(rows) if self.fields else [rows]
        return {"moves": self._parquet(groups), "games": self._parquet([games])}

    def _move_rows(self, deals: range, moves: Moves) -> Any:
        firsts = moves.counts.cumsum(dtype=np.int32) - moves.counts
        offsets = np.insert(moves.policy_sizes.cumsum(dtype=np.int32), 0, 0)
        is_silent = pa.array(moves.policy_sizes == 0)
        figures = moves.leads, moves.win_shares, moves.ratings
        return pa.table(
            {
                "index": np.arange(deals.start, deals.stop).repeat(moves.counts),
                "step": np.arange(len(moves.seats), dtype=np.int32) - firsts.repeat(moves.counts),
                "seat": moves.seats,
                "action": moves.actions,
                "action_name": self._action_names(moves.actions),
                "explored": moves.explored,
                **dict(zip(_FIGURES, map(_without_nan, figures), strict=True)),
                "policy_actions": pa.ListArray.from_arrays(
                    offsets, moves.policy_actions, mask=is_silent
                ),
                "policy": pa.ListArray.from_arrays(offsets, moves.policy_weights, mask=is_silent),
            }
        )

    def _action_names(self, actions: NDArray[np.int16]) -> Any:
        """Only the names in use, or each small file would carry thousands."""
        is_used = np.bincount(actions) > 0
        names = itertools.compress(self.plan.game._action_names, is_used)
        return names_at((is_used.cumsum(dtype=np.int32) - 1)[actions], list(names))

    def _with_endings(self, moves: Any, games: Any) -> Any:
        """How its game ended for the seat that moved, as in a `Batch`."""
        seats = range(self.plan.game.players)
        scores, ranks, shares = (
            np.array([games[f"{name}_{seat}"].to_numpy() for seat in seats])
            for name in ("score", "rank", "win_share")
        )
        by_rank = np.take_along_axis(scores, ranks.argsort(axis=0, kind="stable")[:2], axis=0)
        best, runner_up = by_rank[0], by_rank[-1]
        leads = np.where(ranks == 1, abs(best - runner_up), -abs(best - scores))
        own = moves["index"].to_numpy() - games["index"][0].as_py()
        own *= len(seats)
        own += moves["seat"].to_numpy()  # a flat index is the quickest
        for name, by_seat in ("win_share", shares), ("lead", leads):
            moves = moves.append_column(name, pa.array(by_seat.T.ravel().take(own)))
        return moves

    def _with_fields(self, rows: Any) -> Iterator[Any]:
        index = rows["index"].to_numpy()
        step = max(
            1, FIELD_BYTES // sum(self.plan.game.view_dtype[one].itemsize for one in self.fields)
        )
        cuts = index.searchsorted(index[step - 1 :: step], "right")
        for begin, end in itertools.pairwise(sorted({0, *cuts.tolist(), len(rows)})):
            group = rows[begin:end]
            views = _core.retraced_fields(*_stored_moves(self.plan, group), self.fields)
            columns = dict(zip(group.column_names, group.columns, strict=True))
            taken = set(columns)
            for field in self.fields:
                for name, column in field_columns(self.plan.game, views, [field]).items():
                    if name != "seat":  # the row has it already
                        columns[_claimed(name, taken)] = column
            yield pa.table(columns)

    def _parquet(self, groups: Iterable[Any]) -> bytes:
        first = next(rest := iter(groups))
        plain = (*_COUNTING, *_FIGURES, "lead")
        repeating = [name for name in first.column_names if name not in plain]
        content = io.BytesIO()
        with pq.ParquetWriter(
            content,
            first.schema,
            compression="zstd",
            use_dictionary=[*repeating, "policy_actions.list.element", "policy.list.element"],
            column_encoding={
                name: "DELTA_BINARY_PACKED" for name in _COUNTING if name in first.column_names
            },
            data_page_version="1.0",  # fastparquet misreads those deltas in pages of version 2
            write_statistics=["index"],
            write_page_checksum=True,
            store_schema=False,  # so that names are read as plain text
        ) as writer:
            for group in itertools.chain([first], rest):
                writer.write_table(group)
            facts = {"playout_format": DATA_FORMAT, "game": self.plan.game, "seed": self.plan.seed}
            writer.add_key_value_metadata({key: str(value) for key, value in facts.items()})
        return content.getvalue()
