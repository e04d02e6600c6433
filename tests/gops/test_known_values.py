from math import factorial, sqrt

import pytest

import playout

GAMES = 4_000_000
SCORE_ERROR = 4 * 13 / sqrt(GAMES)  # four standard errors; no score's deviation passes 13


def share_error(share):
    return 4 * sqrt(share * (1 - share) / GAMES)


def test_match_against_random():
    result = playout.simulate(
        "gops:ties=discard", ["match", "random"], GAMES, seed=1, per_game=True
    )
    margins = result.scores[:, 0] - result.scores[:, 1]
    assert result.mean_score == pytest.approx([56, 28], abs=SCORE_ERROR)
    assert margins.std() == pytest.approx(15.237, abs=SCORE_ERROR)
    assert (margins > 0).mean() == pytest.approx(0.961377, abs=share_error(0.96))
    assert result.draw_rate == pytest.approx(0.003768, abs=share_error(0.0038))
    assert result.win_share[0] == pytest.approx(0.963261, abs=share_error(0.96))


def test_random_against_random():
    result = playout.simulate("gops:ties=discard", "random", GAMES, seed=2)
    assert result.mean_score == pytest.approx([42, 42], abs=SCORE_ERROR)


def test_what_a_last_tie_leaves_unclaimed():
    unclaimed = 7 * sum(factorial(13 - k) / factorial(13) for k in range(1, 14))
    result = playout.simulate("gops", "random", GAMES, seed=3)
    assert 91 - result.mean_score.sum() == pytest.approx(unclaimed, abs=4 * 2.5 / sqrt(GAMES))


def test_one_more_than_the_prize_beats_match():
    result = playout.simulate(
        "gops", [lambda view, legal, rng: view.prize % 13, "match"], 200, seed=4, per_game=True
    )
    assert (result.scores == [78, 13]).all()


def test_the_longest_series_wraps_nothing():
    game = playout.load("gops", deals=100, extra_deals=100)
    level = playout.simulate(game, "match", 2, seed=1)
    assert (level.mean_length, level.draw_rate) == (200 * 13, 1)
    lopsided = playout.simulate(
        game, [lambda view, legal, rng: view.prize % 13, "match"], 2, seed=1
    )
    assert lopsided.mean_score.tolist() == [7800, 1300]
