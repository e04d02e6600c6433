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
