"""The questions that lead to each legal action, for each game."""

import itertools
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._core import Rng, View
from ._play_menu import Choice, Route, Routes

_WHAT = "What will you do?"
_LONG_LIST = 20


def routes_for(view: View) -> Routes:
    return dict(_ROUTES.get(view.game.name, _by_name)(view))


def _by_name(view: View) -> Iterator[tuple[Route, int]]:
    """For any game: a list of names, and if it is long, their first words before it."""
    names = {action: view.game.action_name(action) for action in view.legal}
    has_numbers = any(name.isdigit() for name in names.values())
    for action, name in names.items():
        if has_numbers:  # numbering the list as well would make an answer mean two things
            yield (Choice(_WHAT, key=name),), action
        elif len(names) > _LONG_LIST:
            yield (Choice(_WHAT, name.partition(" ")[0]), Choice("Which one?", name)), action
        else:
            yield (Choice(_WHAT, name),), action


def _gops(view: View) -> Iterator[tuple[Route, int]]:
    for action in view.legal:
        yield (Choice("Your bid:", key=str(view.game.actions[action]["card"])),), action


def _longshot(view: View) -> Iterator[tuple[Route, int]]:
    labels = view.game.labels
    wilds_after = view.after(Rng(0))["wilds"][:, 0]
    for action, wilds in zip(view.legal, wilds_after, strict=True):
        meaning = view.game.actions[action]
        kind, horse = labels["kind"][meaning["kind"]], int(meaning["horse"])
        notes = [f"${view.prices[horse - 1]}"] * (kind == "buy")
        note = ", ".join(notes + ["spends a wild"] * bool(wilds < view.wilds[0]))
        route: Route = (Choice(_WHAT, kind.replace("_", " ")),)
        if kind == "concession":
            cell = f"r{meaning['row']}c{meaning['column']}"
            route += (Choice("Which cell?", f"horse {horse}", cell, note),)
        elif kind == "bonus":
            route += (Choice("Which bonus?", labels["bonus"][meaning["bonus"]].replace("_", " ")),)
        elif horse:
            question = f"{route[0].label.capitalize()}: which horse?"
            route += (Choice(question, f"horse {horse}", str(horse), note),)
        if kind == "bet":
            route += (Choice(f"How many dollars on horse {horse}?", key=str(meaning["dollars"])),)
        yield route, action


def _copenhagen(view: View) -> Iterator[tuple[Route, int]]:
    labels = view.game.labels
    tiles: dict[str, Choice] = {}
    for action in view.legal:
        meaning, name = view.game.actions[action], view.game.action_name(action)
        kind = labels["kind"][meaning["kind"]]
        if kind == "take":
            for cards in _orders_of_taking(view, np.flatnonzero(meaning["slots"]).tolist()):
                yield (Choice(_WHAT, "take"), *cards), action
        elif kind == "build":
            colour = labels["colour"][meaning["colour"]]
            squares = _squares(meaning, colour)
            tile, shape = f"{colour} {meaning['size']}", _shape(squares)
            cells = name.split()[2:]
            route = (
                Choice(_WHAT, "build"),
                tiles.setdefault(tile, Choice("Which tile?", tile, picture=shape)),
                Choice("Which way round? The capital is its brick.", picture=shape),
                Choice("Where?", " ".join(cells), picture=_placed(view, squares)),
            )
            yield route, action
        elif kind == "white":
            yield (Choice(_WHAT, "white tile"), Choice("Where?", key=name.split()[-1])), action
        elif kind in ("discard", "pay"):
            question = "Discard which colour?" if kind == "discard" else "How will you pay?"
            yield (Choice(question, name.partition(" ")[2] or "in the tile's colour"),), action
        else:
            yield (Choice(_WHAT, name),), action


def _orders_of_taking(view: View, slots: list[int]) -> Iterator[Route]:
    colours = view.game.labels["colour"]
    questions = ("Take which card?", "And which?", "A third?")
    for order in itertools.permutations(slots):
        cards = [
            Choice(question, colours[view.harbour[slot]], str(slot))
            for question, slot in zip(questions, order, strict=False)
        ]
        yield (*cards, Choice(questions[2], "no more", "n"))[:3]


def _squares(meaning: Any, colour: str) -> NDArray[np.str_]:
    """The tile on an empty facade, as letters, with the ground first."""
    letters = np.where(meaning["brick"], colour[0].upper(), colour[0])
    return np.where(meaning["cells"], letters, " ")


def _shape(squares: NDArray[np.str_]) -> str:
    is_tile = squares != " "
    rows = squares[is_tile.any(axis=1)][:, is_tile.any(axis=0)]
    return "\n".join("   " + " ".join(row) for row in rows[::-1])


def _placed(view: View, squares: NDArray[np.str_]) -> str:
    facade = np.where(squares != " ", squares, np.where(view.facades[0], "#", "."))
    height = np.flatnonzero((facade != ".").any(axis=1))[-1] + 1
    rows = [f"{y} {' '.join(facade[y])}" for y in reversed(range(height))]
    return "\n".join([*rows, "  a b c d e"])


_ROUTES: dict[str, Callable[[View], Iterator[tuple[Route, int]]]] = {
    "copenhagen": _copenhagen,
    "gops": _gops,
    "longshot": _longshot,
}
