"""One number for many games: if it stands, a change to the code has changed no game."""

import hashlib
import sys

import numpy as np

import playout
from tests.conformance.cases import FIRST_SPECS, LATER_SPECS, quick_bots, states
from tests.helpers import games_of

# A search's tree starts at 32 visits to a node, and widens from 128 on.
DEEP_ITERATIONS = 3000


def signed(label, runs):
    return f"{label} {hashlib.sha256(repr(runs).encode()).hexdigest()[:16]}\n"


def games_named(name, specs=FIRST_SPECS):
    return [game for game in map(playout.load, specs) if game.name == name]


def signatures(name):
    """A line for each built-in bot, which plays `random` under every option set."""
    later = [signed_bots([game], f" in {game}") for game in games_named(name, LATER_SPECS)]
    return "".join([signed_bots(games_named(name)), *later])


def signed_bots(games, note=""):
    lines = []
    for bot in quick_bots(games[0]):
        count = 1000 if bot == "random" else 2 if "=" in bot else 20
        runs = [games_of(game, [bot] + ["random"] * (game.players - 1), count) for game in games]
        lines.append(signed(bot + note, runs))
    return "".join(lines)


def moves_of(bot, specs, most):
    """Its move in some states of each game, and its generator's next draw, which counts worlds."""
    bot, moves = playout.bot(bot), []
    for spec in specs:
        for state in states(spec, most):
            for seat in state.to_act:
                view, rng = state.view(seat), playout.Rng(len(moves))
                moves.append((bot(view, view.legal, rng), rng.below(2**31)))
    return moves


@playout.batched
def jumble(views):
    """A value for any game, which changes with every byte of the view."""
    data = views.view(np.uint8).reshape(len(views), -1)
    return data @ np.arange(data.shape[1]) % 23


def search_signatures(name):
    """The searches at their real budgets, and at one that grows a tree in any game."""
    specs = list(map(str, games_named(name)))
    deep = f"mcts:iterations={DEEP_ITERATIONS}"
    cases = {
        "flat": moves_of("flat", specs[:1], 4),
        "mcts": moves_of("mcts", specs[:1], 12),
        "mcts:iterations=300": moves_of("mcts:iterations=300", specs, 4),
        deep: moves_of(deep, [specs[0], specs[-1]], 8),
        "lookahead:value": moves_of(playout.bot("lookahead", value=jumble, worlds=2), specs, 2),
        "mcts:value": moves_of(playout.bot(deep, value=jumble, depth=3), [specs[0], specs[-1]], 2),
    }
    if "expert" in playout.load(name).bots:
        cases["expert"] = moves_of("expert", specs[:1], 12)
    return "".join(signed(label, moves) for label, moves in cases.items())


KINDS = {"signatures": signatures, "searches": search_signatures}

if __name__ == "__main__":
    print(playout.build_info()["cpu"])
    kind, *names = sys.argv[1:]
    print("".join(map(KINDS[kind], names or playout.games())), end="")
