"""What a user's game declares, and where that lies in a state. Both of its modes go by this."""

from __future__ import annotations

import enum
import math
from dataclasses import dataclass
from typing import Any, TypeAlias

from playout._base import _core

ENGINE = _core.foreign_constants()  # offsets and sizes of the structs in cpp/foreign/
ALL_SEATS = 2**_core.MAX_SEATS - 1
EVERY_SEAT = -1  # as the seat to which a card is shown
MOST_SCORE = 10_000_000
MOST_TIE_BREAK = 2**31 - 1
MOST_RATING = 1e30


class Entry(enum.IntEnum):
    """As in cpp/foreign/table.hpp."""

    SETUP = 0
    APPLY = 1
    ACTS = 2
    LEGAL = 3
    SCORE = 4
    IMAGINE = 5
    RATE = 6
    PLAY = 7


@dataclass(frozen=True)
class Number:
    size: int
    low: int
    high: int | None  # None for the last seat
    is_option: bool = False


@dataclass(frozen=True)
class Zone:
    size: int
    deck: int
    span: int  # the highest card, and one more
    has_copies: bool
    is_pile: bool

    @property
    def words(self) -> int:
        return -(-self.span // 64)

    @property
    def counts_at(self) -> int:
        return ENGINE["zone_bytes"] + 8 * self.words

    @property
    def order_at(self) -> int:
        return self.counts_at + self.has_copies * -(-self.span // 8) * 8


@dataclass(frozen=True)
class Axis:
    size: int  # with room for the most players
    length: int | None  # None for the players
    item: Node


Node: TypeAlias = Number | Zone | Axis


@dataclass(frozen=True)
class Parameter:
    name: str
    values: tuple[int, ...] | None  # None for a seat
    labels: tuple[str, ...] = ()


@dataclass(frozen=True)
class Method:
    name: str
    parameters: tuple[Parameter, ...]

    def count(self, players: int) -> int:
        return math.prod(
            players if one.values is None else len(one.values) for one in self.parameters
        )


@dataclass(frozen=True)
class Schema:
    rules: Any  # a frozen copy of the user's class
    player_counts: tuple[int, ...]
    fields: dict[str, tuple[int, Node]]  # with its offset
    shuffled: tuple[str, ...]  # the piles that start full
    methods: tuple[Method, ...]
    columns: tuple[str, ...]  # the names of all parameters
    own_hooks: frozenset[str]  # those of `Rules` that the class defines for itself
    state_size: int
    known_offset: int  # the rules read nothing from here on

    def action_count(self, players: int) -> int:
        return sum(method.count(players) for method in self.methods)
