"""Whatever a reader is fed, it refuses it cleanly or gives something that is safe to play on.

CI runs this against the sanitizer build too.
"""

import contextlib
import json
import random

import pytest

import playout
from tests.conformance.cases import NAMES, SPECS, quick_bots, records, states
from tests.fuzzing import ROUNDS, mutated, play_on

each_game = pytest.mark.parametrize("name", NAMES)


def specs_of(name):
    return [spec for spec in SPECS if playout.load(spec).name == name]


@each_game
@pytest.mark.filterwarnings("ignore:the position is read with")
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
