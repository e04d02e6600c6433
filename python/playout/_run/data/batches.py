"""The moves of a data set with their views, for training.

The moves are read a window at a time, and their games are played again natively. A batch is found
by its number alone, so PyTorch's DataLoader can share the batches among its workers.
"""

from __future__ import annotations

import bisect
import itertools
import operator
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, SupportsIndex

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from playout._base import _core, numbers
from playout._base.pickling import PublicName, pickled_as, with_signed_fields
from playout._execution.play.simulation import Simulation
from playout._run.data.rows import retraced
from playout._run.data.store import StoredGames

MAX_ROWS = 2**17
WINDOW_ROWS = 2**18

_COLUMNS = ["index", "step", "action", "explored", "value", "policy_actions", "policy"]


@pickled_as("playout:Batch")
@dataclass(eq=False, repr=False, kw_only=True)  # not frozen: training frameworks set its fields
class Batch:
    """Some moves. Each array has a row for each, and speaks for the seat that moved."""

    views: NDArray[np.void]  # before the move
    mask: NDArray[np.bool_]  # of the legal actions
    actions: NDArray[np.int64]  # that were played
    win_shares: NDArray[np.float32]  # at the end of the game
    leads: NDArray[np.float32]  # at the end, over the best rival
    values: NDArray[np.float32]  # the lead that the bot expected, or NaN
    explored: NDArray[np.bool_]  # whether a random move was played in place of the bot's
    index: NDArray[np.int64]  # of the game
    step: NDArray[np.int32]  # the moves before it in its game
    _policies: tuple[NDArray[Any], ...]  # rows, actions and probabilities

    @cached_property
    def policies(self) -> NDArray[np.float32]:
        """The bot's probability for each action; all 0 for a bot that cannot advise.

        It is made when it is first read, since it can be ten times the size of the views.
        """
        rows, actions, probabilities = self._policies
        dense = np.zeros(self.mask.shape, np.float32)
        dense[rows, actions] = probabilities
        return dense

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, views=with_signed_fields(state["views"]))

    def __len__(self) -> int:
        return len(self.actions)

    def __repr__(self) -> str:
        return f"<playout.Batch of {len(self):,} moves>"


class Batches:
    """What `data.batches` gives: it can be counted, indexed, and gone through again and again."""

    def __init__(
        self,
        plan: Simulation,
        parts: Sequence[StoredGames],
        moves: range,
        rows: object,
        shuffle: object,
        source: tuple[object, range],
    ) -> None:
        self._rows = numbers.whole(rows, "rows", 1, MAX_ROWS)
        self._seed = (
            None if shuffle is None else numbers.whole(shuffle, "shuffle", 0, numbers.MAX_SEED)
        )
        self._plan, self._parts, self._moves = plan, parts, moves
        self._source = source  # the data set and its games, for pickle
        self._firsts = list(itertools.accumulate((part.moves for part in parts), initial=0))
        self._per_window = WINDOW_ROWS // self._rows  # batches
        self._window_rows = self._per_window * self._rows
        whole_windows = len(moves) // self._window_rows
        # The last window, which may be short, stays last, and so does the one short batch.
        self._windows = np.arange(whole_windows + 1)
        self._offset = 0
        if self._seed is not None:
            rng = np.random.default_rng(self._seed)
            rng.shuffle(self._windows[:-1])
            self._offset = int(rng.integers(len(moves))) if whole_windows else 0
        self._open: tuple[int, _Window, NDArray[np.int64]] | None = None

    def __len__(self) -> int:
        return -(-len(self._moves) // self._rows)

    def __iter__(self) -> Iterator[Batch]:
        yield from map(self.__getitem__, range(len(self)))
        self._open = None

    def __getitem__(self, number: SupportsIndex) -> Batch:
        if not -len(self) <= operator.index(number) < len(self):
            raise IndexError(f"there are {len(self):,} batches, and so no batch {number}")
        place, within = divmod(operator.index(number) % len(self), self._per_window)
        window, order = self._window(place)
        return window.batch(order[within * self._rows : (within + 1) * self._rows])

    def _window(self, place: int) -> tuple[_Window, NDArray[np.int64]]:
        if (found := self._open) is None or found[0] != place:
            self._open = found = None  # before the next takes its memory
            first = int(self._windows[place]) * self._window_rows
            count = min(self._window_rows, len(self._moves) - first)
            begin = (first + self._offset) % len(self._moves)
            ahead = self._moves[begin : begin + count]
            spans = [ahead, self._moves[: count - len(ahead)]]  # it may wrap around
            window = _Window(self._plan, [one for span in spans for one in self._pieces(span)])
            order = window.wanted
            if self._seed is not None:
                order = np.random.default_rng([self._seed, place]).permutation(order)
            self._open = found = place, window, order
        return found[1:]

    def _pieces(self, moves: range) -> Iterator[tuple[StoredGames, range]]:
        """The parts that hold these moves, each with their places in it."""
        while moves:
            place = bisect.bisect_right(self._firsts, moves.start) - 1
            own = range(self._parts[place].moves)[moves.start - self._firsts[place] :][: len(moves)]
            yield self._parts[place], own
            moves = moves[len(own) :]

    def __reduce__(self) -> tuple[Any, ...]:
        return PublicName("playout:DataSet._batches_of"), (*self._source, self._rows, self._seed)

    def __repr__(self) -> str:
        return f"<playout.Batches: {len(self):,} of up to {self._rows:,} moves>"


class _Window:
    """Whole games, of which the moves at the places `wanted` belong to this window."""

    def __init__(self, plan: Simulation, pieces: Sequence[tuple[StoredGames, range]]) -> None:
        tables: list[Any] = []
        wanted = []
        for part, own in pieces:
            rows = part.rows("moves", _COLUMNS)
            index = rows["index"].to_numpy()
            begin = index.searchsorted(index[own[0]])
            end = index.searchsorted(index[own[-1]], "right")
            wanted.append(np.arange(own.start, own.stop) - begin + sum(map(len, tables)))
            tables.append(rows[begin:end])
        self.wanted = np.concatenate(wanted)
        rows = pa.concat_tables(tables).combine_chunks()
        self._games: _core.Retraced = retraced(plan, rows)
        columns = {name: rows[name].to_numpy() for name in _COLUMNS[:5]}
        columns["win_share"], columns["lead"] = self._games.endings().T
        actions, policy = rows["policy_actions"].chunk(0), rows["policy"].chunk(0)
        offsets = actions.offsets.to_numpy()
        columns["first"], columns["size"] = offsets[:-1] - offsets[0], np.diff(offsets)
        self._policy_actions, self._policy = (
            actions.flatten().to_numpy(),
            policy.flatten().to_numpy(),
        )
        # Side by side, so that a shuffled row is fetched from memory once.
        self._columns = np.empty(len(rows), [(name, one.dtype) for name, one in columns.items()])
        for name, column in columns.items():
            self._columns[name] = column

    def batch(self, rows: NDArray[np.int64]) -> Batch:
        views, mask = self._games.views_and_masks(rows)
        columns = self._columns.take(rows)
        return Batch(
            views=views,
            mask=mask,
            actions=columns["action"].astype(np.int64),
            win_shares=columns["win_share"].copy(),
            leads=columns["lead"].copy(),
            values=columns["value"].copy(),
            explored=columns["explored"].copy(),
            index=columns["index"].copy(),
            step=columns["step"].copy(),
            _policies=self._sparse_policies(columns["first"], columns["size"]),
        )

    def _sparse_policies(
        self, firsts: NDArray[np.int32], sizes: NDArray[np.int32]
    ) -> tuple[NDArray[Any], ...]:
        rows = np.repeat(np.arange(len(sizes)), sizes)
        places = np.arange(len(rows)) + (firsts - (sizes.cumsum() - sizes))[rows]
        return rows, self._policy_actions[places], self._policy[places]
