"""What rules may do with rows, cards and constants, written in Python for numba to compile."""

# mypy: allow-untyped-decorators

import operator
from typing import Any

from numba import types
from numba.extending import overload, overload_method

from playout._jit.game.constants import Constants, DictType
from playout._jit.game.emitting import is_whole
from playout._jit.game.rows import Indexed, RowType


def stand_in_any(items: Any) -> Any:
    for item in items:  # noqa: SIM110
        if item:
            return True
    return False


def stand_in_all(items: Any) -> Any:
    for item in items:  # noqa: SIM110
        if not item:
            return False
    return True


def stand_in_sum(items: Any, start: Any = 0) -> Any:
    for item in items:
        start += item
    return start


# numba's own two are generators, which outlive the place of a row's iterator.
def stand_in_map(function: Any, items: Any) -> Any:
    return [function(item) for item in items]


def stand_in_filter(function: Any, items: Any) -> Any:
    return [item for item in items if function(item)]


def member_of(members: Any, number: Any) -> Any:
    """`Suit(number)`"""
    return members[members.index(number)]


def stand_in_reversed(items: Any) -> Any:
    return [item for item in items][::-1]  # noqa: C416


def stand_in_sorted(items: Any, reverse: Any = False) -> Any:
    return sorted_by_key([(item, item) for item in items], reverse)


def sorted_by_key(pairs: Any, reverse: Any = False) -> Any:
    """By insertion: a game's lists are short, and numba's own sort takes seconds to compile."""
    for end in range(1, len(pairs)):
        pair, place = pairs[end], end
        while place > 0 and (
            pairs[place - 1][0] < pair[0] if reverse else pair[0] < pairs[place - 1][0]
        ):
            pairs[place] = pairs[place - 1]
            place -= 1
        pairs[place] = pair
    return [pair[1] for pair in pairs]


def best_by_key(pairs: Any, is_highest: Any) -> Any:
    best = pairs[0]
    for pair in pairs:
        if best[0] < pair[0] if is_highest else pair[0] < best[0]:
            best = pair
    return best[1]


def best_or(pairs: Any, is_highest: Any, default: Any) -> Any:
    return best_by_key(pairs, is_highest) if len(pairs) else default


STAND_INS = {
    any: stand_in_any,
    all: stand_in_all,
    sum: stand_in_sum,
    map: stand_in_map,
    filter: stand_in_filter,
    reversed: stand_in_reversed,
    sorted: stand_in_sorted,
}


def _place_in(items: Any, value: Any) -> Any:
    raise NotImplementedError


@overload(_place_in, prefer_literal=True)
def _find(items: Any, value: Any) -> Any:
    def search(items: Any, value: Any) -> Any:
        for place, item in enumerate(items):
            if item == value:
                return place
        return -1

    def guess_first(items: Any, value: Any) -> Any:
        """The keys of a dict often count up."""
        keys = items._keys
        guess = value - keys[0] if len(keys) else -1
        return guess if 0 <= guess < len(keys) and keys[guess] == value else _place_in(keys, value)

    return guess_first if isinstance(items, DictType) and is_whole(items.dtype, value) else search


@overload(operator.contains, prefer_literal=True, strict=False)
def _contains(items: Any, value: Any) -> Any:
    if isinstance(items, RowType):  # without a branch for each item
        return lambda items, value: items.count(value) > 0
    if isinstance(items, Constants):
        return lambda items, value: _place_in(items, value) >= 0
    return None


@overload_method(Indexed, "index", prefer_literal=True)
def _index(items: Any, value: Any) -> Any:
    def index(items: Any, value: Any) -> Any:
        place = _place_in(items, value)
        if place < 0:
            raise ValueError
        return place

    return index


@overload_method(Constants, "count", prefer_literal=True)
@overload_method(RowType, "count")
def _count(items: Any, value: Any) -> Any:
    def count(items: Any, value: Any) -> Any:
        found = 0
        for item in items:
            found += item == value
        return found

    return count


@overload_method(DictType, "get", prefer_literal=True)
def _get(table: Any, key: Any, default: Any = None) -> Any:
    def get(table: Any, key: Any, default: Any = None) -> Any:
        place = _place_in(table, key)
        return default if place < 0 else table._values[place]

    return get


@overload(operator.getitem, prefer_literal=True)
def _get_item(items: Any, index: Any) -> Any:
    def look_up(items: Any, index: Any) -> Any:
        place = _place_in(items, index)
        if place < 0:
            raise KeyError
        return items._values[place]

    def copy(items: Any, index: Any) -> Any:
        start, stop, step = index.indices(len(items))
        return [items[place] for place in range(start, stop, step)]

    if isinstance(items, DictType):
        return look_up
    return (
        copy
        if isinstance(items, RowType | Constants) and isinstance(index, types.SliceType)
        else None
    )


@overload(operator.setitem)
def _set_slice(row: Any, index: Any, value: Any) -> Any:
    def fill(row: Any, index: Any, value: Any) -> Any:
        start, stop, step = index.indices(len(row))
        for place in range(start, stop, step):
            row[place] = value

    def assign(row: Any, index: Any, value: Any) -> Any:
        start, stop, step = index.indices(len(row))
        values = [one for one in value]  # noqa: C416
        if len(values) != len(range(start, stop, step)):
            raise ValueError
        for place, one in enumerate(values):
            row[start + place * step] = one

    if isinstance(row, RowType) and isinstance(index, types.SliceType):
        return fill if is_whole(value) else assign
    return None


def _are_sequences(one: Any, other: Any) -> Any:
    kinds = RowType | Constants
    return all(isinstance(kind, kinds | types.List) for kind in (one, other)) and any(
        isinstance(kind, kinds) for kind in (one, other)
    )


@overload(operator.eq)
def _equal(one: Any, other: Any) -> Any:
    def equal(one: Any, other: Any) -> Any:
        if len(one) != len(other):
            return False
        for place in range(len(one)):  # noqa: SIM110
            if one[place] != other[place]:
                return False
        return True

    return equal if _are_sequences(one, other) else None


@overload(operator.ne, strict=False)
def _unequal(one: Any, other: Any) -> Any:
    return (lambda one, other: not one == other) if _are_sequences(one, other) else None  # noqa: SIM201
