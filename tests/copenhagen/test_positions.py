"""Positions that are typed in: defaults, refusals, and that whatever loads can be played."""

import copy
import re

import numpy as np
import pytest

import playout
from tests.copenhagen.tools import GAME, HARBOUR, position
from tests.helpers import play_out


def test_the_rest_of_a_position_follows_from_what_is_given():
    state = GAME.from_dict(
        {
            "facades": [["rr...", "RrPpw"], ["Ggg.."]],
            "hands": [{"blue": 3}, {"red": 1, "unknown": 2}],
            "harbour": ["Red", *HARBOUR[1:6], "unknown"],
            "discards": {"red": 4},
            "turn": 8,
        }
    )
    view = state.view(0)
    assert (state.to_act, state.scores, view.white_tiles, view.pile_size) == ((1,), (1, 0), 11, 53)
    assert view.supply[[0, 2, 4]].tolist() == [[2, 2, 1, 1], [2, 1, 2, 1], [1, 2, 2, 1]]
    assert (view.unknown.tolist(), view.known[1, 0]) == ([0, 2], 1)


def test_the_supply_that_is_worked_out_is_the_true_one():
    worked_out = 0
    for state in playout.replay("copenhagen:players=4", "greedy", seed=1).states():
        try:
            again = state.game.from_dict(state.to_dict() | {"supply": None, "white_tiles": None})
        except playout.InputError as error:
            assert "do not show which sizes" in str(error)  # noqa: PT017
        else:
            worked_out += 1
            assert again == state
    assert worked_out > 30


PAYING = {"phase": "pay", "colour_to_pay": "red", "price": 2}


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"facade": []}, "unknown key 'facade'"),
        ({"facades": [["rr"], []]}, "facades[0][0] must have 5 letters"),
        ({"facades": [[], ["rrW.."]]}, "facades[1][0] may hold only"),
        ({"facades": [["rr..."], []]}, "supply.red is missing, and the facades cannot be made"),
        ({"facades": [["P...."] + ["p...."] * 4 + ["P...."], []]}, "which sizes"),
        ({"facades": [["wwww."] * 4, []]}, "facades have more than the 12 white"),
        ({"scores": [3, 0]}, "scores[0] must be 0"),
        ({"supply": {"red": [3, 2, 2, 1]}}, "supply.red[0] must be"),
        ({"hands": [{"red": 4, "blue": 4}, {}]}, "hands[0] must have at most 7"),
        ({"hands": [{"pink": 1}, {}]}, "unknown key 'pink' in hands[0]"),
        ({"hands": [{"red": 7}, {"red": 7}], "harbour": HARBOUR}, "harbour[0] takes the red"),
        ({"hands": [{"red": 1}, {}], "hidden": [{"red": 2}, {}]}, "hidden[0] must be cards"),
        ({"harbour": ["empty"] * 7}, "harbour may have 0 empty"),
        ({"pile": {}, "discards": {}}, "pile and discards leave 58"),
        ({"abilities": [{"any_cards": "unowned"}, {}]}, "abilities[0].any_cards must be ready"),
        ({"phase": "discard"}, "hands[0] must have 8 to 10"),
        ({"phase": "second_action"}, "phase is 'second_action', which needs"),
        ({"phase": "bonus"}, "phase is 'bonus', but"),
        ({"phase": "over"}, "ending must say"),
        ({"price": 2}, "price belongs to"),
        (PAYING | {"hands": [{"red": 1}, {}]}, "hands[0] cannot pay"),
        ({"turn": 401}, "turn must be"),
    ],
)
def test_a_bad_position_is_refused_by_key(keys, message):
    with pytest.raises(playout.InputError, match=re.escape(message)):
        GAME.from_dict(keys)


def test_a_game_that_was_won_must_be_over():
    with pytest.raises(playout.InputError, match="seat 0 has won"):
        position(["yyyyy"] * 6)


@pytest.mark.parametrize("spec", ["players=2", "rules=end_card", "players=3,rules=end_card"])
def test_a_mixture_of_positions_is_refused_or_plays_to_the_end(spec):
    game, rng = playout.load(f"copenhagen:{spec}"), playout.Rng(1)
    records = [playout.replay(game, "greedy", seed=seed) for seed in range(4)]
    stored = [state.to_dict() for record in records for state in record.states()]
    keys, loaded = list(stored[0]), 0
    for _ in range(1000):
        mixed = copy.copy(rng.choice(stored))
        for key in [rng.choice(keys) for _ in range(1 + rng.below(4))]:
            mixed[key] = rng.choice([*stored[rng.below(9) :: 9], {}]).get(key, mixed[key])
        mixed[rng.choice(["pile", "discards", "scores"])] = None
        try:
            state = game.from_dict(mixed)
        except playout.InputError:
            continue
        loaded += 1
        view = state.view(1)
        assert view.sample(rng).view(1) == view
        assert np.abs(view.tensor()).max() <= 1
        assert game.from_dict(play_out(state, rng).to_dict()) == state
    assert loaded > 200
