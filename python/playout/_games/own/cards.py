"""The cards of one zone."""

import itertools
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeAlias

from playout._games.own.blocks import LINE, Block, labelled
from playout._games.own.parts import Part
from playout._games.own.words import clipped, readable, width_of
from playout._games.svg import ACCENT, GOLD, INK, MUTED, RULE, SEATS, WASH, WHITE, Shapes

_Card: TypeAlias = int | str

_WIDTH, _HEIGHT, _GAP = 24, 30, 3
_WIDEST = 170
_FONT = 11
_MOST_ROWS = 3
_MOST_AT_A_GLANCE = 4
_TOP_MARK = 12  # the height of the word under a pile's top card


class _Face(NamedTuple):
    """One card, or several in one."""

    words: str
    cards: int = 1
    is_new: bool = False

    @property
    def width(self) -> int:
        return max(_WIDTH, round(width_of(self.words, _FONT) + 3.5 + 3 * (len(self.words) > 3)))


def zone_block(
    part: Part, cards: Sequence[_Card], before: Sequence[_Card], known: Sequence[Sequence[_Card]]
) -> Block:
    """`known` is what each seat was shown: cards, or in a pile their places."""
    is_pile = part.field._kind == "pile"
    faces = _faces(cards, before)
    if not is_pile and len(_rows(faces)) >= _MOST_ROWS:
        faces = list(_gathered(cards, faces))
    rows = _rows(faces)
    # A pile lies with its top last, and loses whole rows, so that its cards stay where they are.
    rows = rows[-_MOST_ROWS:] if is_pile else rows[:_MOST_ROWS]
    left_out = len(cards) - sum(face.cards for row in rows for face in row)
    notes = [f"and {left_out} more{' beneath' * is_pile}"] * bool(left_out)
    notes += [
        f"seat {seat} knows: "
        + ", ".join(readable(cards[int(one)] if is_pile else one) for one in shown)
        for seat, shown in enumerate(known)
        if shown
    ]
    size = f"{len(cards)} cards" if len(cards) > _MOST_AT_A_GLANCE else ""
    remark = " · ".join(filter(None, [size, part.secrecy, _change(cards, before)]))
    return labelled(_drawn(part, rows, is_pile), part.title, remark, notes)


def _change(cards: Sequence[_Card], before: Sequence[_Card]) -> str:
    """What no card can show."""
    if gone := (Counter(before) - Counter(cards)).total():
        return f"{gone} gone"
    return "reordered" if len(cards) == len(before) and cards != before else ""


def _words(card: _Card) -> str:
    return clipped(readable(card), _FONT, _WIDEST)


def _faces(cards: Sequence[_Card], before: Sequence[_Card]) -> list[_Face]:
    old = Counter(before)
    faces = []
    for card in cards:
        old[card] -= 1
        faces.append(_Face(_words(card), is_new=old[card] < 0))
    return faces


def _gathered(cards: Sequence[_Card], faces: Sequence[_Face]) -> Iterator[_Face]:
    """Copies become "guard ×5", and runs of numbers "9–20". New cards stay by themselves."""
    copies = Counter(zip(cards, (face.is_new for face in faces), strict=True))

    def run_of(entry: tuple[int, tuple[_Card, bool]]) -> object:
        place, (card, is_new) = entry
        is_plain = isinstance(card, int) and not is_new and copies[card, is_new] == 1
        return int(card) - place if is_plain else entry

    for _, entries in itertools.groupby(enumerate(copies), run_of):
        (card, is_new), *rest = (kind for _, kind in entries)
        if rest:
            yield _Face(f"{card}–{rest[-1][0]}", 1 + len(rest))
        else:
            count = copies[card, is_new]
            yield _Face(_words(card) + f" ×{count}" * (count > 1), count, is_new)


def _rows(faces: Sequence[_Face]) -> list[list[_Face]]:
    rows: list[list[_Face]] = []
    x = LINE
    for face in faces:
        if x + face.width > LINE:
            rows.append([])
            x = 0
        rows[-1].append(face)
        x += face.width + _GAP
    return rows


def _drawn(part: Part, rows: Sequence[Sequence[_Face]], is_pile: bool) -> Block:
    shapes, boxes, words = Shapes(), Shapes(), Shapes()
    if not rows:
        shapes.box(0, 0, _WIDTH, _HEIGHT, "none", stroke=RULE, stroke_dasharray=3)
        return Block(_WIDTH, _HEIGHT, shapes)
    width = 0
    for number, row in enumerate(rows):
        x, y = 0, number * (_HEIGHT + _GAP)
        for face in row:
            fill, edge = (GOLD, ACCENT) if face.is_new else (None, None)
            boxes.add(
                "rect", x=x, y=y, width=face.width, height=_HEIGHT, rx=3, fill=fill, stroke=edge
            )
            words.add("text", face.words, x=x + face.width / 2, y=y + _HEIGHT // 2 + 4)
            x += face.width + _GAP
        width = max(width, x - _GAP)
    shapes.group(
        boxes,
        fill=WASH if part.is_hidden else WHITE,
        stroke=MUTED if part.seat is None else SEATS[part.seat],
        stroke_dasharray="3 2" if part.is_hidden else None,
    )
    shapes.group(words, fill=INK, font_size=_FONT, text_anchor="middle")
    height = y + _HEIGHT
    if is_pile:
        shapes.text(x - _GAP - rows[-1][-1].width / 2, height + 7, "top", 10, ACCENT, bold=True)
        height += _TOP_MARK
    return Block(width, height, shapes)
