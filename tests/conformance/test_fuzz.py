"""Whatever a reader is fed, it refuses it cleanly or gives something that is safe to play on.

CI runs this against the sanitizer build too. PLAYOUT_FUZZ=50 makes it fifty times as long.
"""

import contextlib
import copy
import json
import os
import random

import pytest

import playout
from tests.conformance.cases import SPECS, quick_bots, records, states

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
each_game = pytest.mark.parametrize("name", playout.games())


def specs_of(name):
    return [spec for spec in SPECS if playout.load(spec).name == name]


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
    game = state.game
    assert game.from_dict(state.to_dict()) == state
    assert str(state)
    assert state.playouts(2, seed=1, threads=1).games == 2
    for seat in state.to_act:
        view = state.view(seat)
        assert view.legal
        assert len(view.after(rng)) == len(view.legal)
        assert view.sample(rng).view(seat) == view
        assert playout.bot(rng.choice(quick_bots(game)))(view, view.legal, rng) in view.legal


@each_game
def test_states(name):
    rng, loaded = random.Random(1), 0
    pools = [
        (playout.load(spec), [state.to_dict() for state in states(spec, 30)])
        for spec in specs_of(name)
    ]
    for _ in range(ROUNDS):
        game, pool = rng.choice(pools)
        stored = mutated(rng.choice(pool), rng.choice(pool), rng)
        try:
            state = game.from_dict(stored)
        except playout.InputError:
            continue
        loaded += 1
        play_on(state, playout.Rng(loaded))
    assert ROUNDS / 20 < loaded < ROUNDS


@each_game
def test_records(name, tmp_path):
    rng, loaded = random.Random(2), 0
    pool = [record.to_dict() for spec in specs_of(name)[:4] for record in records(spec)]
    for _ in range(ROUNDS // 5):
        (tmp_path / "game.json").write_text(json.dumps(mutated(*rng.sample(pool, 2), rng)))
        with contextlib.suppress(playout.InputError):
            assert playout.load_record(tmp_path / "game.json").states()[-1].is_over
            loaded += 1
    assert 0 < loaded < ROUNDS // 5


@each_game
def test_specs(name):
    rng, loaded = random.Random(3), 0
    pieces = [*":=, ._-\t\n\0\udc80é", "1e99", "9" * 5000, "nan", "1M", "-", "::", name]
    game_specs, bot_specs = specs_of(name), quick_bots(playout.load(name))

    def garbled(spec):
        place = rng.randrange(len(spec) + 1)
        return spec[:place] + rng.choice(pieces) + spec[place + rng.randrange(3) :]

    for _ in range(ROUNDS // 2):
        with contextlib.suppress(playout.InputError):
            assert playout.simulate(garbled(rng.choice(game_specs)), games=1, threads=1).games == 1
            loaded += 1
        with contextlib.suppress(playout.InputError):
            playout.bot(garbled(rng.choice(bot_specs)))._player(playout.load(name))
    assert 0 < loaded < ROUNDS // 2
