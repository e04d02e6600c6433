"""Cuts a game's fields into parts that can each be drawn as one block."""

import itertools
import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from playout._games.own.words import readable
from playout.rules._fields import EVERYONE, OWNER, PLAYERS, ZoneField

_MOST_ZONES = 24  # of one field; beyond that, only their sizes are drawn
_MOST_GRIDS = 8  # of one field; beyond that, it is summed up in a line


@dataclass(frozen=True)
class Part:
    name: str
    field: Any
    seat: int | None  # in whose panel it lies
    index: tuple[int, ...]  # within the field, with the seat first
    shape: tuple[int, ...]  # the axes that remain

    @property
    def title(self) -> str:
        index = self.index if self.seat is None else self.index[1:]
        return readable(self.name) + "".join(f"[{at}]" for at in index)

    @property
    def is_hidden(self) -> bool:
        return bool(self.field.seen_by != EVERYONE)

    @property
    def secrecy(self) -> str:
        if not self.is_hidden:
            return ""
        return "hidden from others" if self.field.seen_by == OWNER else "hidden from all"

    def within(self, fields: Mapping[str, Any]) -> Any:
        value = fields[self.name]
        for at in self.index:
            value = value[at]
        return value


def parts_of(fields: Mapping[str, Any], players: int) -> Iterator[Part]:
    for name, field in fields.items():
        shape = tuple(players if axis == PLAYERS else axis for axis in field.shape)
        if field.shape[:1] == (PLAYERS,):
            for seat in range(players):
                yield from _cut(Part(name, field, seat, (seat,), shape[1:]))
        else:
            yield from _cut(Part(name, field, None, (), shape))


def _cut(whole: Part) -> Iterator[Part]:
    is_zone = isinstance(whole.field, ZoneField)
    outer = whole.shape if is_zone else whole.shape[:-2]
    if math.prod(outer) > (_MOST_ZONES if is_zone else _MOST_GRIDS):
        yield whole
        return
    for index in itertools.product(*map(range, outer)):
        yield Part(
            whole.name, whole.field, whole.seat, whole.index + index, whole.shape[len(outer) :]
        )


def leaves_of(value: Any, axes: int) -> list[Any]:
    leaves = [value]
    for _ in range(axes):
        leaves = list(itertools.chain.from_iterable(leaves))
    return leaves
