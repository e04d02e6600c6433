"""How `playout play` asks for a move in Long Shot."""

from collections.abc import Iterator

from playout._base._core import Rng, View
from playout._games.menu import WHAT, Choice, Route, with_spending


def routes(view: View) -> Iterator[tuple[Route, int]]:
    wilds_after = view.after(Rng(0), whole_turn=False)["wilds"][:, 0]
    spent_by = {
        action: frozenset(["a wild"] if wilds < view.wilds[0] else [])
        for action, wilds in zip(view.legal, wilds_after, strict=True)
    }
    return with_spending(_routes(view), spent_by)


def _routes(view: View) -> Iterator[tuple[Route, int]]:
    labels = view.game.labels
    for action in view.legal:
        meaning = view.game.actions[action]
        kind, horse = labels["kind"][meaning["kind"]], int(meaning["horse"])
        note = f"${view.prices[horse - 1]}" if kind == "buy" else ""
        route: Route = (Choice(WHAT, kind.replace("_", " ")),)
        if kind == "concession":
            cell = f"r{meaning['row']}c{meaning['column']}"
            route += (Choice("Which cell?", f"horse {horse}", cell),)
        elif kind == "bonus":
            route += (Choice("Which bonus?", labels["bonus"][meaning["bonus"]].replace("_", " ")),)
        elif horse:
            question = f"{route[0].label.capitalize()}: which horse?"
            route += (Choice(question, f"horse {horse}", str(horse), note),)
        if kind == "bet":
            route += (Choice(f"How many dollars on horse {horse}?", key=str(meaning["dollars"])),)
        yield route, action
