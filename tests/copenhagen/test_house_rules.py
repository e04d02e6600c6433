"""`target` and `hand_limit`. The lockstep tests hold their games to the plain model."""

import pickle

import numpy as np
import pytest

import playout

USUAL = playout.load("copenhagen")


@pytest.mark.parametrize("target", [6, 12, 20])
def test_the_game_ends_at_the_target(target):
    game = playout.load("copenhagen", target=target)
    views = playout.simulate(game, "greedy", 300, seed=1, final_views=True).final_views
    by_points = views["ending"] == game.labels["ending"].index("points")
    best = views["scores"].max(axis=1)
    assert best[by_points].min() == target
    assert (best[~by_points] < target).all()


@pytest.mark.parametrize("limit", [5, 7, 10])
def test_a_turn_begins_with_at_most_the_hand_limit(tmp_path, limit):
    game = playout.load("copenhagen", hand_limit=limit)
    (batch,) = playout.collect(game, "random", 100, tmp_path, seed=1).batches(100_000)
    cards, phases = batch.views["hand"].sum(axis=1), np.array(game.labels["phase"])
    assert cards[phases[batch.views["phase"]] == "turn"].max() == limit
    assert cards[phases[batch.views["phase"]] == "discard"].min() == limit + 1


def test_views_and_tensors_are_those_of_the_usual_rules():
    game = playout.load("copenhagen", target=20, hand_limit=10)
    position = {"hands": [{"red": 7}, {"blue": 2}], "facades": [["RrPp."], []]}
    assert game.view_dtype == USUAL.view_dtype
    ours, usual = (one.from_dict(position).view(0).tensor() for one in (game, USUAL))
    assert np.array_equal(ours, usual)


def test_a_hand_beyond_the_scale_stays_within_the_tensors_range():
    game = playout.load("copenhagen", hand_limit=10)
    view = game.from_dict({"hands": [{"red": 12, "blue": 1}, {}], "phase": "discard"}).view(0)
    assert view.hand[0] == 12
    assert view.tensor().max() == 1


def test_a_pickle_keeps_house_rules():
    game = playout.load("copenhagen", target=9)
    assert pickle.loads(pickle.dumps(game)).options["target"] == 9


def test_a_stored_state_keeps_its_rules_and_a_typed_position_takes_the_games():
    short = playout.load("copenhagen", target=9)
    assert short.start(1).to_dict()["options"]["target"] == 9
    with pytest.raises(playout.InputError, match="has target=12, but the game has 9"):
        short.from_dict(USUAL.start(1).to_dict())
    assert short.from_dict({"options": {"players": 2}}).game == short


@pytest.mark.parametrize(
    ("option", "words"),
    [("target=5", "6 to 20"), ("target=21", "6 to 20"), ("hand_limit=11", "5 to 10")],
)
def test_the_limits_are_named(option, words):
    with pytest.raises(playout.InputError, match=words):
        playout.load(f"copenhagen:{option}")
