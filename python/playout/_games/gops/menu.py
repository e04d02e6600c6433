"""How `playout play` asks for a move in GOPS."""

from collections.abc import Iterator

from playout._base._core import View
from playout._games.menu import Choice, Route


def routes(view: View) -> Iterator[tuple[Route, int]]:
    for action in view.legal:
        yield (Choice("Your bid:", key=str(view.game.actions[action]["card"])),), action
