"""Figures of an independent model, from 4 million random games, and the strength of `greedy`."""

import numpy as np
import pytest

import playout
from tests.longshot.table import load, options, play, position

GAMES = 1_000_000


@pytest.mark.parametrize(
    ("stable", "score", "rounds"), [("plain", 61.00, 24.960), ("a", 63.67, 25.019)]
)
def test_mean_score_and_length(stable, score, rounds):
    result = playout.simulate(load(stable), "random", games=GAMES, seed=1)
    assert result.mean_score.mean() == pytest.approx(score, abs=0.07)  # about 4 standard errors
    assert result.mean_length == pytest.approx(rounds, abs=0.02)


def test_how_often_each_horse_wins():
    known = np.array([0.3096, 0.3059, 0.1275, 0.1272, 0.0460, 0.0464, 0.0187, 0.0186])
    games = 100_000
    result = playout.simulate(load("plain"), "random", games=games, seed=1, final_views=True)
    found = (result.final_views["places"] == 1).mean(axis=0)
    assert (abs(found - known) < 4 * np.sqrt(known * (1 - known) / games)).all()


@pytest.mark.parametrize("stable", ["a", "b", "c", "plain"])
def test_greedy_beats_random_from_the_second_seat(stable):
    result = playout.simulate(load(stable), ["random", "greedy"], games=1000, seed=1)
    assert result.win_share[1] > 0.9


def advice(state):
    seat = state.to_act[0]
    action = playout.bot("greedy")(state.view(seat), state.legal(seat), playout.Rng(1))
    return state.game.action_name(action)


def test_greedy_goes_by_the_horses_chances():
    assert advice(position(at={8: 15}, rolled=8)) == "buy 8"
    for leader in (3, 6):
        state = position(at={leader: 11}, podium=[1, 2], rolled=leader, rivals=[{"horses": [3, 6]}])
        assert advice(state) == f"bet $3 on {leader}"


def test_greedy_uses_an_ability_for_its_own_horses_only():
    for backer, move in [(0, "forward 4"), (1, "skip")]:
        sheets = [{}, {}]
        sheets[backer] = {"bets": [0, 0, 0, 30, 0, 0, 0, 0]}
        state = play(position(["strung_along"], sheets[0], sheets[1:]), "bet $1 on 4")
        assert options(state) == ["forward 4", "skip"]
        assert advice(state) == move
