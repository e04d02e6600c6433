"""What `lookahead` and `mcts` do with the values that they get."""

import numpy as np
import pytest

import playout
from tests.helpers import games_of
from tests.values.tools import FORMS, first_view, worth, worth_compiled

GOPS = playout.load("gops")


def test_at_a_simultaneous_move_it_averages_over_the_rivals_moves():
    view = playout.load("gops:cards=4,ties=discard").from_dict({"prize": 3}).view(0)
    advice = playout.advise(view, playout.bot("lookahead", value=worth, value_w=[1, 1]), seed=1)
    assert [(one.name, one.lead) for one in advice] == [
        ("bid 4", 2.25),
        ("bid 3", 0.75),
        ("bid 2", -0.75),
        ("bid 1", -2.25),
    ]


def near_the_end(name):
    """Views in which some moves end the game at once, with the ranks after each move."""
    for index in range(40):
        for state in playout.replay(name, "greedy", seed=1, index=index).states()[-3:-1]:
            view = state.view(state.to_act[0])
            rows = view.after(playout.Rng(1), whole_turn=True)
            ends = [view.game.view_of(row).sample(playout.Rng(1)) for row in rows]
            yield view, [end.ranks[view.seat] if end.is_over else None for end in ends]


@pytest.mark.parametrize("bot", ["lookahead", "mcts:depth=1", "expert:positions=200"])
def test_a_win_outranks_every_estimate(bot):
    cases = 0
    for view, ranks in near_the_end("copenhagen"):
        if 1 in ranks and None in ranks:
            seat, state = view.seat, view.sample(playout.Rng(1))
            eager = playout.bot(bot, value=lambda seen: 1e300 * (seen.turn % 2 - 0.5))
            while seat in state.to_act:
                state.apply(seat, eager(state.view(seat), state.legal(seat), playout.Rng(1)))
            assert state.is_over
            assert state.ranks[seat] == 1
            cases += 1
    assert cases >= 20


def test_a_loss_ranks_below_every_estimate():
    gloomy, cases = playout.bot("lookahead", value=lambda view: -1e300), 0
    for view, ranks in near_the_end("copenhagen:rules=end_card"):
        if 2 in ranks and None in ranks and 1 not in ranks:
            assert ranks[view.legal.index(gloomy(view, view.legal, playout.Rng(1)))] is None
            cases += 1
    assert cases >= 2


def test_ties_are_drawn_evenly():
    view, bot = GOPS.start(1).view(0), playout.bot("lookahead", value=lambda view: 0)
    moves = [bot(view, view.legal[:3], playout.Rng(seed)) for seed in range(600)]
    assert np.bincount(moves).tolist() == pytest.approx([200] * 3, abs=45)


@pytest.mark.parametrize("name", ["copenhagen", "longshot"])
def test_width_keeps_the_favourites_of_the_rules_of_thumb(name):
    view = first_view(name)
    favourites = {one.action for one in playout.advise(view, "greedy")[:4]}
    advice = playout.advise(view, "lookahead:width=4")
    assert {one.action for one in advice if one.lead is not None} == favourites


def test_worlds_average_out_the_luck():
    view = first_view("gops:cards=3")
    left = np.flatnonzero(view.prizes_left) + 1
    bot = playout.bot("lookahead", value=lambda seen: seen.prize)
    assert playout.advise(view, bot, seed=1)[0].lead in left
    many = playout.advise(view, playout.bot(bot, worlds=400), seed=1)
    assert [one.lead for one in many] == [many[0].lead] * 3  # all meet the same luck
    assert many[0].lead == pytest.approx(left.mean(), abs=0.15)


def test_in_long_shot_whole_turns_meet_the_same_roll():
    mixed = {False: 0, True: 0}
    for state in playout.replay("longshot", "greedy", seed=1).states()[:-1]:
        for whole_turn in mixed:
            rows = state.view(state.to_act[0]).after(playout.Rng(1), whole_turn=whole_turn)
            mixed[whole_turn] += len(set(rows[["round", "rolled", "movement"]].tolist())) > 1
    assert mixed[False] > 10
    assert mixed[True] == 0


@pytest.mark.parametrize("depth", [2, 3, 5])
@pytest.mark.parametrize(
    ("spec", "turns_of"),
    [
        ("gops", lambda view: view.round),
        ("copenhagen:players=3", lambda view: view.turn - 1),
        ("longshot", lambda view: 2 * (view.round - 1) + (view.turn != view.roller)),
    ],
)
def test_depth_counts_the_turns_of_all_seats(spec, turns_of, depth):
    view, seen = first_view(spec), set()
    bot = playout.bot("mcts", value=lambda leaf: seen.add(turns_of(leaf)) or 0, depth=depth)
    playout.bot(bot, iterations=1500)(view, view.legal, playout.Rng(1))
    assert seen == {0, 1, depth}  # the present, the first opinion, and the ends of the lines


def test_in_mcts_each_seat_plays_for_its_own_value():
    def dodger(view):
        """Seat 1 longs to bid its 1 first, and seat 0 to bid just one more than seat 1."""
        mine, theirs = view.past_bids[:, 0]
        return 5 * (mine == 1 if view.seat == 1 else mine == theirs + 1)

    bot = playout.bot("mcts", value=dodger, depth=1, iterations=2000, adapt=0)
    advice = playout.advise(first_view("gops:cards=5"), bot, seed=1)
    assert (advice[0].name, advice[0].probability) == ("bid 2", 1)


def test_a_constant_added_to_the_value_changes_nothing():
    def bots(offset):
        value = playout.batched(lambda views: views["scores"][:, 0] + offset)
        return [playout.bot("mcts", value=value, iterations=128), "greedy"]

    assert games_of("longshot", bots(0), 3) == games_of("longshot", bots(1024), 3)


@pytest.mark.parametrize("bot", ["lookahead", "mcts:iterations=200"])
@pytest.mark.parametrize("name", ["copenhagen", "gops", "longshot"])
def test_a_batched_function_gets_thousands_of_positions_a_call(name, bot):
    sizes = []

    @playout.batched
    def counting(views):
        sizes.append(len(views))
        if len(sizes) == 30:
            raise KeyboardInterrupt
        return views["scores"][:, 0]

    with pytest.raises(KeyboardInterrupt):
        playout.simulate(name, [playout.bot(bot, value=counting), "random"], games=600, seed=1)
    assert 2000 < np.mean(sizes) <= max(sizes) < 8000


@pytest.mark.parametrize("leaves", [1, 64])
def test_one_search_gathers_as_many_leaves_as_its_option_says(leaves):
    sizes, view = [], first_view("longshot")
    value = playout.batched(lambda views: sizes.append(len(views)) or np.zeros(len(views)))
    playout.bot("mcts", value=value, leaves=leaves, depth=1)(view, view.legal, playout.Rng(1))
    assert leaves * 0.6 < np.median(sizes) <= leaves


@pytest.mark.parametrize("form", FORMS)
def test_advice_is_the_same_in_every_form(form):
    view = first_view("longshot")
    for bot in ("lookahead:worlds=3", "mcts:iterations=50"):
        ours, theirs = (playout.bot(bot, value=value) for value in (FORMS[form], worth_compiled))
        assert playout.advise(view, ours, seed=1)[:] == playout.advise(view, theirs, seed=1)[:]


def test_rollouts_follow_the_bots_by_seat():
    position = {"hands": [[1, 2, 3], [1, 2, 3]], "prize": 2, "prizes_left": [1, 3]}
    view = playout.load("gops:cards=3,ties=discard").from_dict(position).view(0)

    def highest(view, legal, rng):
        return legal[-1]

    # `match` bids 2 now, and the prizes 1 and 3 follow in either order. After our 1 the scores end
    # 1 to 5 or 1 to 2; after our 2, 1 to 3 or 0 to 0; and after our 3, 3 to 3 or 2 to 3.
    shares = view.evaluate(4000, playout.Rng(1), bots=[highest, "match"])
    assert shares.tolist() == pytest.approx([0.0, 0.25, 0.25], abs=0.02)
    assert view.evaluate(5, actions=[], bots="match").shape == (0,)


def test_after_plays_whole_turns_unless_it_is_told_not_to():
    game, rng = playout.load("gops"), playout.Rng(1)
    view = game.start(seed=1).view(0)
    rows, mask = np.array([view.row()]), np.ones((1, 13), bool)
    assert set(view.after(rng)["round"]) == set(game.after(rows, mask, rng)[2]["round"]) == {1}
    assert set(view.after(rng, whole_turn=False)["round"]) == {0}
