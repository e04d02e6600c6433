"""The state and its arrays as plain Python: checked objects over its bytes."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Iterator
from typing import Any, Generic, TypeVar, overload

from playout._base.messages import shown
from playout._model import schema
from playout.errors import RulesError
from playout.rules._table import Table, whole_within
from playout.rules._zones import OrderedZone, Zone

_Item = TypeVar("_Item")


class Row(Generic[_Item]):
    """An array in the state. It reads like a list, but an index is never negative.

    `row[x, y]` is `row[x][y]`. A slice is a copy, as a list. To a slice you can assign as many
    numbers, or one for all.
    """

    __hash__ = None  # type: ignore[assignment]

    def __init__(self, table: Table, node: schema.Axis, offset: int, path: str) -> None:
        self._table, self._item, self._path = table, node.item, path
        self._length = table.players if node.length is None else node.length
        size = node.item.size
        if isinstance(node.item, schema.Number):
            self._items: Any = table.cells[size][offset // size :][: self._length]
        else:
            self._items = [
                bound(table, node.item, offset + size * at, f"{path}[{at}]")
                for at in range(self._length)
            ]

    @overload
    def __getitem__(self, index: int) -> _Item: ...
    @overload
    def __getitem__(self, index: slice) -> list[_Item]: ...
    @overload
    def __getitem__(self, index: tuple[int, ...]) -> Any: ...
    def __getitem__(self, index: Any) -> Any:
        if type(index) is int and 0 <= index < self._length:
            return self._items[index]
        if isinstance(index, slice):
            return list(self._items[index])
        if isinstance(index, tuple) and index:
            return self[index[0]] if len(index) == 1 else self._within(index)[index[1:]]
        return self._items[self._checked(index)]

    @overload
    def __setitem__(self: Row[int], index: int, value: int) -> None: ...
    @overload
    def __setitem__(self: Row[int], index: slice, value: int | Iterable[int]) -> None: ...
    @overload
    def __setitem__(self, index: tuple[int, ...], value: int) -> None: ...
    def __setitem__(self, index: Any, value: Any) -> None:
        if isinstance(index, tuple) and index:
            row, rest = (self, index[0]) if len(index) == 1 else (self._within(index), index[1:])
            row[rest] = value
        elif not isinstance(self._item, schema.Number):
            raise RulesError(
                f"{self._path}[{shown(index)}] is not a number, so it cannot be assigned"
            )
        elif isinstance(index, slice):
            places = range(*index.indices(self._length))
            values = list(value) if isinstance(value, Iterable) else [value] * len(places)
            if len(values) != len(places):
                raise RulesError(
                    f"a slice of {self._path} has {len(places)} items, but was given {len(values)}"
                )
            for place, one in zip(places, values, strict=True):
                self[place,] = one
        else:
            self._items[self._checked(index)] = self._table.stored(
                self._item, value, f"{self._path}[{index}]"
            )

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[_Item]:
        items: Iterable[_Item] = self._items
        return iter(items)

    def __reversed__(self) -> Iterator[_Item]:
        return iter(self[::-1])

    def __eq__(self, other: object) -> bool:
        return list(self) == list(other) if isinstance(other, Row | list) else NotImplemented

    def __repr__(self) -> str:
        return repr(list(self))

    def count(self, value: int) -> int:
        """How many items equal the value."""
        return operator.countOf(self._items, value)

    def index(self, value: int) -> int:
        """The place of the first item that equals the value. There must be one."""
        if value not in self._items:
            raise RulesError(f"{self._path} has no {shown(value)}")
        return operator.indexOf(self._items, value)

    def _checked(self, index: Any) -> int:
        if not whole_within(index, 0, self._length - 1):
            raise RulesError(
                f"{self._path}[{shown(index)}]: the index must be a whole number from 0 to"
                f" {self._length - 1}"
            )
        return int(index)

    def _within(self, index: tuple[Any, ...]) -> Any:
        if not isinstance(self._item, schema.Axis):
            raise RulesError(f"{self._path} has one axis, but is given {len(index)} indexes")
        return self[index[0]]


def bound(table: Table, node: schema.Axis | schema.Zone, offset: int, path: str) -> Any:
    if isinstance(node, schema.Axis):
        return Row(table, node, offset, path)
    return (OrderedZone if node.is_pile else Zone)(table, node, offset, path)


def state_over(table: Table, rules: type, fields: dict[str, tuple[int, schema.Node]]) -> Any:
    """The `self` of the rules."""
    members: dict[str, Any] = {"players": table.players}
    numbers = {}
    for name, (offset, node) in fields.items():
        if isinstance(node, schema.Number):
            cells, place = table.cells[node.size], offset // node.size
            numbers[name] = cells, place, node
            members[name] = property(lambda _, cells=cells, place=place: cells[place])  # type: ignore[misc]
        else:
            members[name] = bound(table, node, offset, f"self.{name}")

    def store(_: object, name: str, value: object) -> None:
        if name not in numbers:
            advice = (
                "change its items instead"
                if name in fields
                else "declare it in the class, such as Int(0, 10)"
            )
            raise RulesError(
                f"self.{name} is no number of the state, so it cannot be assigned; {advice}"
            )
        cells, place, node = numbers[name]
        cells[place] = table.stored(node, value, f"self.{name}")

    return object.__new__(type(rules.__name__, (rules,), members | {"__setattr__": store}))
