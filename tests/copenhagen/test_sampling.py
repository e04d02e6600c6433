"""What a seat knows, and the odds of what it does not."""

import math
from collections import Counter

import pytest

import playout
from tests.copenhagen.model import COLOURS
from tests.copenhagen.tools import play, position

SAMPLES = 4000


def assert_odds(counts, weights):
    total, weight = sum(counts.values()), sum(weights.values())
    assert counts.keys() == weights.keys()
    for key, count in counts.items():
        chance = weights[key] / weight
        assert abs(count - total * chance) <= 4 * math.sqrt(total * chance * (1 - chance)), key


def hands_dealt(view, seat):
    """How often `sample` gives that seat each hand, written as its colours' initials."""
    rng = playout.Rng(1)
    hands = (view.sample(rng).view(seat).hand.tolist() for _ in range(SAMPLES))
    return Counter("".join(c[0] * n for c, n in zip(COLOURS, one, strict=True)) for one in hands)


@pytest.mark.parametrize("spec", ["players=2", "players=3", "players=4,rules=end_card"])
def test_a_sample_keeps_every_card(spec):
    rng = playout.Rng(2)
    for state in playout.replay(f"copenhagen:{spec}", "random", seed=2).states():
        seat = rng.below(state.game.players)
        truth, sample = state.to_dict(), state.view(seat).sample(rng).to_dict()
        cards = Counter(card for card in sample["harbour"] if card != "empty")
        for place in [*sample["hands"], sample["pile"], sample["discards"]]:
            cards.update(place)
        assert cards == dict.fromkeys(COLOURS, 12 if spec == "players=3" else 14)
        assert sample["hands"][seat] == truth["hands"][seat]
        assert sample["pile"] == truth["pile"] or not truth["reshuffled"]


def test_unknown_cards_come_from_those_never_seen():
    state = position(
        hands=[{}, {"green": 1, "red": 2}], hidden=[{}, {"red": 2}], pile={"red": 1, "blue": 4}
    )
    assert_odds(hands_dealt(state.view(0), 1), {"rrg": 3, "rgb": 12, "gbb": 6})


def test_after_a_reshuffle_only_the_hands_are_in_doubt():
    hands = [{}, {"red": 1}, {"blue": 2}]
    view = position(players=3, hands=hands, hidden=hands, reshuffled=True).view(0)
    assert_odds(hands_dealt(view, 1), {"r": 1, "b": 2})


def test_an_opponent_who_is_paying_is_dealt_a_hand_that_can():
    hands = [{"red": 2}, {"green": 1}, {}]
    state = position(
        abilities={"discount": "ready"},
        players=3,
        hands=hands,
        hidden=hands,
        pile={"red": 1, "green": 3},
    )
    play(state, "build red a0 b0")
    # Of 3 red and 4 green cards, seat 0 holds at least one red; seat 1 draws from the rest.
    assert_odds(hands_dealt(state.view(2), 0), {"rr": 3, "rg": 12})
    assert_odds(hands_dealt(state.view(2), 1), {"r": 3 * 1 + 12 * 2, "g": 3 * 4 + 12 * 3})


def test_a_hand_may_pay_by_changing_colours():
    hands = [{"red": 1, "blue": 1}, {}]
    keys = {"hands": hands, "hidden": hands, "pile": {"blue": 1, "green": 1}}
    paying = {"phase": "pay", "colour_to_pay": "red", "price": 2}
    view = position(abilities={"change_of_colours": "ready"}, **keys, **paying).view(1)
    assert_odds(hands_dealt(view, 0), {"rb": 2, "rg": 1, "bb": 1})  # but not green and blue


def test_a_card_from_the_harbour_is_known():
    state = position(hand={"red": 1}, hidden=[{"red": 1}, {}])
    play(state, "take 2 3")
    assert (state.view(1).known[1].tolist(), state.view(1).unknown[1]) == ([0, 0, 1, 1, 0], 1)


def test_a_hand_that_can_pay_is_found_however_unlikely():
    hands = [{"red": 7}, {"red": 5}]
    keys = {"phase": "pay", "colour_to_pay": "red", "price": 5, "to_act": 1}
    assert hands_dealt(position(hands=hands, hidden=hands, **keys).view(0), 1).keys() == {"rrrrr"}


def test_a_card_that_leaves_comes_off_the_known_ones_first():
    state = position(hand={"red": 3}, hidden=[{"red": 2}, {}])
    play(state, "build red a0 b0")
    assert (state.view(1).known[1].tolist(), state.view(1).unknown[1]) == ([0] * 5, 1)


def test_hidden_cards_show_in_no_view_and_no_drawing():
    first, second = (
        position(hands=[{"green": 1}, {colour: 2}], hidden=[{}, {colour: 2}])
        for colour in ("red", "blue")
    )
    assert first.view(0) == second.view(0)
    assert "2 unknown" in str(first.view(0))
    assert "2 red" not in str(first.view(0))
    assert "2 red" in str(first.view(1))
    assert "2 red" in str(first)


@pytest.mark.parametrize("keys", [{"pile": {"red": 6, "blue": 6}}, {"players": 3}])
def test_the_end_card_has_0_to_9_cards_under_it_with_equal_odds(keys):
    start = position(rules="end_card", **keys)
    views = start.playouts(20_000, seed=1, final_views=True).final_views
    assert_odds(Counter(views["pile_size"].tolist()), dict.fromkeys(range(10), 1))


def test_the_end_card_is_equally_likely_in_each_place_that_is_left():
    view = position(rules="end_card", pile={"red": 3}).view(1)
    views = view.sample(playout.Rng(1)).playouts(8000, seed=1, final_views=True).final_views
    assert_odds(Counter(views["pile_size"].tolist()), dict.fromkeys(range(4), 1))
