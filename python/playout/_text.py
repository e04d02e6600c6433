"""Words for people that the terminal and the pages share."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ._record import Record

_JOINERS = "\u200c\u200d"  # Persian, Indic scripts and emoji are spelt with them


def printable(text: str) -> str:
    """Users' text with control characters spelt out, so that it cannot disturb its setting."""
    return "".join(c if c.isprintable() or c in _JOINERS else ascii(c)[1:-1] for c in text)


def place_of(record: Record) -> str:
    """What `replay` needs, besides the game and the bots, to play this game again."""
    rotation = f", rotation {record.rotation}" if record.rotation else ""
    return f"seed {record.seed}, index {record.index}{rotation}"


def outcome_of(record: Record) -> str:
    first = [str(seat) for seat, rank in enumerate(record.ranks) if rank == 1]
    if len(first) == 1:
        return f"seat {first[0]} wins"
    if len(first) == len(record.ranks):
        return "a draw"
    return f"seats {', '.join(first[:-1])} and {first[-1]} share the win"
