import pickle

import numpy as np
import pytest
from scipy import stats

import playout

MASK = 2**64 - 1
STEP = 0x9E3779B97F4A7C15


def mix(bits):
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9 & MASK
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB & MASK
    return bits ^ bits >> 31


def documented_draw(seed, deal, rotation, seat, decision, draw):
    """The scheme of docs/randomness.md, in Python's own integers."""
    key = mix(mix(seed + STEP & MASK) + deal * STEP & MASK)
    position = mix(256 * (rotation + 1) + seat) + decision * 0xD1B54A32D192ED03 + (draw + 1) * STEP
    source = key ^ position & MASK
    bits = source * 0xED5AD4BB % 2**32
    bits = ((bits ^ bits >> 16) + (source >> 32)) * 0x21F0AAAD % 2**32
    return (bits ^ bits >> 15) * 0x735A2D97 % 2**32


def test_vectors():
    rng = playout.Rng(1)
    assert [rng.below(1000) for _ in range(5)] == [405, 319, 305, 16, 329]
    assert rng.random() == 0.9909645662840498


@pytest.mark.parametrize("place", [(0, 0, 0), (MASK, 2**63 - 1, 2**32 - 1), (7, 123, 2)])
def test_a_bot_draws_what_the_docs_say(place):
    seed, index, rotation = place
    drawn = []

    def bot(view, legal, rng):
        drawn.append([rng.below(10**9) for _ in range(3)])
        return legal[0]

    playout.replay("gops:cards=4", ["random", bot], seed=seed, index=index, rotation=rotation)
    assert drawn == [
        [documented_draw(*place, 1, decision, draw) * 10**9 >> 32 for draw in range(3)]
        for decision in range(4)
    ]


def draws_of(seed, games=100_000):
    """By game, 16-way draws of neighbouring seats, decisions and draws, and the first prize."""
    columns = np.zeros((games, 13), np.int64)

    @playout.batched
    def bot(views, mask, rng):
        if (decision := views["round"][0]) < 3:
            for draw in range(2):
                columns[rng.game_index, 4 * decision + 2 * views["seat"] + draw] = rng.below(16)
        return mask.argmax(axis=1)

    result = playout.simulate("gops:cards=4", bot, games, seed=seed, final_views=True)
    columns[:, 12] = result.final_views["past_prizes"][:, 0] - 1
    return columns


def independence(first, second):
    table = np.bincount(first * 16 + second, minlength=256).reshape(16, 16)
    return stats.chi2_contingency(table[table.any(axis=1)][:, table.any(axis=0)]).pvalue


def test_neighbouring_keys_and_counters_are_independent():
    draws, next_seed = draws_of(1), draws_of(2)
    p_values = [stats.chisquare(np.bincount(column)).pvalue for column in draws.T]
    for index, column in enumerate(draws.T):
        p_values += [independence(column, other) for other in draws.T[:index]]
        p_values += [independence(column[step:], column[:-step]) for step in (1, 2, 32, 256)]
        p_values += [independence(column, next_seed[:, index])]
        p_values += [independence(column[1:], next_seed[:-1, index])]
    assert min(p_values) > 0.001 / len(p_values)
    assert stats.kstest(p_values, "uniform").pvalue > 0.001


def test_one_stream_is_uniform_in_high_and_low_bits():
    rng = playout.Rng(0)
    draws = np.array([rng.below(2**32 - 1) for _ in range(200_000)])
    for nibble in (draws >> 28, draws & 15):
        assert min(independence(nibble[lag:], nibble[:-lag]) for lag in (1, 2, 3, 4, 64)) > 1e-4
    assert stats.kstest([rng.random() for _ in range(50_000)], "uniform").pvalue > 0.001


def test_changing_a_bot_does_not_change_the_deal():
    prizes = [
        playout.simulate("gops:deals=2", bots, 100, seed=5, final_views=True).final_views[
            "past_prizes"
        ]
        for bots in ("random", "match")
    ]
    assert np.array_equal(*prizes)


@pytest.mark.parametrize(
    ("usual", "unusual"),
    [
        (lambda rng: rng.below(1000), lambda rng: rng.below(n=1000)),
        (lambda rng: rng.below(2**32 - 1), lambda rng: rng.below(np.int64(2**32 - 1))),
        (lambda rng: rng.choice([3, 5, 8]), lambda rng: rng.choice((3, 5, 8))),
        (lambda rng: rng.choice([3, 5, 8]), lambda rng: rng.choice(legal=[3, 5, 8])),
    ],
)
def test_the_usual_calls_skip_the_bindings_but_draw_the_same(usual, unusual):
    one, other = playout.Rng(4), playout.Rng(4)
    assert [usual(one) for _ in range(50)] == [unusual(other) for _ in range(50)]


def test_a_copy_of_a_generator_goes_on_from_the_same_place():
    rng = playout.Rng(3)
    rng.random()
    assert pickle.loads(pickle.dumps(rng)).random() == rng.random()


def test_copy_with_a_generator_gives_fresh_chance():
    start, rng = playout.load("gops").start(seed=1), playout.Rng(1)

    def second_prize(state):
        state.apply(0, 0)
        state.apply(1, 0)
        return state.view(0).prize

    assert len({second_prize(start.copy()) for _ in range(100)}) == 1
    assert len({second_prize(start.copy(rng)) for _ in range(200)}) == 12
    assert len({second_prize(start.view(0).sample(rng)) for _ in range(200)}) == 12
