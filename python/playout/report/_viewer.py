"""A record as the frames that the viewer steps through."""

import base64
import gzip
import json
from collections.abc import Container, Iterable
from typing import Any, NamedTuple

from playout._base import numbers
from playout._base.paths import PathLike
from playout._base.text import printable
from playout._base.writing import write_text
from playout._bots.resolve import BotLike
from playout._games import scenes
from playout._games.svg import Scene
from playout._model.notebooks import captions, notebook_html
from playout._model.record import Record, outcome_of, place_of
from playout._run.judging import CHOSEN, PLAYED, Judge, Verdict
from playout.report._pages import rendered

SHOWN_MOVES = 4  # of each position, with the judge's and the one that was played
COSTLY = 0.03  # a loss that is marked, if it is also twice its standard error
GRAVE = 0.2  # a loss that is first played out, since a few playouts can refute it
PLAYOUTS = range(48)


class Judged(NamedTuple):
    judge: str
    verdicts: Iterable[Verdict]
    marked: Container[int]  # the steps of the costly moves


class Film(NamedTuple):
    """One game in a page. `data` is what viewer.js reads: JSON, in gzip, in Base64."""

    title: str
    data: str


def film_of(
    record: Record, title: str = "", drawn: Iterable[Scene] = (), judged: Judged | None = None
) -> Film:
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
    film: dict[str, Any] = {
        "place": printable(f"{record.game}, {place_of(record)}"),
        "bots": [printable(bot) for bot in record.bots],
        "ranks": record.ranks,
        "moves": [(seat, _move_name(record, action)) for seat, action in record.moves],
        "frames": frames,
        "pictures": list(pictures),
    }
    if judged:
        film["judge"] = printable(judged.judge)
        film["verdicts"] = {one.step: _shown(record, one, judged) for one in judged.verdicts}
    packed = gzip.compress(json.dumps(film, separators=(",", ":")).encode(), 6, mtime=0)
    return Film(title, base64.b64encode(packed).decode())


def _move_name(record: Record, action: int) -> str:
    return printable(record.game.action_name(action))


def _shown(record: Record, verdict: Verdict, judged: Judged) -> dict[str, Any]:
    shares = dict(zip(verdict.actions, verdict.win_shares, strict=True))
    roles = {"isChosen": verdict.actions[CHOSEN], "isPlayed": verdict.actions[PLAYED]}
    return {
        "loss": round(verdict.loss, 4),
        "error": round(verdict.error, 4),
        "isCostly": verdict.step in judged.marked,
        "options": [
            {"name": _move_name(record, action), "share": round(share, 4)}
            | {role: action == one for role, one in roles.items()}
            for action, share in shares.items()
        ],
    }


def viewer_page(record: Record, drawn: Iterable[Scene] = (), judged: Judged | None = None) -> str:
    return rendered("replay.html", record=record, films=[film_of(record, "", drawn, judged)])


def viewer_for_notebook(record: Record) -> str:
    drawn = list(scenes(record.game, record.states()))
    names = [f"seat {seat}, {bot}" for seat, bot in enumerate(record.bots)]
    return notebook_html(
        f"{record.game}, {place_of(record)}: {outcome_of(record)} after {len(record.moves)} moves",
        scene=drawn[-1],
        captions=captions(names, record.scores),
        viewer=viewer_page(record, drawn),
    )


def write_viewer(record: Record, path: PathLike, judge: BotLike | None) -> None:
    judged = None
    if judge is not None:
        able = Judge.of(judge, record.game, numbers.threads_or_all(None))
        verdicts = [
            able.played_out(record, 0, one, PLAYOUTS).verdict if one.loss >= GRAVE else one
            for one in able.on_record(record, SHOWN_MOVES)
        ]
        costly = {one.step for one in verdicts if one.loss >= max(COSTLY, 2 * one.error)}
        judged = Judged(able.name, verdicts, costly)
    write_text(path, viewer_page(record, judged=judged))
