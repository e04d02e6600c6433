"""A block is the drawing of one field. Blocks flow into lines, and lines into panels."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from playout._games.own.words import clipped, width_of
from playout._games.svg import WIDTH, Panel, Shapes

LINE = WIDTH - 4  # the rest is for outlines at the edges
_LABEL_SIZE = 10.5
_LABEL_HEIGHT = 16
_GAP_ACROSS, _GAP_DOWN = 16, 10


class Block(NamedTuple):
    width: float
    height: float
    shapes: Shapes


class Room(NamedTuple):
    width: int
    height: int


class Place(NamedTuple):
    block: int
    x: int
    y: int


class Plan(NamedTuple):
    """Of one panel."""

    height: int
    places: list[Place]


def labelled(body: Block, name: str, remark: str = "", notes: Sequence[str] = ()) -> Block:
    """With its name and a remark above it, and the notes below."""
    remark = remark and f" · {remark}"
    title = clipped(name, _LABEL_SIZE, LINE - width_of(remark, _LABEL_SIZE)) + remark
    notes = [clipped(note, _LABEL_SIZE, LINE) for note in notes]
    shapes = Shapes()
    shapes.label(0, 6, title)
    shapes.group(body.shapes, transform=f"translate(0 {_LABEL_HEIGHT})")
    height = _LABEL_HEIGHT + body.height
    for note in notes:
        shapes.label(0, height + 9, note)
        height += 14
    width = max(body.width, *(width_of(line, _LABEL_SIZE) for line in (title, *notes)))
    return Block(width, height, shapes)


def room_for(blocks: Sequence[Block]) -> Room:
    return Room(
        math.ceil(max(block.width for block in blocks)),
        math.ceil(max(block.height for block in blocks)),
    )


def plans_for(rooms: Sequence[Room], tallest: float = math.inf) -> list[Plan]:
    plans: list[Plan] = []
    for height, line in _lines(rooms):
        is_new = not plans or plans[-1].height + height > tallest
        top, places = (-_GAP_DOWN, []) if is_new else plans.pop()
        top += _GAP_DOWN
        plans.append(Plan(top + height, places + [Place(block, x, top) for block, x in line]))
    return plans


def _lines(rooms: Sequence[Room]) -> Iterator[tuple[int, list[tuple[int, int]]]]:
    line: list[tuple[int, int]] = []
    x = height = 0
    for block, room in enumerate(rooms):
        if line and x + room.width > LINE:
            yield height, line
            line, x, height = [], 0, 0
        line.append((block, x))
        x += room.width + _GAP_ACROSS
        height = max(height, room.height)
    if line:
        yield height, line


def panel_of(label: str, plan: Plan, blocks: Sequence[Block]) -> str:
    panel = Panel(label, plan.height + 2)
    for block, x, y in plan.places:
        panel.group(blocks[block].shapes, transform=f"translate({x + 2} {y})")
    return str(panel)
