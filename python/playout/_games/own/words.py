"""Fits a user's names into a drawing, whose font is not known."""

import unicodedata

from playout._base.text import printable
from playout._games.svg import spaced

_LETTER = 0.62  # of the font's size, which is enough for the widest common fonts


def readable(name: object) -> str:
    return printable(spaced(str(name)))


def width_of(text: str, size: float) -> float:
    if text.isascii():
        return _LETTER * size * len(text)
    return size * sum(1.1 if unicodedata.east_asian_width(c) in "WF" else _LETTER for c in text)


def clipped(text: str, size: float, room: float) -> str:
    if width_of(text, size) <= room:
        return text
    text = text[: int(room / size / _LETTER)]
    while text and width_of(f"{text}…", size) > room:
        text = text[:-1]
    return f"{text}…"
