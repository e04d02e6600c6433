"""The figures in advice are right, and their intervals honest."""

import itertools

import numpy as np
import pytest

import playout
from playout import gops
from tests.values.tools import first_view

SMALL = playout.load("gops:cards=4,prizes=descending,ties=discard")


def share_under_random_play(first):
    """Exactly, over every order in which the two hands can be played."""
    mine = [order for order in itertools.permutations(range(4)) if order[0] == first]
    leads = [
        np.sign(np.subtract(one, other)) @ [4, 3, 2, 1]
        for one in mine
        for other in itertools.permutations(range(4))
    ]
    return np.mean((np.sign(leads) + 1) / 2), np.mean(leads)


def test_the_intervals_of_flat_cover_also_for_the_move_that_it_chose():
    truth = [share_under_random_play(action) for action in range(4)]
    view = SMALL.start(1).view(0)
    bests = [playout.advise(view, "flat:playouts=20", seed=seed)[0] for seed in range(1500)]
    assert len({one.action for one in bests}) > 1
    errors = [one.win_share - truth[one.action][0] for one in bests]
    assert abs(np.mean(errors)) < 0.008  # the playouts that chose it would flatter it
    for which, name in enumerate(["interval", "lead_interval"]):
        covered = [
            getattr(one, name)[0] <= truth[one.action][which] <= getattr(one, name)[1]
            for one in bests
        ]
        assert 0.93 < np.mean(covered) < 0.995


def test_the_best_move_of_mcts_is_not_flattered_by_its_choice():
    # The value is noise with a mean of 0, whatever the move.
    noise = np.random.default_rng(1)
    value = playout.batched(lambda views: noise.normal(0, 10, len(views)))
    bot, view = playout.bot("mcts", value=value, iterations=300, depth=1), first_view("longshot")
    bests = [playout.advise(view, bot, seed=seed)[0] for seed in range(300)]
    assert abs(np.mean([one.lead for one in bests])) < 0.15
    assert 0.91 < np.mean([one.lead_interval[0] < 0 < one.lead_interval[1] for one in bests]) < 0.99
    assert bests[0].win_share is bests[0].interval is None


def test_mcts_finds_the_certain_win_and_the_certain_loss():
    position = {"hands": [[1, 13], [2, 3]], "prize": 13, "prizes_left": [1], "scores": [30, 33]}
    win, loss = playout.advise(playout.load("gops").from_dict(position).view(0), "mcts", seed=1)
    assert (win.name, win.win_share, win.lead, win.probability) == ("bid 13", 1, 9, 1)
    assert (loss.name, loss.win_share, loss.lead, loss.probability) == ("bid 1", 0, -15, 0)
    assert 0.99 < win.interval[0] < 1


@pytest.mark.parametrize("objective", ["points", "win"])
def test_nash_tells_the_exact_worth_of_each_bid_against_the_equilibrium(objective):
    solution, checked = gops.solve(SMALL, objective), 0
    for index in range(12):
        for state in playout.replay(SMALL, "random", seed=1, index=index).states()[:6:2]:
            view = state.view(0)
            advice = playout.advise(view, f"nash:objective={objective}")
            lead = view.scores[0] - view.scores[1]
            value = solution.value(view) + (lead if objective == "points" else 0)
            for one in advice:
                worth = one.lead if objective == "points" else one.win_share
                assert one.probability == pytest.approx(solution.policy(view)[one.action])
                assert (
                    worth == pytest.approx(value) if one.probability > 0 else worth < value + 1e-9
                )
                assert (one.lead_interval or one.interval) == (worth, worth)
                checked += worth < value - 0.01
    assert checked > 10


def test_nash_values_a_bid_that_is_as_good_as_a_lower_one():
    position = {"hands": [[1, 3, 4], [1, 2, 5]], "prize": 5, "prizes_left": [1, 2]}
    view = playout.load("gops:cards=5,ties=discard").from_dict(position).view(0)
    leads = {one.name: one.lead for one in playout.advise(view, "nash")}
    assert leads["bid 3"] == leads["bid 4"] != leads["bid 1"]


def test_without_a_bot_or_a_seed_it_says_which_it_took():
    view = first_view("gops:cards=4")
    advice = playout.advise(view)
    assert advice == playout.advise(view, advice.bot, seed=advice.seed)
    assert advice.bot == "expert"
