"""Where the cells of an array lie: alone, in a strip, in a square or on a grid."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from playout._games.own.blocks import LINE
from playout._games.own.words import width_of
from playout._games.svg import MUTED, Shapes

_CELL = 30  # the side of a cell that has all the room it wants
_NARROW_CELL = 24  # if that keeps a strip in one line
_BOARD_CELL = 44
_NUMBERED_CELL = 60
_MOST_NUMBERED_COLUMNS = 8
_TALLEST = 400
_AXIS = 14  # the room for indexes
_INDEX_SIZE = 9
_LEAST_SQUARE = 9
_LONGEST_STRIP = 60


@dataclass(frozen=True)
class Lattice:
    cells: list[tuple[int, int]]  # the column and the row of each item, from the top left
    width: float  # of a cell
    height: float
    left: float = 0
    row_gap: float = 0
    # The indexes beside it: (index, column, row) under a cell, and (index, row) at the left.
    across: Sequence[tuple[int, int, int]] = ()
    down: Sequence[tuple[int, int]] = ()
    is_numbered_inside: bool = False

    @property
    def size(self) -> tuple[float, float]:
        columns, rows = (1 + max(axis) for axis in zip(*self.cells, strict=True))
        return (
            self.left + columns * self.width,
            rows * (self.height + self.row_gap) - self.row_gap + _AXIS * bool(self.across),
        )

    def middle(self, item: int) -> tuple[float, float]:
        column, row = self.cells[item]
        return (
            self.left + (column + 0.5) * self.width,
            row * (self.height + self.row_gap) + self.height / 2,
        )

    def indexes(self) -> Shapes:
        words, shapes = Shapes(), Shapes()
        for index, column, row in self.across:
            y = row * (self.height + self.row_gap) + self.height + 10
            words.add("text", str(index), x=self.left + (column + 0.5) * self.width, y=y)
        for index, row in self.down:
            words.add("text", str(index), x=self.left / 2 - 1, y=(row + 0.5) * self.height + 3)
        for index, (column, row) in enumerate(self.cells if self.is_numbered_inside else ()):
            words.add("text", str(index), x=column * self.width + 8, y=row * self.height + 11)
        shapes.group(words, fill=MUTED, font_size=_INDEX_SIZE, text_anchor="middle")
        return shapes


def lattice_for(shape: tuple[int, ...], wanted: float, may_be_board: bool) -> Lattice:
    """`wanted` is the width that a cell's contents would like."""
    if not shape:
        return Lattice([(0, 0)], max(_CELL + 4, math.ceil(wanted)), _CELL + 4)
    if len(shape) == 2:
        return _grid(*shape, wanted)
    (length,) = shape
    side = math.isqrt(length)
    if may_be_board and length >= _LEAST_SQUARE and side * side == length:
        return _in_rows(length, side, wanted)
    if length > _LONGEST_STRIP:
        return _in_rows(length, 10 if length <= 200 else 20 if length <= 600 else 40, wanted)
    side = min(_CELL, LINE // length) if length * _NARROW_CELL <= LINE else _CELL
    width = max(side, math.ceil(wanted))
    columns = int(LINE // width)
    cells = [(item % columns, item // columns) for item in range(length)]
    across = [(item, *cell) for item, cell in enumerate(cells)]
    return Lattice(cells, width, side, row_gap=_AXIS + 2, across=across)


def _cell_size(
    columns: int, rows: int, wanted: float, left: float, most: int = _BOARD_CELL
) -> tuple[int, int]:
    widest = int((LINE - left) // columns)
    side = max(1, min(most, widest, _TALLEST // rows))
    return max(side, min(widest, math.ceil(wanted))), side


def _every(count: int, pitch: float, needed: float) -> range:
    """As many indexes as can be read."""
    return range(0, count, next(n for n in (1, 2, 5, 10, 20, 50, 100) if n * pitch >= needed))


def _grid(columns: int, rows: int, wanted: float) -> Lattice:
    left = _AXIS + 6 * (rows > 100)
    width, height = _cell_size(columns, rows, wanted, left)
    label = width_of(str(columns - 1), _INDEX_SIZE) + 3
    return Lattice(
        [(x, rows - 1 - y) for x in range(columns) for y in range(rows)],
        width,
        height,
        left,
        across=[(x, x, rows - 1) for x in _every(columns, width, label)],
        down=[(y, rows - 1 - y) for y in _every(rows, height, 11)],
    )


def _in_rows(length: int, columns: int, wanted: float) -> Lattice:
    """A flat array, which reads like a page."""
    cells = [(item % columns, item // columns) for item in range(length)]
    rows = cells[-1][1] + 1
    if columns <= _MOST_NUMBERED_COLUMNS:
        size = _cell_size(columns, rows, wanted, 0, _NUMBERED_CELL)
        return Lattice(cells, *size, is_numbered_inside=True)
    left = _AXIS + 10
    width, height = _cell_size(columns, rows, wanted, left)
    down = [(row * columns, row) for row in _every(rows, height, 11)]
    return Lattice(cells, width, height, left, down=down)
