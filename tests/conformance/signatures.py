"""One number for many games: if it stands, a change to the code has changed no game."""

import hashlib

import playout
from tests.conformance.cases import SPECS, quick_bots
from tests.helpers import games_of


def signatures(name):
    """A line for each built-in bot, which plays `random` under every option set."""
    games = [game for game in map(playout.load, SPECS) if game.name == name]
    lines = []
    for bot in quick_bots(games[0]):
        count = 1000 if bot == "random" else 2 if "=" in bot else 20
        runs = [games_of(game, [bot] + ["random"] * (game.players - 1), count) for game in games]
        lines.append(f"{bot} {hashlib.sha256(repr(runs).encode()).hexdigest()[:16]}\n")
    return "".join(lines)


if __name__ == "__main__":
    print(playout.build_info()["cpu"])
    print("".join(map(signatures, playout.games())), end="")
