"""How `playout play` asks for a move in Long Shot."""

from collections.abc import Iterator

from playout._base._core import Rng, View
from playout._games.menu import WHAT, Choice, Route


def routes(view: View) -> Iterator[tuple[Route, int]]:
    labels = view.game.labels
    wilds_after = view.after(Rng(0), whole_turn=False)["wilds"][:, 0]
    for action, wilds in zip(view.legal, wilds_after, strict=True):
        meaning = view.game.actions[action]
        kind, horse = labels["kind"][meaning["kind"]], int(meaning["horse"])
        notes = [f"${view.prices[horse - 1]}"] * (kind == "buy")
        note = ", ".join(notes + ["spends a wild"] * bool(wilds < view.wilds[0]))
        route: Route = (Choice(WHAT, kind.replace("_", " ")),)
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
