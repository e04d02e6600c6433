"""Games and views as Arrow columns. Import it late: pyarrow is slow to load."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

if TYPE_CHECKING:
    from playout._model.game import Game


def names_at(places: NDArray[np.integer[Any]], names: Sequence[str]) -> Any:
    """Text that is written quickly, since each name is held once."""
    return pa.DictionaryArray.from_arrays(places, pa.array(names, pa.string()), safe=False)


def game_columns(
    deals: range, bots: Sequence[str], arrays: Mapping[str, NDArray[Any]]
) -> dict[str, Any]:
    """`arrays` has scores, ranks and lengths, or none of them."""
    same = np.zeros(len(deals), np.int32)
    columns = {"index": np.arange(deals.start, deals.stop)}
    columns |= {f"bot_{seat}": names_at(same, [bot]) for seat, bot in enumerate(bots)}
    if "scores" not in arrays:
        return columns
    ranks = np.ascontiguousarray(arrays["ranks"].T)
    is_first = ranks == 1
    shares = is_first / is_first.sum(axis=0, dtype=np.int8)
    for name, by_seat in ("score", arrays["scores"].T), ("rank", ranks), ("win_share", shares):
        columns |= {f"{name}_{seat}": np.ascontiguousarray(one) for seat, one in enumerate(by_seat)}
    return columns | {"length": arrays["lengths"]}


def field_columns(
    game: Game, views: NDArray[np.void] | Mapping[str, NDArray[Any]], fields: Iterable[str]
) -> dict[str, Any]:
    """A column for each number: `hands[1][4]` becomes `hands_1_4`. Empty seats are left out."""
    shapes = game._engine.field_shapes()
    columns = {}
    for name in fields:
        for place in np.ndindex(*shapes[name]):
            column = "_".join([name, *map(str, place)])
            while column in columns:  # a user's field may be `x_0`
                column = f"view_{column}"
            columns[column] = np.ascontiguousarray(views[name][:, *place])
    return columns
