"""Tools for feeding damaged data to readers. PLAYOUT_FUZZ=50 makes such tests 50 times as long."""

import contextlib
import copy
import os

import playout
from tests.conformance.cases import quick_bots

ROUNDS = 1500 * int(os.environ.get("PLAYOUT_FUZZ", "1"))
ODD_VALUES = [
    *(None, True, -1, 0, 1, 2, 7, 16, 99, 127, 128, 255, 256, 32767, 65535, 10**6, 2**31 - 1),
    *(
        2**31,
        2**63,
        -(2**63),
        1.5,
        float("nan"),
        "",
        "x",
        "\udc80",
        "é" * 99,
        [],
        [[]],
        {},
        [0] * 300,
    ),
]


def places(node):
    for key, child in node.items() if isinstance(node, dict) else enumerate(node):
        yield node, key
        if isinstance(child, dict | list):
            yield from places(child)


def mutated(data, donor, rng):
    """A copy with a few changes, mostly small, so that many of them pass the first checks."""
    data = copy.deepcopy(data)
    for _ in range(rng.choice([1, 1, 2, 4])):
        key = rng.choice([*data] or ["key"])
        if rng.random() < 0.25 or not data:
            data[key] = copy.deepcopy(donor.get(key))
            continue
        inside = list(places(data[key])) if isinstance(data[key], dict | list) else []
        parent, key = rng.choice([(data, key), *inside])
        value, kind = parent[key], rng.randrange(6)
        if kind == 0:
            del parent[key]
        elif kind == 1 and isinstance(parent, list):
            parent.insert(key, copy.deepcopy(value))
        elif kind == 2:
            parent[key] = copy.deepcopy(rng.choice(ODD_VALUES))
        elif isinstance(value, bool):
            parent[key] = not value
        elif isinstance(value, int):
            parent[key] = value + rng.choice([-3, -1, 1, 2, 9])
        elif isinstance(value, str) and value:
            place = rng.randrange(len(value))
            parent[key] = value[:place] + rng.choice(value + ".#") + value[place + 1 :]
    return data


def play_on(state, rng):
    # A user's rules may fail in a position that play cannot reach, and that is a clear error.
    with contextlib.suppress(playout.RulesError):
        _play_on(state, rng)


def _play_on(state, rng):
    game = state.game
    assert game.from_dict(state.to_dict()) == state
    assert str(state)
    assert state.playouts(2, seed=1, threads=1).games == 2
    for seat in state.to_act:
        view = state.view(seat)
        assert view.legal
        assert len(view.after(rng)) == len(view.legal)
        assert view.sample(rng).view(seat) == view == game.view_of(view.row())
        assert playout.bot(rng.choice(quick_bots(game)))(view, view.legal, rng) in view.legal
