"""A record as the frames that the viewer steps through."""

import base64
import gzip
import json
from collections.abc import Iterable
from typing import NamedTuple

from playout._base.files import PathLike, write_text
from playout._base.text import printable
from playout._games import scenes
from playout._games.svg import Scene
from playout._model.record import Record, outcome_of, place_of
from playout.report._pages import rendered


class Film(NamedTuple):
    """One game in a page. `data` is what viewer.js reads: JSON, in gzip, in Base64."""

    title: str
    data: str


def film_of(record: Record, title: str = "", drawn: Iterable[Scene] = ()) -> Film:
    """`drawn` are its scenes, if the caller has them already."""
    states = record.states()
    pictures: dict[str, int] = {}  # most moves leave most panels as they were

    def numbered(panels: list[str]) -> list[int]:
        return [pictures.setdefault(panel, len(pictures)) for panel in panels]

    frames = [
        {
            "heading": f"Game over: {outcome_of(record)}" if state.is_over else scene.heading,
            "table": numbered(scene.table),
            "seats": numbered(scene.seats),
            "scores": state.scores,
            "toAct": state.to_act,
        }
        for state, scene in zip(states, drawn or scenes(record.game, states), strict=True)
    ]
    film = {
        "place": f"{record.game}, {place_of(record)}",
        "bots": [printable(bot) for bot in record.bots],
        "ranks": record.ranks,
        "moves": [(seat, record.game.action_name(action)) for seat, action in record.moves],
        "frames": frames,
        "pictures": list(pictures),
    }
    packed = gzip.compress(json.dumps(film, separators=(",", ":")).encode(), 6, mtime=0)
    return Film(title, base64.b64encode(packed).decode())


def viewer_page(record: Record, drawn: Iterable[Scene] = ()) -> str:
    return rendered("replay.html", record=record, films=[film_of(record, drawn=drawn)])


def write_viewer(record: Record, path: PathLike) -> None:
    write_text(path, viewer_page(record))
