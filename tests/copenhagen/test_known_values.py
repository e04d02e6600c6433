"""Counts and averages that were worked out apart from this code, and the strength of `greedy`."""

from collections import Counter

import numpy as np
import pytest

import playout
from tests.copenhagen.model import PLACEMENTS
from tests.copenhagen.tools import GAME, MEANINGS, options, position

# For the sizes 2 to 5: placements inside the facade, and those on the ground.
COUNTS = {
    "red": ([152, 256, 128, 208], [18, 32, 16, 28]),
    "yellow": ([152, 256, 208, 168], [18, 32, 28, 24]),
    "green": ([152, 124, 104, 84], [18, 16, 14, 12]),
    "blue": ([152, 256, 208, 84], [18, 32, 28, 12]),
    "purple": ([152, 124, 96, 68], [18, 16, 14, 12]),
}


def ending_shares(result):
    codes = result.final_views["ending"]
    return {name: np.mean(codes == code) for code, name in enumerate(GAME.labels["ending"])}


@pytest.mark.parametrize("colour", COUNTS)
def test_placement_counts(colour):
    inside, on_ground = COUNTS[colour]
    builds = GAME.actions["kind"] == GAME.labels["kind"].index("build")
    builds &= GAME.actions["colour"] == GAME.labels["colour"].index(colour)
    assert np.bincount(GAME.actions["size"][builds])[2:].tolist() == inside
    sizes = Counter(len(name.split()) - 2 for name in options(position(hand={colour: 5}), "build"))
    assert [sizes[size] for size in range(2, 6)] == on_ground


def test_the_builds_are_the_placements_of_the_model():
    builds = [meaning[1:] for meaning in MEANINGS if meaning[0] == "build"]
    assert len(builds) == 3132
    assert set(builds) == {(tile[0], *one) for tile, every in PLACEMENTS.items() for one in every}


# Each tolerance is about four standard errors of the difference between the two estimates.
def test_random_games_under_end_card():
    result = playout.simulate("copenhagen:rules=end_card", "random", games=500_000, seed=1)
    assert result.mean_length == pytest.approx(46.119, abs=0.02)
    assert result.mean_score == pytest.approx([1.678, 1.685], abs=0.009)
    assert result.win_share == pytest.approx([0.4982, 0.5018], abs=0.003)


def test_random_games_under_race():
    result = playout.simulate(GAME, "random", games=60_000, seed=1, per_game=True, final_views=True)
    assert result.mean_length == pytest.approx(159.1, abs=1.7)
    assert result.lengths.std() == pytest.approx(98, abs=2)
    assert result.mean_score == pytest.approx([7.076, 7.083], abs=0.06)
    assert result.scores.std() == pytest.approx(3.67, abs=0.04)
    assert result.win_share == pytest.approx([0.4996, 0.5004], abs=0.009)
    shares = ending_shares(result)
    assert [shares["points"], shares["no_place"]] == pytest.approx([0.331, 0.601], abs=0.008)
    assert shares["turn_limit"] == pytest.approx(0.068, abs=0.005)


@pytest.mark.parametrize("rules", ["race", "end_card"])
@pytest.mark.parametrize("seat", [0, 1])
def test_greedy_beats_random(rules, seat):
    bots = ["greedy", "random"] if seat == 0 else ["random", "greedy"]
    result = playout.simulate(f"copenhagen:rules={rules}", bots, games=1000, seed=1)
    assert result.win_share[seat] >= 0.98


@pytest.mark.parametrize("players", [2, 3, 4])
def test_a_race_between_greedy_bots_ends_at_12_points(players):
    game = playout.load("copenhagen", players=players)
    result = playout.simulate(game, "greedy", games=500, seed=1, final_views=True)
    assert ending_shares(result)["points"] >= 0.99
