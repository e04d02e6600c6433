"""Numbers, names, seats and dice: one of them, or an array."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias

from playout._games.own.blocks import LINE, Block, labelled
from playout._games.own.lattice import lattice_for
from playout._games.own.parts import Part
from playout._games.own.words import clipped, readable, width_of
from playout._games.svg import ACCENT, GOLD, INK, MUTED, SEATS, WASH, WHITE, Shapes
from playout.rules._fields import PLAYERS, ZoneField

_Value: TypeAlias = int | str

_MOST_CELLS = 1600
_LONGEST_AXIS = 80
_MOST_WRITTEN_OUT = 36  # in a larger array, cells that are as they started stay blank
_FONT, _LEAST_FONT = 14, 8
_WIDEST_NAME = 200
_FILLED = 0.94  # of a cell; the rest parts it from its neighbours
_HIDDEN = "#dde1e7"
_TINTS = ("#bfdbfe", "#fecaca", "#bbf7d0", "#e9d5ff", "#a5f3fc", "#fbcfe8", "#d9f99d", "#d6d3d1")
_SHADES = ("#dbe9f6", "#b7d4ea", "#88bedc", "#539ecd", "#2b7bba", "#0b559f")
_PIPS = ("", "4", "08", "048", "0268", "02468", "023568")  # places in a square of three by three


class NumberArtist:
    """Draws one part. `met` are all its values in the game, so that its look never changes."""

    def __init__(self, part: Part, met: set[_Value], seat_counts: Iterable[int]) -> None:
        self._part = part
        field = part.field
        self._labels: Sequence[str] = getattr(field, "labels", ())
        self._codes = {label: code for code, label in enumerate(self._labels)}
        start = getattr(field, "start", 0)
        self._start = self._labels[start] if self._labels else start
        self._holds_seats = _holds_seats(field, seat_counts)
        self._holds_dice = field._kind == "die"
        self._met = sorted(met, key=self._code)
        self._words = {one: clipped(readable(one), _FONT, _WIDEST_NAME) for one in met}
        self._is_too_large = (
            len(part.shape) > 2
            or math.prod(part.shape) > _MOST_CELLS
            or (len(part.shape) == 2 and max(part.shape) > _LONGEST_AXIS)
        )
        if self._is_too_large:
            return
        wanted = 0 if self._holds_seats else self._widest() * _FONT / _FILLED + 9
        self._lattice = lattice_for(part.shape, wanted, field.shape[-1:] != (PLAYERS,))
        self._indexes = self._lattice.indexes()
        self._notes: list[str] = []
        if self._labels and self._font() < _LEAST_FONT:
            self._notes = _wrapped([f"{self._code(one)} {self._words[one]}" for one in self._met])
            self._words = {one: str(self._code(one)) for one in met}
        self._font_size = self._font()
        is_large = len(self._lattice.cells) > _MOST_WRITTEN_OUT
        self._has_blanks = is_large and self._start in met and not self._holds_dice

    def block(self, values: Sequence[_Value], before: Sequence[_Value]) -> Block:
        changed = [at for at, value in enumerate(values) if value != before[at]]
        remarks = ["cards in each"] * isinstance(self._part.field, ZoneField) + [self._part.secrecy]
        remark = " · ".join(filter(None, remarks))
        if self._is_too_large:
            return labelled(self._summary(values, len(changed)), self._part.title, remark)
        shapes = Shapes()
        self._squares(shapes, range(len(values)), _HIDDEN if self._part.is_hidden else WASH)
        self._squares(shapes, changed, GOLD)
        notes = []
        if self._holds_seats:
            self._discs(shapes, values)
        elif self._font_size < _LEAST_FONT:
            notes = self._shades(shapes, values)
        elif self._holds_dice and len(values) <= _MOST_WRITTEN_OUT:
            self._dice(shapes, values, changed)
        else:
            notes = self._texts(shapes, values, changed)
        self._outlines(shapes, changed)
        shapes.group(self._indexes)
        body = Block(*self._lattice.size, shapes)
        return labelled(body, self._part.title, remark, [*notes, *self._notes])

    def _code(self, value: _Value) -> int:
        return self._codes[value] if isinstance(value, str) else value

    def _widest(self) -> float:
        return max(width_of(words, 1) for words in self._words.values())

    def _font(self) -> float:
        lattice = self._lattice
        return min(
            _FONT, (_FILLED * lattice.width - 3) / max(self._widest(), 0.1), 0.7 * lattice.height
        )

    def _summary(self, values: Sequence[_Value], changes: int) -> Block:
        others = len(values) - values.count(self._start)
        lines = [
            f"{' × '.join(map(str, self._part.shape))}: {others:,} not {readable(self._start)}"
        ]
        lines += [f"{changes:,} changed"] * bool(changes)
        words = clipped(", ".join(lines), 12, LINE - 12)
        shapes, width = Shapes(), width_of(words, 12) + 12
        shapes.box(0, 0, width, 28, GOLD if changes else WASH)
        shapes.text(width / 2, 14, words)
        return Block(width, 28, shapes)

    def _dots(
        self, shapes: Shapes, items: Iterable[int], colour: str, size: float, cap: str
    ) -> None:
        """One path of lines without length, whose caps are the shapes: a few bytes for a cell."""
        lattice = self._lattice
        rows = 1 + lattice.row_gap / lattice.height
        cells = (lattice.cells[item] for item in items)
        if path := "".join(f"M{column} {row * rows:g}h0" for column, row in cells):
            origin = f"{lattice.left + lattice.width / 2:g} {lattice.height / 2:g}"
            transform = f"matrix({lattice.width} 0 0 {lattice.height} {origin})"
            shapes.path(
                path, colour, stroke_width=str(size), stroke_linecap=cap, transform=transform
            )

    def _squares(self, shapes: Shapes, items: Iterable[int], colour: str) -> None:
        self._dots(shapes, items, colour, _FILLED, "square")

    def _outlines(self, shapes: Shapes, items: Iterable[int]) -> None:
        width, height = _FILLED * self._lattice.width, _FILLED * self._lattice.height
        side = f"h{width:.1f}v{height:.1f}h{-width:.1f}z"
        corners = ((x - width / 2, y - height / 2) for x, y in map(self._lattice.middle, items))
        if path := "".join(f"M{x:.1f} {y:.1f}{side}" for x, y in corners):
            shapes.path(path, ACCENT, stroke_width=1.5)

    def _write(
        self, shapes: Shapes, texts: Iterable[tuple[int, str]], size: float, ink: str
    ) -> None:
        words = Shapes()
        for item, text in texts:
            x, y = self._lattice.middle(item)
            words.add("text", text, x=x, y=round(y + 0.35 * size))
        shapes.group(words, fill=ink, font_size=size, text_anchor="middle")

    def _discs(self, shapes: Shapes, values: Sequence[_Value]) -> None:
        by_seat = _items_by(int(value) for value in values)
        nobody = by_seat.pop(-1, [])
        for seat, items in by_seat.items():
            self._dots(shapes, items, SEATS[seat], 0.74, "round")
        if self._lattice.height >= 24:  # for those who cannot tell the colours apart
            seats = ((at, str(seat)) for seat, items in by_seat.items() for at in items)
            self._write(shapes, seats, 12, WHITE)
        if not self._part.shape:
            self._write(shapes, ((at, "–") for at in nobody), _FONT, MUTED)

    def _dice(self, shapes: Shapes, values: Sequence[_Value], changed: Sequence[int]) -> None:
        side = 0.78 * min(self._lattice.width, self._lattice.height)
        has_pips = self._part.field.high < len(_PIPS)
        width = side if has_pips else 0.84 * self._lattice.width
        pips = ""
        for item, value in enumerate(values):
            x, y = self._lattice.middle(item)
            fill = GOLD if item in changed else WHITE
            shapes.box(x - width / 2, y - side / 2, width, side, fill, stroke=INK, rx=side / 6)
            for place in map(int, _PIPS[int(value)] if has_pips else ""):
                across, down = place % 3 - 1, place // 3 - 1
                pips += f"M{x + across * side / 4:.1f} {y + down * side / 4:.1f}h0"
        if has_pips:
            shapes.path(pips, INK, stroke_width=side / 5.5, stroke_linecap="round")
        else:
            self._write(shapes, enumerate(map(str, values)), 0.85 * self._font_size, INK)

    def _texts(self, shapes: Shapes, values: Sequence[_Value], changed: Sequence[int]) -> list[str]:
        if self._labels and self._part.shape:
            kept = set(range(len(values))).difference(changed)
            for code, items in _items_by(map(self._code, values)).items():
                if self._labels[code] != self._start:
                    tinted = (item for item in items if item in kept)
                    self._squares(shapes, tinted, _TINTS[(code - 1) % len(_TINTS)])
        blank = self._start if self._has_blanks else None
        texts = ((at, self._words[value]) for at, value in enumerate(values) if value != blank)
        self._write(shapes, texts, self._font_size, INK)
        return [f"a blank is {readable(blank)}"] * self._has_blanks

    def _shades(self, shapes: Shapes, values: Sequence[_Value]) -> list[str]:
        """For cells that are too small for their text."""
        low, high = self._code(self._met[0]), self._code(self._met[-1])
        steps = (
            -1
            if value == self._start
            else (self._code(value) - low) * (len(_SHADES) - 1) // max(1, high - low)
            for value in values
        )
        for step, items in _items_by(steps).items():
            if step >= 0:
                self._squares(shapes, items, _SHADES[step])
        return [f"from {low} (light) to {high} (dark); a blank is {readable(self._start)}"]


def _holds_seats(field: Any, seat_counts: Iterable[int]) -> bool:
    """A board of -1, 0 and 1 that starts at 0 is no board of seats: its 0 means empty."""
    if field._kind != "number":
        return bool(field._kind == "seat")
    return bool(field.low == field.start == -1 and field.high + 1 in seat_counts)


def _items_by(keys: Iterable[int]) -> dict[int, list[int]]:
    items = defaultdict(list)
    for item, key in enumerate(keys):
        items[key].append(item)
    return dict(sorted(items.items()))


def _wrapped(entries: Sequence[str], most_lines: int = 6) -> list[str]:
    lines: list[str] = []
    for entry in entries:
        if len(lines) == most_lines or (lines and width_of(f"{lines[-1]}, {entry}", 10.5) <= LINE):
            lines[-1] += f", {entry}"
        else:
            lines.append(entry)
    return lines
