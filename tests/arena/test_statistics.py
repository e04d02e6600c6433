"""Simulations of what the intervals promise."""

import itertools
import math

import numpy as np
import pytest

import playout
from playout._model.totals import Moments
from playout.arena import _ratings
from playout.arena._compare import GROWTH, _steps
from playout.arena._statistics import Rule, Shares
from tests.arena.simulated import chances_of, mixed_ratings, sequential_test
from tests.arena.tools import shifted


def shares_of(values):
    return Shares(len(values), values.mean(), values.var() * len(values))


def match_against_random(cards):
    """Exact: `random` bids each permutation of its cards equally often."""
    prizes = np.arange(1, cards + 1)
    bids = np.array(list(itertools.permutations(prizes)))
    return (np.sign(np.sign(prizes - bids) @ prizes).mean() + 1) / 2


@playout.batched
def other_random(views, mask, rng):
    """As strong as `random`, but with other draws."""
    rng.random()
    return rng.choice(mask)


@pytest.mark.slow
def test_equal_bots_seldom_get_a_winner():
    runs = [
        playout.compare(
            "gops:cards=4", other_random, "random", seed=seed, max_games=2000, workers=0
        )
        for seed in range(200)
    ]
    assert len({run.win_share for run in runs}) > 50
    assert sum(run.winner is not None for run in runs) <= 10


@pytest.mark.parametrize(
    ("values", "chances"),
    [([0, 1], [0.5, 0.5]), ([0, 0.5, 1], [0.01, 0.98, 0.01]), ([0, 5 / 9], [0.1, 0.9])],
)
def test_the_sequence_survives_peeking_where_a_fixed_interval_does_not(values, chances):
    rng = np.random.default_rng(1)
    stops = np.array([deals.stop for deals in _steps(20_000, GROWTH)])
    fooled = np.zeros(2)
    for _ in range(300):
        counts = rng.multinomial(np.diff(stops, prepend=0), chances).cumsum(axis=0)
        sums, squares = counts @ values, counts @ np.square(values)
        looks = list(map(Shares, stops, sums / stops, squares - sums**2 / stops))
        fooled += [
            any(look.rules_out(abs(look.mean - 0.5)) for look in looks),
            any(not low <= 0.5 <= high for low, high in (look.interval() for look in looks)),
        ]
    assert fooled[0] <= 15 < fooled[1]


def test_the_sequence_holds_when_checked_after_every_block():
    rng = np.random.default_rng(2)
    blocks = np.arange(1, 301)
    fooled = 0
    for means in rng.integers(0, 2, (200, 300)).cumsum(axis=1) / blocks:
        looks = map(Shares, blocks, means, blocks * means * (1 - means))
        fooled += any(look.rules_out(abs(look.mean - 0.5)) for look in looks)
    assert fooled <= 10


@pytest.mark.parametrize("size", [{"games": 40}, {"games": 2000}, {}])
def test_intervals_cover_the_known_share_of_match_against_random(size):
    known = match_against_random(7)
    runs = [
        playout.compare("gops:cards=7,ties=discard", "match", "random", seed=seed, **size)
        for seed in range(400)
    ]
    covered = np.mean([low <= known <= high for low, high in (run.interval for run in runs)])
    assert covered >= 0.93  # 95 %, less two standard errors
    if size.get("games") == 2000:
        assert covered <= 0.98
        margins = [run.margin_interval for run in runs]
        assert np.mean([low <= 8 <= high for low, high in margins]) >= 0.93  # (7² - 1) / 6


def test_the_interval_of_a_margin_holds_at_every_look():
    rng, rule, missed = np.random.default_rng(5), Rule(sequential=True), 0
    looks = (32 * 1.15 ** np.arange(30)).astype(int)
    for margins in rng.integers(-20, 21, (200, looks[-1])):
        sums = zip(
            looks, margins.cumsum()[looks - 1], (margins**2).cumsum()[looks - 1], strict=True
        )
        intervals = (rule.margin_interval(Moments(*map(int, one))) for one in sums)
        missed += not all(low <= 0 <= high for low, high in intervals)
    assert missed <= 10


def test_a_small_difference_is_found_in_the_end():
    rng = np.random.default_rng(3)
    assert shares_of(rng.binomial(2, 0.51, 40_000) / 2).sequence()[0] > 0.5


def test_a_hundred_to_nothing_leaves_room_for_a_loss():
    found = playout.compare("gops", shifted(1), "match", games=100, seed=1, workers=0)
    assert (found.win_share, found.winner) == (1, "first")
    # A bot that loses one deal in 20 wins 50 in a row more than 5 % of the time.
    assert 0.85 < found.interval[0] < 0.05 ** (1 / 50)
    assert found.interval[1] == 1
    assert found.margin_interval[0] < found.margin < found.margin_interval[1]


@pytest.mark.parametrize("size", [{"games": 100}, {"max_games": 100}, {"games": 1}])
def test_all_draws_leave_room_for_a_difference(size):
    found = playout.compare("gops", "match", "match", seed=1, **size)
    assert (found.win_share, found.draw_rate, found.winner) == (0.5, 1, None)
    assert 0 <= found.interval[0] < 0.47 < 0.53 < found.interval[1] <= 1


@pytest.mark.parametrize("shared_luck", [0, 0.95])
def test_rating_intervals_cover_the_truth_though_pairings_share_deals(shared_luck):
    rng = np.random.default_rng(4)
    truth = np.array([0.5, 0.1, -0.1, -0.2, -0.3])
    pairs = list(itertools.combinations(range(5), 2))
    chances = np.array([[1 / (1 + math.exp(truth[b] - truth[a]))] for a, b in pairs])
    covered = []
    for _ in range(300):
        luck = np.where(rng.random(200) < shared_luck, rng.random(200), rng.random((10, 200)))
        wins = (luck < chances).astype(float)
        found = _ratings.estimate(5, dict(zip(pairs, map(shares_of, wins), strict=True)), wins)
        covered.append(abs(found.rating - truth * _ratings.ELO) <= found.rating_radius)
    assert 0.92 <= np.mean(covered, axis=0).min() <= np.mean(covered, axis=0).max() <= 0.995


def test_ratings_are_finite_in_a_chain_of_total_defeats():
    pairs = list(itertools.combinations(range(30), 2))
    results = dict.fromkeys(pairs, Shares(10**12, 1.0, 0.0))
    found = _ratings.estimate(30, results, np.ones((len(pairs), 4)))
    assert (np.diff(found.rating) < 0).all()
    assert np.isfinite(found.rating_radius).all()
    assert (found.rating_radius > 0).all()


def test_a_cycle_needs_clear_wins_and_may_be_long():
    win, tie, lucky = Shares(100, 0.9, 9.0), Shares(100, 0.5, 25.0), Shares(100, 0.55, 25.0)
    square = {(0, 1): win, (1, 2): win, (2, 3): win, (3, 0): win, (0, 2): tie, (1, 3): tie}
    assert _ratings.cycles(4, square) == [(0, 1, 2, 3)]
    assert _ratings.cycles(4, square | {(3, 0): lucky}) == []


@pytest.mark.parametrize("confidence", [0.8, 0.95])
@pytest.mark.parametrize(("gain", "differing"), [(0.01, 0.5), (0.01, 0.02), (-0.2, 0.3)])
def test_at_the_threshold_itself_verdicts_are_as_rare_as_stated(confidence, gain, differing):
    rng, rule = np.random.default_rng(5), Rule(True, confidence, gain)
    verdicts = [sequential_test(rule, chances_of(gain, differing), rng)[0] for _ in range(100)]
    assert verdicts.count(None) >= 100 * confidence


@pytest.mark.parametrize(("gain", "verdict"), [(0.0, False), (0.02, True)])
def test_a_point_from_the_threshold_the_verdict_is_right(gain, verdict):
    rng, rule = np.random.default_rng(6), Rule(True, 0.95, 0.01)
    assert {sequential_test(rule, chances_of(gain, 0.1), rng)[0] for _ in range(100)} == {verdict}


@pytest.mark.parametrize(
    ("seats", "bots", "deals", "options"),
    [
        (4, 4, 50, {}),
        (3, 5, 30, {"shared_luck": 0.9}),
        (4, 12, 1, {}),
        (8, 12, 10, {"shared_luck": 0.9}),
    ],
)
def test_mixed_ratings_recover_known_strengths_and_cover_them(seats, bots, deals, options):
    rng, truth = np.random.default_rng(7), np.linspace(-1, 1, bots)
    game = playout.load("longshot", players=seats)
    runs = np.array([mixed_ratings(game, truth, deals, rng, **options) for _ in range(60)])
    found, radii = runs[:, 0], runs[:, 1]
    assert np.abs(found.mean(axis=0) - truth).max() < 0.1
    assert (np.abs(found - truth) <= radii).mean() >= 0.93
    assert radii.mean() < (1.4 if deals > 1 else 1.7) * 1.96 * found.std(axis=0).mean()


def test_mixed_ratings_allow_for_the_company_that_the_schedule_left_out():
    rng, game = np.random.default_rng(8), playout.load("longshot:players=4")
    runs = np.array([mixed_ratings(game, np.zeros(12), 100, rng, taste=1) for _ in range(20)])
    assert (np.abs(runs[:, 0]) <= runs[:, 1]).mean() >= 0.92
