"""Whether the arena's verdicts are right, and how soon they come: docs/arena.md, docs/review.md."""

from statistics import NormalDist

import numpy as np
import pytest

import playout
from playout.arena._sprt import ToleranceRule
from playout.arena._statistics import Rule
from tests.arena.resampled import LongReview, now_and_then, on_some_deals
from tests.arena.simulated import (
    chances_of,
    mixed_ranks,
    mixed_ratings,
    sequential_test,
    tolerance_runs,
)
from tests.arena.spoilt import added_losses

THRESHOLD = 0.01
RUNS = 2000
PERFECT = "nash:objective=win"


@pytest.mark.parametrize("confidence", [0.95, 0.99])
@pytest.mark.parametrize("differing", [0.02, 0.1, 0.5])
def test_verdicts_at_the_threshold(note, confidence, differing):
    rng, rule = np.random.default_rng(1), Rule(True, confidence, THRESHOLD)
    chances = chances_of(THRESHOLD, differing)
    verdicts = [sequential_test(rule, chances, rng, 10**6)[0] for _ in range(RUNS)]
    passed, failed = verdicts.count(True) / RUNS, verdicts.count(False) / RUNS
    note(f"at the threshold, {confidence}, {differing:.0%} differ: {passed=:.2%}, {failed=:.2%}")


@pytest.mark.parametrize("gain", [0, 0.02, 0.05])
@pytest.mark.parametrize("differing", [0.1, 0.5])
def test_blocks_needed(note, gain, differing):
    """Both tests may go on until they have the power 0.9, and the fixed one knows the truth."""
    rng, rule = np.random.default_rng(1), Rule(True, 0.95, THRESHOLD)
    runs = [sequential_test(rule, chances_of(gain, differing), rng, 10**7) for _ in range(RUNS)]
    wrong = sum(verdict != (gain > THRESHOLD) for verdict, _ in runs)
    blocks = np.array([blocks for _, blocks in runs])
    limit = np.quantile(blocks, 0.9)
    z = NormalDist().inv_cdf(0.975) + NormalDist().inv_cdf(0.9)
    fixed = z**2 * (differing - gain**2) / (gain - THRESHOLD) ** 2
    note(
        f"gain {gain}, {differing:.0%} differ: {wrong} wrong; in the mean "
        f"{np.minimum(blocks, limit).mean():,.0f} blocks, at most {limit:,.0f}; fixed {fixed:,.0f}"
    )


@pytest.mark.parametrize(
    ("at_least", "tolerance", "differing", "up", "down", "confidence"),
    [
        (0.01, 0.01, 0.1, 1, 1, 0.95),
        (0.01, 0.01, 0.5, 1, 1, 0.95),
        (0.01, 0.01, 0.5, 0.5, 0.5, 0.95),
        (0.01, 0.01, 0.1, 1, 1, 0.99),
        (0, 0.05, 0.5, 1, 1, 0.95),
        (0.001, 0.001, 0.01, 1, 1, 0.95),
        (0, 0.01, 0.05, 1, 1, 0.95),
        (0, 0.01, 0.02, 1, 1, 0.95),
        (0.01, 0.01, 0, 1, 1, 0.95),
        (0.001, 0.001, 0, 1, 1, 0.99),
        (0.05, 0.005, 0, 1, 1, 0.95),
        (0, 0.01, 0.1, 1, 0.25, 0.95),
        (0.01, 0.01, 0.15, 0.25, 1, 0.95),
    ],
)
def test_verdicts_with_a_tolerance(note, at_least, tolerance, differing, up, down, confidence):
    rule = ToleranceRule(True, confidence, at_least, tolerance)
    figures = []
    for gain in at_least - tolerance, at_least + tolerance:
        wrong, blocks, walds = tolerance_runs(rule, gain, differing, up, down, 2 * RUNS)
        figures.append(f"gain {gain:g}: {wrong:.2%} wrong, {blocks:,.0f} blocks, Wald {walds:,.0f}")
    note(f"{differing:.0%} differ by +{up} or -{down}, at {confidence}; {'; '.join(figures)}")


@pytest.mark.parametrize(
    ("seats", "bots", "deals", "options"),
    [
        (4, 6, 40, {}),
        (3, 5, 40, {"shared_luck": 0.9}),
        (4, 30, 10, {"shared_luck": 0.5}),
        (8, 30, 10, {"shared_luck": 0.9}),
    ],
)
def test_mixed_ratings(note, seats, bots, deals, options):
    rng, truth = np.random.default_rng(1), np.linspace(-1, 1, bots)
    game = playout.load("longshot", players=seats)
    runs = np.array([mixed_ratings(game, truth, deals, rng, **options) for _ in range(300)])
    found, radii = runs[:, 0], runs[:, 1]
    bias = np.abs(found.mean(axis=0) - truth).max() * 400 / np.log(10)
    covered = (np.abs(found - truth) <= radii).mean()
    note(f"{bots} bots at {seats} seats, {options}: bias {bias:.1f} Elo at most, {covered=:.1%}")


def most_likely_strengths(orders, bots):
    """Plackett-Luce by maximum likelihood (Hunter, 2004). Each row has the bots from the first."""
    weights = np.ones(bots)
    for _ in range(100):
        left = weights[orders][:, ::-1].cumsum(axis=1)[:, ::-1]
        stages = (1 / left[:, :-1]).cumsum(axis=1)
        exposure = np.bincount(orders.ravel(), np.c_[stages, stages[:, -1]].ravel())
        weights = np.bincount(orders[:, :-1].ravel(), minlength=bots) / exposure
    return np.log(weights) - np.log(weights).mean()


@pytest.mark.parametrize("seats", [4, 8])
def test_pairs_beside_the_likelihood(note, seats):
    game, truth = playout.load("longshot", players=seats), np.linspace(-1, 1, seats + 1)
    errors = []
    for seed in range(300):
        _, _, by_table = mixed_ranks(game, truth, 10, np.random.default_rng(seed))
        orders = [
            np.array(list(map(int, table)))[ranks.reshape(-1, seats).argsort(axis=1)]
            for table, ranks in by_table.items()
        ]
        ours = mixed_ratings(game, truth, 10, np.random.default_rng(seed))[0]
        errors.append([ours - truth, most_likely_strengths(np.vstack(orders), len(truth)) - truth])
    ours, best = np.sqrt(np.square(errors).mean(axis=(0, 2)))
    note(f"{seats} seats: errors are {ours / best:.2f} x those of maximum likelihood")


@pytest.mark.parametrize("bot", ["nash:objective=win", "greedy", "match", "random"])
def test_losses_in_small_gops(note, bot):
    for judge, games in (PERFECT, 200_000), ("expert", 2000), ("mcts", 400):
        found = playout.review("gops:cards=8", bot, PERFECT, games, judge=judge, seed=1)
        note(f"{found!r}; 0.5 less its win share is {0.5 - found.win_share:.2%}")


@pytest.mark.parametrize(
    ("game", "kind"),
    [("copenhagen", "take"), ("copenhagen", "build"), ("longshot", "bet"), ("longshot", "buy")],
)
def test_where_a_spoilt_kind_shows(note, game, kind):
    added = added_losses(game, kind, games=1000, judge="expert:positions=200")
    note(f"{game}, {kind} spoilt: " + ", ".join(f"{k} {v * 100:+.0f}" for k, v in added.items()))


@pytest.mark.parametrize(
    ("game", "bot", "against", "games", "judge"),
    [
        ("gops:cards=5", "greedy", PERFECT, 40_000, PERFECT),
        ("gops:cards=5", now_and_then(PERFECT, 0.02), PERFECT, 10_000, PERFECT),
        ("gops:cards=6", on_some_deals(PERFECT), "match", 10_000, PERFECT),
        ("copenhagen", "greedy", "greedy", 600, "learned"),
        ("copenhagen", "learned", "random", 600, "learned"),
        # The method was fixed before any of these was tried.
        ("gops:cards=7", now_and_then(PERFECT, 0.005), "random", 10_000, PERFECT),
        ("gops:cards=8,prizes=descending", "match", ["random", PERFECT], 10_000, PERFECT),
        ("gops:cards=5,deals=2", "greedy", "learned", 1000, "expert:positions=300"),
        ("gops:cards=6,players=3", "match", "random", 1500, "learned"),
        ("gops", "greedy", "random", 2000, "mcts:iterations=200"),
        ("copenhagen", now_and_then("learned", 0.01), "greedy", 600, "learned"),
        ("copenhagen:players=3", "random", "greedy", 450, "learned"),
        ("longshot", "greedy", "learned", 400, "learned"),
        ("longshot:players=6", "greedy", "greedy", 600, "mcts:iterations=8"),
    ],
)
def test_intervals_of_a_review(note, game, bot, against, games, judge):
    long = LongReview(game, bot, against, games, judge)
    note(repr(long.found))
    for size in 20, 50, 200, 1000:
        held, width = long.coverage(size, runs=1000)
        total, share = held.pop("total"), held.pop("win share")
        note(
            f"  {size} games: the total holds in {total:.1%}, and is {width:.2f} x as wide as "
            f"needed; the worst row in {min(held.values()):.1%}; the win share in {share:.1%}"
        )


@pytest.mark.parametrize(
    ("game", "judge"),
    [
        ("gops:cards=7", "learned"),
        ("gops:cards=7", "flat"),
        ("copenhagen", "learned"),
        ("copenhagen", "mcts:iterations=50"),
        ("longshot", "learned"),
    ],
)
def test_worst_moves(note, game, judge):
    """The truth is from many more playouts, by another road. Its own error counts as a miss."""
    bots = "expert:positions=1" if game.startswith("gops") and judge != "learned" else "learned"
    held, false = [], 0
    for seed in range(3):
        for one in playout.review(game, "greedy", games=20, judge=judge, seed=seed).worst:
            view, moves = (
                one.record.states()[one.step].view(one.seat),
                [one.better_action, one.action],
            )
            truth = np.subtract(*view.evaluate(300, playout.Rng(seed), bots=bots, actions=moves))
            held.append(one.interval[0] <= truth <= one.interval[1])
            false += one.loss > 0.3 and truth < 0.05
    note(f"{game} by {judge}: {sum(held)} of {len(held)} intervals hold; {false} false blunders")
