"""Cards as plain Python. They are read here, and moved by cpp/foreign/zone.cpp."""

from __future__ import annotations

import struct
from collections.abc import Iterator

from playout._base import _core
from playout._base.messages import shown
from playout._model import schema
from playout._model.schema import ALL_SEATS, EVERY_SEAT
from playout.errors import RulesError
from playout.rules._table import Chance, Table, whole_within

_ZONE_METHODS = {name: place for place, name in enumerate(_core.foreign_functions())}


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
        if isinstance(index, slice):
            raise RulesError(f"a pile cannot be sliced; slice list({self._path}) instead")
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
