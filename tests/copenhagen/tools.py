"""Ways to set up and read Copenhagen positions in tests."""

import numpy as np

import playout

GAME = playout.load("copenhagen")
HARBOUR = ["red", "yellow", "green", "blue", "purple", "red", "yellow"]


def _meaning(row, labels):
    def cells(grid):
        return [(int(x), int(y)) for y, x in np.argwhere(row[grid])]

    kind = labels["kind"][row["kind"]]
    colour = labels["colour"][row["colour"]] if row["colour"] >= 0 else None
    match kind:
        case "take":
            return kind, tuple(np.flatnonzero(row["slots"]).tolist())
        case "build":
            return kind, colour, frozenset(cells("cells")), *cells("brick")
        case "discard":
            return kind, colour
        case "pay":
            return kind, bool(row["discount"]), colour, int(row["changed"])
        case "white":
            return kind, *cells("cells")
        case "gain":
            return kind, labels["ability"][row["ability"]]
    return (kind,)


# By action id, in the model's terms.
MEANINGS = [_meaning(row, labels) for labels in [GAME.labels] for row in GAME.actions]


def position(facade=(), hand=None, abilities=None, *, rules="race", players=2, **keys):
    """Seat 0 has these and is to act. Tiles on a facade are not taken from the supply."""
    others = players - 1
    game = playout.load("copenhagen", players=players, rules=rules)
    defaults = {
        "facades": [list(facade)] + [[]] * others,
        "hands": [hand or {}] + [{}] * others,
        "abilities": [abilities or {}] + [{}] * others,
        "harbour": HARBOUR,
        "supply": {colour: [2, 2, 2, 1] for colour in GAME.labels["colour"]},
        "to_act": 0,
    }
    return game.from_dict(defaults | keys)


def play(state, *names, chance=()):
    """Makes the moves, and returns the state's dict. `chance` scripts each move's outcomes."""
    for name in names:
        state._apply(state.to_act[0], GAME.action(name), chance)
    return state.to_dict()


def options(state, prefix=""):
    names = map(GAME.action_name, state.legal(state.to_act[0]))
    return [name for name in names if name.startswith(prefix)]
