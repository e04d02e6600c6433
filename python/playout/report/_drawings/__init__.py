"""Pictures of a game's positions. A game with no module here is shown by its text form."""

from collections.abc import Callable, Iterator, Sequence
from html import escape

from ..._record import Record
from ..._state import State
from . import copenhagen, gops, longshot
from .svg import Scene

_SCENES: dict[str, Callable[[Record, Sequence[State]], Iterator[Scene]]] = {
    "copenhagen": copenhagen.scenes,
    "gops": gops.scenes,
    "longshot": longshot.scenes,
}


def _as_text(record: Record, states: Sequence[State]) -> Iterator[Scene]:
    for state in states:
        yield Scene("", [f"<pre>{escape(str(state))}</pre>"], [""] * record.game.players)


def scenes(record: Record, states: Sequence[State]) -> Iterator[Scene]:
    """A scene for each of the record's states."""
    return _SCENES.get(record.game.name, _as_text)(record, states)
