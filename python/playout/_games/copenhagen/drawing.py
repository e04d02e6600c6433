"""Copenhagen: the harbour, the supply of tiles, and each facade with its hand and abilities."""

import functools
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from playout._games.svg import ACCENT, INK, MUTED, RULE, WASH, WHITE, Panel, Scene, spaced
from playout._model.game import Game
from playout._model.state import State

COLUMNS, ROWS = 5, 9
COATS_ON_CELLS = ((2, 2), (4, 4), (1, 6), (3, 8))
COATS_BESIDE_ROWS = (1, 3, 5)

_CELL = 26
_GLASS = "#eef8ff"
# By a colour's first letter, which is also how a position writes a facade.
_PAINT = {
    "r": "#d1493f",
    "y": "#e6b422",
    "g": "#3d9a57",
    "b": "#3579c8",
    "p": "#8e58b8",
    "w": "#c9c4b8",
}
_TASKS = {
    "turn": "takes cards or builds",
    "discard": "discards",
    "second_action": "may build as well",
    "pay": "pays {price} {colour_to_pay}",
    "bonus": "chooses a bonus",
}


class _Square(NamedTuple):
    tile: tuple[int, str]  # the step at which it was built, and its colour's letter
    is_window: bool


_Facade: TypeAlias = dict[tuple[int, int], _Square]


def scenes(game: Game, states: Sequence[State]) -> Iterator[Scene]:
    # A position does not say where one tile ends, but the order of building does.
    facades: list[_Facade] = [{} for _ in range(game.players)]
    for step, state in enumerate(states):
        position = state.to_dict()
        for facade, rows in zip(facades, position["facades"], strict=True):
            for y, row in enumerate(reversed(rows)):
                for x, letter in enumerate(row):
                    if letter != "." and (x, y) not in facade:
                        facade[x, y] = _Square((step, letter.lower()), letter.islower())
        task = _TASKS.get(position["phase"], "").format_map(position)
        left = tuple((colour, *counts) for colour, counts in position["supply"].items())
        yield Scene(
            f"Turn {position['turn']}: seat {position['to_act']} {task}",
            [_harbour(position), _supply(game, left, position["white_tiles"])],
            [_seat(position, seat, facade, step) for seat, facade in enumerate(facades)],
        )


def _card(panel: Panel, x: float, y: float, width: float, height: float, colour: str) -> None:
    """The letter tells the colours apart for those who see them alike."""
    panel.box(x, y, width, height, _PAINT[colour[0]], rx=4)
    ink = INK if colour == "yellow" else WHITE
    panel.text(x + width / 2, y + height / 2, colour[0].upper(), width / 2.2, ink, bold=True)


def _harbour(position: dict[str, Any]) -> str:
    panel = Panel("the harbour", 124)
    panel.label(1, 8, "Harbour")
    for slot, colour in enumerate(position["harbour"]):
        x = 1 + 52 * slot
        if colour == "empty":
            panel.box(x, 20, 46, 62, "none", stroke=RULE, stroke_dasharray=3)
        else:
            _card(panel, x, 20, 46, 62, colour)
        panel.label(x + 23, 93, str(slot), "middle")
    pile, discards = (sum(position[key].values()) for key in ("pile", "discards"))
    panel.label(1, 115, f"Cards in the pile: {pile}; discarded: {discards}")
    return str(panel)


@functools.lru_cache(maxsize=8)
def _shapes(game: Game) -> dict[tuple[str, int], list[tuple[int, int]]]:
    """The squares of each tile, lying flat, by colour and size."""
    builds = game.actions[game.actions["kind"] == game.labels["kind"].index("build")]
    shapes = {}
    for code, colour in enumerate(game.labels["colour"]):
        for size in np.unique(builds["size"]).tolist():
            grids = builds["cells"][(builds["colour"] == code) & (builds["size"] == size)]
            squares = np.argwhere(grids[grids.any(axis=2).sum(axis=1).argmin()])
            shapes[colour, size] = [(x, y) for y, x in (squares - squares.min(axis=0)).tolist()]
    return shapes


@functools.lru_cache(maxsize=8)
def _supply(game: Game, left: tuple[tuple[Any, ...], ...], white_tiles: int) -> str:
    panel = Panel("the supply of tiles", 124)
    panel.label(1, 8, "Tiles left")
    panel.label(359, 8, f"and {white_tiles} white", "end")
    for column, (colour, *counts) in enumerate(left):
        for row, count in enumerate(counts):
            x, y = 1 + 73 * column, 30 + 26 * row
            squares = _shapes(game)[colour, row + 2]
            top = y + 4 * max(up for _, up in squares) - 4
            outline = "".join(f"M{x + 8 * over} {top - 8 * up}h7v7h-7z" for over, up in squares)
            panel.path(outline, "none", _PAINT[colour[0]] if count else RULE)
            if count:
                right = x + 8 * max(over for over, _ in squares) + 10
                panel.text(right, y, f"×{count}", 11, anchor="start")
    return str(panel)


def _corner(x: int, y: int) -> tuple[int, int]:
    return 14 + _CELL * x, 3 + _CELL * (ROWS - 1 - y)


def _coat(panel: Panel, x: int, y: int) -> None:
    left, top = _corner(x, y)
    panel.path(f"M{left + 7} {top + 7}h12v6q0 5-6 7q-6-2-6-7z", ACCENT, "#fdf3d0")


def _facade(panel: Panel, facade: _Facade, step: int) -> None:
    left, top = _corner(0, ROWS - 1)
    panel.box(left, top, _CELL * COLUMNS, _CELL * ROWS, WASH, stroke=RULE, rx=0)
    lines = [f"M{left + _CELL * x} {top}v{_CELL * ROWS}" for x in range(1, COLUMNS)]
    lines += [f"M{left} {top + _CELL * y}h{_CELL * COLUMNS}" for y in range(1, ROWS)]
    panel.path("".join(lines), RULE, stroke_width=0.6)
    for y in range(ROWS):
        panel.label(5, _corner(0, y)[1] + _CELL / 2, str(y), "middle")
    for x, letter in enumerate("abcde"):
        panel.label(_corner(x, 0)[0] + _CELL / 2, top + _CELL * ROWS + 9, letter, "middle")
    for x, y in (*COATS_ON_CELLS, *((COLUMNS, y) for y in COATS_BESIDE_ROWS)):
        _coat(panel, x, y)
    for tile in sorted({square.tile for square in facade.values()}):
        cells = [cell for cell, square in facade.items() if square.tile == tile]
        body = "".join("M{} {}h26v26h-26z".format(*_corner(*cell)) for cell in cells)
        panel.path(body, "none", _PAINT[tile[1]])
        is_new = tile[0] == step > 0
        panel.path(_outline(cells), INK if is_new else WHITE, stroke_width=2.5 if is_new else 1.5)
    corners = (_corner(*cell) for cell, square in facade.items() if square.is_window)
    panel.path(
        "".join(f"M{x + 8} {y + 20}v-9a5 5 0 0 1 10 0v9z" for x, y in corners), "none", _GLASS
    )


def _outline(cells: Sequence[tuple[int, int]]) -> str:
    edges = []
    for x, y in cells:
        left, top = _corner(x, y)
        sides = {
            (x, y + 1): f"M{left} {top}h{_CELL}",
            (x, y - 1): f"M{left} {top + _CELL}h{_CELL}",
            (x - 1, y): f"M{left} {top}v{_CELL}",
            (x + 1, y): f"M{left + _CELL} {top}v{_CELL}",
        }
        edges += [edge for neighbour, edge in sides.items() if neighbour not in cells]
    return "".join(edges)


def _seat(position: dict[str, Any], seat: int, facade: _Facade, step: int) -> str:
    panel = Panel(f"the facade of seat {seat}", 254)
    _facade(panel, facade, step)
    hand = [colour for colour, count in position["hands"][seat].items() for _ in range(count)]
    panel.label(186, 9, "Hand" if hand else "No cards in hand")
    for place, colour in enumerate(hand):
        _card(panel, 186 + 35 * (place % 5), 20 + 42 * (place // 5), 30, 38, colour)
    panel.label(186, 116, "Abilities")
    for row, (ability, status) in enumerate(position["abilities"][seat].items()):
        y, is_ready = 127 + 23 * row, status == "ready"
        panel.box(186, y, 172, 19, "#e1f2e5" if is_ready else WASH, rx=9)
        panel.text(195, y + 9.5, spaced(ability), 11, INK if is_ready else MUTED, "start")
        panel.text(350, y + 9.5, status, 10, "#15803d" if is_ready else MUTED, "end")
    return str(panel)
