"""How `playout play` asks for a move in Copenhagen."""

import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from playout._base._core import Rng, View
from playout._games.menu import WHAT, Choice, Route, with_spending


def routes(view: View) -> Iterator[tuple[Route, int]]:
    after = zip(view.legal, view.after(Rng(0), whole_turn=False), strict=True)
    return with_spending(_routes(view), {action: _spent(view, row) for action, row in after})


def _spent(view: View, after: np.void) -> frozenset[str]:
    labels = view.game.labels
    status = np.array(labels["abilities"])
    is_used = (status[view.abilities[0]] == "ready") & (status[after["abilities"][0]] == "spent")
    spent = {labels["ability"][place] for place in np.flatnonzero(is_used)}
    if after["price"] > after["hand"][after["colour_to_pay"]]:  # which one is the next question
        spent.add("an ability")
    return frozenset(spent)


def _routes(view: View) -> Iterator[tuple[Route, int]]:
    labels = view.game.labels
    tiles: dict[str, Choice] = {}
    for action in view.legal:
        meaning, name = view.game.actions[action], view.game.action_name(action)
        kind = labels["kind"][meaning["kind"]]
        if kind == "take":
            for cards in _orders_of_taking(view, np.flatnonzero(meaning["slots"]).tolist()):
                yield (Choice(WHAT, "take"), *cards), action
        elif kind == "build":
            colour = labels["colour"][meaning["colour"]]
            squares = _squares(meaning, colour)
            tile, shape = f"{colour} {meaning['size']}", _shape(squares)
            cells = name.split()[2:]
            route = (
                Choice(WHAT, "build"),
                tiles.setdefault(tile, Choice("Which tile?", tile, picture=shape)),
                Choice("Which way round? The capital is its brick.", picture=shape),
                Choice("Where?", " ".join(cells), picture=_placed(view, squares)),
            )
            yield route, action
        elif kind == "white":
            yield (Choice(WHAT, "white tile"), Choice("Where?", key=name.split()[-1])), action
        elif kind in ("discard", "pay"):
            question = "Discard which colour?" if kind == "discard" else "How will you pay?"
            yield (Choice(question, name.partition(" ")[2] or "in the tile's colour"),), action
        else:
            yield (Choice(WHAT, name),), action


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
