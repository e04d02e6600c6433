import json
import pickle

import numpy as np
import pytest

import playout
from tests.helpers import games_of


def test_a_drawn_seed_is_reported_and_repeats_the_run():
    first, second = (playout.simulate("gops", games=100) for _ in range(2))
    assert first.seed != second.seed
    assert playout.simulate("gops", games=100, seed=first.seed) == first != second


def test_results_are_equal_by_value():
    result = playout.simulate("gops", games=9, seed=1, per_game=True, final_views=True)
    assert pickle.loads(pickle.dumps(result)) == result != playout.simulate("gops", games=9, seed=1)


def test_a_longer_run_begins_with_the_shorter_one():
    assert games_of("gops", "random", 700)[0][:33] == games_of("gops", "random", 33)[0]


def test_intervals_cover_the_known_values_about_95_times_in_100():
    runs = [
        playout.simulate("gops:ties=discard", ["match", "random"], 2000, seed=s, threads=1)
        for s in range(1000)
    ]
    for intervals, truth in [("win_share_interval", 0.963261), ("mean_score_interval", 56)]:
        low, high = np.array([getattr(run, intervals)[0] for run in runs]).T
        assert 0.93 <= ((low <= truth) & (truth <= high)).mean() <= 0.98


@pytest.mark.parametrize("bot", ["match", lambda view, legal, rng: view.prize % 13])
def test_one_sided_results_have_intervals_of_some_width(bot):
    result = playout.simulate("gops", [bot, "match"], 100, seed=1)
    for intervals in (result.win_share_interval, result.mean_score_interval):
        assert np.isfinite(intervals).all()
        assert (intervals[:, 1] > intervals[:, 0]).all()


def test_one_game_is_still_valid_json():
    summary = json.dumps(playout.simulate("gops", games=1).to_dict(), allow_nan=False)
    assert json.loads(summary)["mean_score_interval"] == [[None, None]] * 2


def test_playouts_start_from_the_state_and_leave_it_alone():
    state = playout.load("gops").from_dict({"hands": [[13], [1]], "prize": 5, "prizes_left": []})
    assert state.playouts(50, seed=1).mean_score.tolist() == [5, 0]
    assert state.to_act == (0, 1)
    assert state.playouts(5, seed=1).mean_length == 13


@pytest.mark.parametrize("bot", ["random", lambda view, legal, rng: legal[0]])
def test_progress_counts_up_to_the_games(bot):
    seen = []
    playout.simulate("gops", bot, 1000, progress=seen.append)
    assert seen == sorted(seen)
    assert seen[-1] == 1000
