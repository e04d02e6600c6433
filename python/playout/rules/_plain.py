"""What the rules work with as plain Python: checked objects over the bytes of a state."""

from __future__ import annotations

import operator
import struct
from collections.abc import Callable, Iterable, Iterator
from typing import Any, Generic, TypeVar, overload

from playout._base import _core
from playout._base.messages import shown
from playout._model import schema
from playout._model.schema import ALL_SEATS, EVERY_SEAT
from playout.errors import RulesError

_Item = TypeVar("_Item")
_ZONE_METHODS = {name: place for place, name in enumerate(_core.foreign_functions())}


def whole_within(value: Any, low: int, high: int) -> bool:
    """NumPy's integers and bools count, as they do in compiled code."""
    is_whole = isinstance(value, int) or getattr(getattr(value, "dtype", None), "kind", "") in (
        "b",
        "i",
        "u",
    )
    return is_whole and bool(low <= value <= high)


class Table:
    """The bytes, and all else that the objects of one state share."""

    def __init__(self, size: int, players: int) -> None:
        self.bytes = bytearray(size)
        memory = memoryview(self.bytes)
        self.cells = {1: memory.cast("b"), 2: memory.cast("h"), 4: memory.cast("i")}
        self.players = players
        self.dealer = _core.scripted_dealer([])

    def stored(self, node: schema.Number, value: Any, path: str) -> int:
        high = self.players - 1 if node.high is None else node.high
        if node.is_option:
            raise RulesError(f"{path} is an Option, which the rules cannot change")
        if not whole_within(value, node.low, high):
            raise RulesError(
                f"{path} = {shown(value)}, but it is declared as a whole number from {node.low} to"
                f" {high}"
            )
        return int(value)


class Chance:
    """The only source of luck for the rules."""

    def __init__(self, table: Table) -> None:
        self._table = table

    def below(self, n: int) -> int:
        """A random whole number from 0 to n - 1."""
        if not whole_within(n, 1, 2**31 - 1) or (outcome := self._table.dealer.below(int(n))) < 0:
            raise RulesError(
                f"chance.below({shown(n)}) needs a whole number from 1 to {2**31 - 1:,}"
            )
        return outcome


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


class Zone:
    """The cards in one place. It has `len`, `in`, `min`, `max` and `sum`.

    A loop visits the cards that were there when it began, from the lowest up.
    """

    def __init__(self, table: Table, node: schema.Zone, offset: int, path: str) -> None:
        self._table, self._node, self._offset, self._path = table, node, offset, path

    def __len__(self) -> int:
        size: int = self._table.cells[2][self._offset // 2]
        return size

    def __contains__(self, card: int) -> bool:
        return self.count(card) > 0

    def __iter__(self) -> Iterator[int]:
        rest, cards = self._present(), []
        while rest:
            card = (rest & -rest).bit_length() - 1
            cards += [card] * self._copies(card)
            rest &= rest - 1
        return iter(cards)

    def __repr__(self) -> str:
        return repr(list(self))

    def count(self, card: int) -> int:
        """How many copies of the card are here."""
        if not whole_within(card, -(2**63), 2**63 - 1):
            raise RulesError(f"a card of {self._path} is a whole number, unlike {shown(card)}")
        is_here = 0 <= card < self._node.span and self._present() >> int(card) & 1
        return self._copies(int(card)) if is_here else 0

    def give(self, card: int, to: Zone) -> None:
        """Moves one copy of the card. In a pile, it lands on top."""
        self._change("give", to, self._held(card))

    def give_all(self, to: Zone) -> None:
        """Moves all the cards."""
        self._change("give_all", to)

    def swap(self, other: Zone) -> None:
        """Exchanges all the cards of two places that are no piles."""
        if isinstance(self, OrderedZone) or isinstance(other, OrderedZone):
            raise RulesError(f"{self._path}.swap takes Cards, and no Pile")
        self._change("swap", other)

    def deal(self, to: Zone, chance: Chance) -> int:
        """Moves a random card, and returns it."""
        self._require_cards(1)
        return self._change("deal", to, chance=chance)

    def tuck(self, card: int, under: OrderedZone) -> None:
        """Moves the card to the bottom of a pile."""
        if not isinstance(under, OrderedZone):
            raise RulesError(f"a card of {self._path} can only be tucked under a Pile")
        self._change("tuck", under, self._held(card))

    def show(self, card: int, to: int = EVERY_SEAT) -> None:
        """Lets one seat, or else all, know that the card is here."""
        self._change("show", self, self._held(card), self._seats(to))

    def show_all(self, to: int = EVERY_SEAT) -> None:
        """Lets one seat, or else all, know all the cards that are here now."""
        self._change("show_all", self, 0, self._seats(to))

    def _present(self) -> int:
        first = self._offset + schema.ENGINE["zone_bytes"]
        return int.from_bytes(
            self._table.bytes[first : self._offset + self._node.counts_at], "little"
        )

    def _copies(self, card: int) -> int:
        return (
            self._table.bytes[self._offset + self._node.counts_at + card]
            if self._node.has_copies
            else 1
        )

    def _held(self, card: int) -> int:
        if card not in self:
            raise RulesError(f"{self._path} has no card {shown(card)}; it has {shown(list(self))}")
        return int(card)

    def _require_cards(self, count: int) -> None:
        if not whole_within(count, 0, len(self)):
            raise RulesError(
                f"{self._path} has {len(self)} cards, but {shown(count)} is needed"
                if self
                else f"{self._path} is empty"
            )

    def _seats(self, to: int) -> int:
        if not whole_within(to, EVERY_SEAT, self._table.players - 1):
            raise RulesError(f"{self._path} cannot be shown to {shown(to)}, which is no seat")
        return ALL_SEATS if to == EVERY_SEAT else 1 << int(to)

    def _change(
        self, method: str, other: Zone, number: int = 0, seats: int = 0, chance: object = ...
    ) -> int:
        if not isinstance(other, Zone) or other._node.deck != self._node.deck:
            where = other._path if isinstance(other, Zone) else shown(other)
            raise RulesError(
                f"cards of {self._path} cannot go to {where}, which is no place for their deck"
            )
        if chance is not ... and not isinstance(chance, Chance):
            raise RulesError(f"{self._path}.{method} takes the rules' chance, not {shown(chance)}")
        table = self._table
        result = table.dealer.change(
            _ZONE_METHODS[method], table.bytes, self._offset, other._offset, number, seats
        )
        if result < 0:
            raise RulesError(f"{self._path}.{method} got no outcome from its chance")
        return result


class OrderedZone(Zone):
    """The cards of a `Pile`. A loop, and an index, go from the bottom up."""

    def __iter__(self) -> Iterator[int]:
        return iter(
            struct.unpack_from(
                f"{len(self)}h", self._table.bytes, self._offset + self._node.order_at
            )
        )

    def __getitem__(self, index: int) -> int:
        if not whole_within(index, 0, len(self) - 1):
            raise RulesError(
                f"{self._path}[{shown(index)}]: the pile has {len(self)} cards, and an index is"
                " never negative"
            )
        return list(self)[index]

    def top(self) -> int:
        """The card on top."""
        self._require_cards(1)
        return self[len(self) - 1]

    def draw(self, to: Zone) -> int:
        """Moves the card on top, and returns it."""
        self._require_cards(1)
        return self._change("draw", to)

    def shuffle(self, chance: Chance) -> None:
        """Puts the cards in a random order."""
        self._change("shuffle", self, chance=chance)

    def show_top(self, count: int = 1, to: int = EVERY_SEAT) -> None:
        """Lets one seat, or else all, know so many cards from the top."""
        self._require_cards(count)
        self._change("show_top", self, int(count), self._seats(to))


class Offer:
    """Collects a seat's legal moves. It has a method for each action, with the same parameters."""

    def __init__(self, methods: Iterable[schema.Method], players: int) -> None:
        self._offered = 0  # a bit for each action
        self._names: list[str] = []
        first = 0
        for method in methods:
            vars(self)[method.name] = self._offering(method, first, players)
            self._names.append(method.name)
            first += method.count(players)

    def __getattr__(self, name: str) -> Callable[..., None]:
        raise RulesError(
            f"there is no action {name} to offer; the actions are {', '.join(self._names)}"
        )

    def _offering(self, method: schema.Method, first: int, players: int) -> Callable[..., None]:
        names = [one.name for one in method.parameters]
        choices = [
            range(players) if one.values is None else one.values for one in method.parameters
        ]
        places = [{value: place for place, value in enumerate(values)} for values in choices]

        def offer(*given: Any, **named: Any) -> None:
            given += tuple(named.pop(name) for name in names[len(given) :] if name in named)
            if named or len(given) != len(names):
                raise RulesError(
                    f"the action is offered as offer.{method.name}({', '.join(names)})"
                )
            action = 0
            for name, value, place in zip(names, given, places, strict=True):
                if not whole_within(value, -(2**31), 2**31) or value not in place:
                    raise RulesError(
                        f"offer.{method.name} is given {name} = {shown(value)}, but its values are"
                        f" {shown(list(place))}"
                    )
                action = action * len(place) + place[value]
            self._offered |= 1 << first + action

        return offer


class Move:
    """An action for `rate`. Each of its parameters is an attribute, such as `move.column`."""

    kind: str
    """The name of its method."""

    def __init__(self, kind: str, parameters: dict[str, int]) -> None:
        vars(self).update(parameters, kind=kind)

    def __getattr__(self, name: str) -> int:
        raise RulesError(f"the move {self.kind} has no parameter {name}; ask for move.kind first")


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
