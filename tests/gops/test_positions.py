import pytest

import playout

GAME = playout.load("gops")
ENDGAME = {"hands": [[2, 4], [1, 3]], "prize": 13, "prizes_left": [12]}


def test_a_typed_position_plays_on():
    state = GAME.from_dict(ENDGAME | {"scores": [30, 20], "pot": 20})
    for seat, card in [(0, 4), (1, 3), (0, 2), (1, 1)]:
        state.apply(seat, GAME.action(f"bid {card}"))
    assert (state.is_over, state.scores, state.length) == (True, (62, 20), 13)


def test_hands_and_prizes_follow_from_the_history():
    view = GAME.from_dict({"past_prizes": [7], "past_bids": [[9], [2]], "prize": 1}).view(1)
    assert view.hands.sum(axis=1).tolist() == [12, 12]
    assert (view.hands[0, 1], view.hands[1, 8], view.prizes_left.sum()) == (0, 0, 11)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"hands": [[2, 4], [1]]}, r"hands\[1\] must have as many cards"),
        ({"hands": [[2, 2], [1, 3]]}, "lists 2 twice"),
        ({"hands": [[2, 14], [1, 3]]}, r"hands\[0\]\[1\] must be a whole number from 1 to 13"),
        ({"prizes_left": [13]}, "prizes_left has a card that was already played"),
        ({"prizes_left": [1, 2]}, "prizes_left must list 1"),
        ({"bids": [3, 0]}, r"bids\[0\] must be a card of that hand"),
        ({"bids": [2, 1]}, "must leave a seat to bid"),
        ({"scores": [60, 60]}, r"scores\[1\] must be a whole number from 0 to 6"),
        ({"pot": 3}, "pot must be a whole number from 13"),
        ({"prize": 1.0}, "not 1.0"),
        ({"hand": []}, "unknown key 'hand'; the keys are hands, prize"),
        ({"game": "longshot"}, "not gops"),
        ({"options": {"ties": "discard"}}, "ties='discard', but the game has 'carry'"),
        ({"format": 99}, "format 99"),
        ({"rules_version": 99}, "version 99"),
        ({"chance": 3}, "chance must be"),
    ],
)
def test_a_wrong_position_is_refused_by_name(change, message):
    with pytest.raises(playout.InputError, match=message):
        GAME.from_dict(ENDGAME | change)


def test_a_view_shows_only_its_own_pending_bid():
    state = GAME.from_dict(ENDGAME | {"bids": [4, 0]})
    assert "bids 4" in str(state)
    assert "bids 4" in str(state.view(0))
    assert "bids 4" not in str(state.view(1))
    assert state.view(0).sample(playout.Rng(1)).to_act == (1,)
    assert state.view(1).sample(playout.Rng(1)).to_act == (0, 1)


def test_evaluate_finds_the_winning_card():
    # Bidding 4 takes the king for sure. Bidding 2 loses it to a 3 half of the time.
    view = GAME.from_dict(ENDGAME).view(0)
    assert view.evaluate(4000, playout.Rng(1)) == pytest.approx([0.5, 1], abs=0.04)


LOST = {"past_prizes": [13, 12, 11], "past_bids": [[3, 2, 1], [4, 3, 2]], "prize": 10}
TIED = {"past_prizes": [13], "past_bids": [[5], [5]], "prize": 2}


# The first prize is forgotten. Seat 1 won it, and the next round was a tie.
GAPPED = {
    "past_prizes": [0, 12],
    "past_bids": [[1, 2], [3, 2]],
    "prize": 11,
    "prizes_left": [*range(1, 11)],
}


@pytest.mark.parametrize(
    ("options", "position", "scores", "pot"),
    [
        ({}, LOST, (0, 36), 10),
        ({}, TIED, (0, 0), 15),
        ({}, TIED | {"scores": [0, 0]}, (0, 0), 15),
        ({"ties": "discard"}, TIED, (0, 0), 2),
        ({}, GAPPED | {"scores": [0, 13]}, (0, 13), 23),
        ({"deals": 3}, LOST | {"deal": 1, "scores": [50, 77]}, (50, 77), 10),
        ({"deals": 3, "series": "wins"}, LOST | {"deal": 1, "deals_won": [1, 0]}, (1, 0), 10),
        # What is given counts, as in a state that was stored.
        ({}, LOST | {"scores": [5, 20]}, (5, 20), 10),
        ({}, TIED | {"pot": 2}, (0, 0), 2),
        ({}, LOST | {"from_history": False}, (0, 0), 10),
    ],
)
def test_a_history_gives_the_scores_and_the_pot_that_are_left_out(options, position, scores, pot):
    state = playout.load("gops", **options).from_dict(position)
    assert (state.scores, state.view(0).pot) == (scores, pot)
    assert state.game.from_dict(state.to_dict()) == state


@pytest.mark.parametrize(
    ("options", "position", "words"),
    [
        ({}, GAPPED, r"scores\[0\] is missing, and the history does not give it"),
        ({}, ENDGAME | {"past_prizes": [*range(1, 12)]}, r"scores\[0\] is missing"),
        ({}, TIED | {"past_bids": [[5], [0]], "hands": [None, [*range(1, 13)]]}, "scores"),
        ({"series": "wins"}, GAPPED | {"scores": [0, 0]}, r"deal_scores\[0\] is missing"),
        ({}, GAPPED | {"past_bids": [[1, 2], [1, 2]], "scores": [0, 0]}, "pot is missing"),
        ({"deals": 3}, LOST | {"deal": 1}, "none of the earlier deals"),
        ({"deals": 3, "series": "wins"}, LOST | {"deal": 1}, "none of the earlier deals"),
        ({}, LOST | {"pot": 11}, "is 36 by the history, but .* only 35"),
    ],
)
def test_what_a_history_leaves_open_must_be_given(options, position, words):
    with pytest.raises(playout.InputError, match=words):
        playout.load("gops", **options).from_dict(position)


@pytest.mark.parametrize(
    ("position", "words"),
    [
        (LOST | {"scores": [36, 0]}, r"scores\[0\] must be 0 by the history"),
        (TIED | {"pot": 2}, "pot must be 15 by the history"),
        ({"hands": [[1], [1]], "prize": 1, "prizes_left": []}, "for every earlier round"),
    ],
)
def test_from_history_refuses_what_it_cannot_square(position, words):
    with pytest.raises(playout.InputError, match=words):
        GAME.from_dict(position | {"from_history": True})


@pytest.mark.parametrize(
    "spec",
    [
        "gops",
        "gops:cards=4",
        "gops:ties=discard,series=wins",
        "gops:players=3,winner=highest_unique",
        "gops:cards=4,players=3,deals=3",
        "gops:cards=3,deals=2,extra_deals=2,series=wins",
    ],
)
def test_a_history_gives_every_position_of_its_deal(spec):
    for index in range(20):
        for state in playout.replay(spec, "random", seed=1, index=index).states():
            stored = state.to_dict()
            keys = ["past_prizes", "past_bids", "prize", "bids", "chance"]
            keys += ["deal", "scores", "deals_won"] if stored["deal"] else []
            typed = {key: stored[key] for key in keys}
            assert state.game.from_dict(typed) == state
            assert state.game.from_dict(typed | {"from_history": True}) == state
