"""The fields that a game declares. Each checks its arguments, so a mistake shows on its line."""

from __future__ import annotations

import collections
import copy
import enum
import itertools
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, Final, Generic, Literal, Self, TypeAlias, TypeVar, overload

from playout._base import numbers
from playout._base.messages import shown
from playout._model.schema import ENGINE
from playout.errors import InputError, InputTypeError
from playout.rules._plain import Row
from playout.rules._zones import OrderedZone, Zone

PLAYERS: Final = "players"
"""An axis with an item for each seat, or a parameter of an action that is a seat."""
EVERYONE: Final = "everyone"
"""All seats see the field."""
OWNER: Final = "owner"
"""Each seat sees its own item of the field, whose first axis must be `PLAYERS`."""
NOBODY: Final = "nobody"
"""No seat sees the field."""

MOST_NUMBER = 10**9
_MOST_AXES = 8
_MOST_COPIES = 127

SeenBy: TypeAlias = Literal["everyone", "owner", "nobody"]
_Axis: TypeAlias = int | Literal["players"]
_Value = TypeVar("_Value")


def whole(value: object, name: str, least: int = -MOST_NUMBER, most: int = MOST_NUMBER) -> int:
    return numbers.whole(int(value) if isinstance(value, int) else value, name, least, most)


class NamedValues(tuple[int, ...]):
    """Numbers that remember the names which an IntEnum has given them."""

    names: tuple[str, ...] = ()


def values_of(given: Iterable[object], what: str, least: int, most: int, limit: int) -> NamedValues:
    if isinstance(given, str) or not isinstance(given, Iterable):
        raise InputTypeError(
            f"{what} must be a range, a list of numbers or an IntEnum, not {shown(given)}"
        )
    listed = list(itertools.islice(given, limit + 1))
    if not 0 < len(listed) <= limit:
        raise InputError(f"{what} must have from 1 to {limit:,} values")
    if any(isinstance(one, str) for one in listed):
        raise InputTypeError(f"{what} must be whole numbers; to give them names, use an IntEnum")
    values = NamedValues(whole(one, f"each of {what}", least, most) for one in listed)
    if isinstance(given, NamedValues):
        values.names = given.names
    elif all(isinstance(one, enum.Enum) for one in listed):
        values.names = tuple(str(vars(one)["_name_"]).lower() for one in listed)
    return values


def labels_by_number(values: NamedValues) -> tuple[str, ...]:
    """A name for each number up to the highest, or none at all."""
    named = dict(zip(values, values.names, strict=False))
    if not named or min(named) < 0 or max(named) > ENGINE["most_card"]:
        return ()
    return tuple(named.get(number, str(number)) for number in range(max(named) + 1))


class Field(Generic[_Value]):
    """A part of the state. `field[4]`, `field[PLAYERS]` or `field[7, 6]` makes an array of them."""

    _kind: str

    def __init__(self, seen_by: SeenBy) -> None:
        if not isinstance(seen_by, str) or seen_by not in (EVERYONE, OWNER, NOBODY):
            raise InputError(f"seen_by must be EVERYONE, OWNER or NOBODY, not {shown(seen_by)}")
        self.seen_by = seen_by
        self.shape: tuple[_Axis, ...] = ()

    @overload
    def __getitem__(self, shape: _Axis) -> Field[Row[_Value]]: ...
    @overload
    def __getitem__(self, shape: tuple[_Axis, _Axis]) -> Field[Row[Row[_Value]]]: ...
    @overload
    def __getitem__(self, shape: tuple[_Axis, _Axis, _Axis]) -> Field[Row[Row[Row[_Value]]]]: ...
    @overload
    def __getitem__(self, shape: tuple[_Axis, ...]) -> Field[Row[Any]]: ...
    def __getitem__(self, shape: _Axis | tuple[_Axis, ...]) -> Field[Any]:
        array = copy.copy(self)
        for axis in shape if isinstance(shape, tuple) else (shape,):
            if isinstance(axis, Field):
                raise InputError(
                    "an axis has a fixed length: give it room for the option's highest value"
                )
            is_players = isinstance(axis, str) and axis == PLAYERS
            array.shape += (PLAYERS if is_players else whole(axis, "the length of an axis", 1),)
        if len(array.shape) > _MOST_AXES:
            raise InputError(f"a field has at most {_MOST_AXES} axes")
        return array

    if TYPE_CHECKING:

        @overload
        def __get__(self, state: None, owner: object) -> Self: ...
        @overload
        def __get__(self, state: object, owner: object) -> _Value: ...
        def __get__(self, state: object, owner: object) -> Self | _Value: ...


class Int(Field[int]):
    """A whole number from `low` to `high`. Storing any other is an error.

    It starts as `start`, or else as the number nearest to 0.
    """

    _kind = "number"
    labels: tuple[str, ...] = ()

    def __init__(
        self, low: int, high: int, start: int | None = None, seen_by: SeenBy = EVERYONE
    ) -> None:
        super().__init__(seen_by)
        self.low = whole(low, "low")
        self.high = whole(high, "high", self.low)
        nearest = min(max(0, self.low), self.high)
        self.start = nearest if start is None else whole(start, "start", self.low, self.high)

    if TYPE_CHECKING:

        def __set__(self, state: object, value: int) -> None: ...


class Option(Int):
    """A house rule, which `playout.load` sets and the rules read. `help` says what it means.

    Without `low` and `high` it is 0 or 1, for no or yes.
    """

    _kind = "option"

    def __init__(self, default: int, low: int = 0, high: int = 1, help: str = "") -> None:
        super().__init__(low, high)
        default = int(default) if isinstance(default, bool) else default
        self.start = whole(default, "the default of an Option", self.low, self.high)
        self.help = str(help)


class Die(Int):
    """A number from 1 to `sides` that was rolled. A seat that cannot see it imagines a new roll."""

    _kind = "die"

    def __init__(self, sides: int = 6, seen_by: SeenBy = EVERYONE) -> None:
        super().__init__(1, whole(sides, "sides", 1), seen_by=seen_by)


class Seat(Int):
    """A seat, or -1 for none. A view counts it from the viewer, who is 0."""

    _kind = "seat"

    def __init__(self, start: int = 0, seen_by: SeenBy = EVERYONE) -> None:
        super().__init__(-1, 7, start, seen_by)


class Named(Int):
    """A member of an IntEnum, which text and pictures show by name. It starts as the first."""

    def __init__(
        self, names: type[enum.IntEnum], start: int | None = None, seen_by: SeenBy = EVERYONE
    ) -> None:
        values = values_of(names, "the names", 0, ENGINE["most_card"], ENGINE["most_cards"])
        if not values.names:
            raise InputTypeError(f"Named takes an IntEnum, not {shown(names)}")
        super().__init__(min(values), max(values), values[0] if start is None else start, seen_by)
        self.labels = labels_by_number(values)


class Deck:
    """The cards in the box: whole numbers with repeats, or members of an IntEnum."""

    cards: Sequence[int]
    """The numbers from the lowest card to the highest, for a loop or a parameter of an action."""
    total: int
    """How many cards there are."""
    counts: tuple[int, ...]
    """How many there are of each number, from 0 up."""

    def __init__(self, cards: Iterable[int]) -> None:
        values = values_of(cards, "the cards", 0, ENGINE["most_card"], ENGINE["most_cards"])
        copies = collections.Counter(values)
        if max(copies.values()) > _MOST_COPIES:
            raise InputError(f"a deck has at most {_MOST_COPIES} copies of one card")
        self._all = tuple(sorted(values))
        self._labels = labels_by_number(values)
        self.total = len(values)
        self.counts = tuple(copies[card] for card in range(max(values) + 1))
        self.cards = range(min(values), max(values) + 1)
        if self._labels:
            self.cards = named = NamedValues(self.cards)
            named.names = self._labels[min(values) :]


class ZoneField(Field[_Value]):
    def __init__(self, deck: Deck, seen_by: SeenBy = EVERYONE, full: bool = False) -> None:
        super().__init__(seen_by)
        if not isinstance(deck, Deck):
            raise InputTypeError(f"{type(self).__name__} takes a Deck, not {shown(deck)}")
        self.deck = deck
        self.full = bool(full)


class Cards(ZoneField[Zone]):
    """A place where cards lie in no order. All seats see how many.

    Each deck starts in the one place that is `full`.
    """

    _kind = "cards"


class Pile(ZoneField[OrderedZone]):
    """As `Cards`, but they keep their order. A pile that starts `full` is shuffled."""

    _kind = "pile"
