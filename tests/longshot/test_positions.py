"""Positions that are typed in, and counters at their limits."""

import random
import re

import pytest

import playout
from tests.helpers import play_out
from tests.longshot.model import CARDS, GRID
from tests.longshot.table import after_roll, load, mixed_stable, play, position, sheet

MOST_MONEY = 1_000_000
MOST_ROUNDS = 1_000_000_000


def test_a_card_stands_for_its_cells_and_bets_and_the_other_seats_are_dealt_the_rest():
    state = load("a", 8).from_dict({"sheets": [{}] * 7 + [{"card": 1}]})
    assert sheet(state, 7)["bets"] == [3, 0, 0, 0, 3, 0, 0, 0]
    dealt = [" ".join(sheet(state, seat)["crossed"]) for seat in range(8)]
    assert sorted(dealt) == sorted(crossed for crossed, _ in CARDS)


def test_without_dice_the_round_begins_with_a_roll():
    state = load("plain", 3).from_dict({"round": 5, "podium": [4]})
    written = state.to_dict()
    assert (state.to_act, state.length, written["positions"][3]) == ((1,), 5, 16)
    assert written["movement"] >= 1
    assert sum(written["positions"]) > 16


@pytest.mark.parametrize(
    ("key", "typed"),
    [
        ("positions[0]", {"positions": [16] + [0] * 7}),
        ("positions[1]", {"positions": [0] * 8, "podium": [2]}),
        ("podium[1]", {"podium": [2, 2]}),
        ("podium", {"podium": [1, 2, 3]}),
        ("podium", {"rolled": 1, "decision": "over"}),
        ("turn", {"turn": 1}),
        ("sheets[1].horses", {"sheets": [{"horses": [1]}, {"horses": [1]}]}),
        ("sheets[1].card", {"sheets": [{"card": 1}, {"card": 1}]}),
        ("sheets[0].card", {"sheets": [{"card": 1, "crossed": []}, {}]}),
        ("sheets[0].cash", {"sheets": [{"cash": MOST_MONEY + 1}, {}]}),
        ("sheets[0].crossed[0]", {"sheets": [{"crossed": ["r5c1"]}, {}]}),
        ("sheets[0].bonuses", {"sheets": [{"bonuses": ["cash"]}, {}]}),
        ("sheets[0].bonuses[1]", {"sheets": [{"bonuses": ["helmet"] * 2}, {}]}),
        ("decision", {"rolled": 1, "decision": "bonus"}),
        ("horse", {"rolled": 1, "decision": "mark"}),
        ("bonus", {"rolled": 1, "decision": "target"}),
        ("ability", {"rolled": 1, "decision": "ability", "ability": "chain_reaction"}),
        ("triggered[0]", {"rolled": 1, "triggered": ["sticky_fingers"]}),
        ("bonuses_owed", {"rolled": 1, "bonuses_owed": 1}),
    ],
)
def test_an_impossible_position_is_refused_by_its_key(key, typed):
    with pytest.raises(playout.InputError, match=re.escape(key + " ")):
        load("a").from_dict(typed)


def test_a_seat_with_no_action_cannot_be_the_one_to_act():
    with pytest.raises(playout.InputError, match="no legal action"):
        position(me={"cash": 0, "wilds": 0, "helmets": [1], "jerseys": [1], "crossed": list(GRID)})


def test_a_position_that_loads_is_safe_and_can_be_stored_from_then_on():
    """Splices the keys of real positions, which reaches deeper than random values would."""
    rng, loaded = random.Random(1), 0
    for seed in range(30):
        game = load(mixed_stable(seed))
        every = [state.to_dict() for state in playout.replay(game, "greedy", seed=seed).states()]
        follow_ups = [written for written in every if written["decision"] != "action"]
        for _ in range(60):
            first, second = rng.choice(follow_ups), rng.choice(follow_ups)
            try:
                state = game.from_dict(
                    first | {key: second[key] for key in rng.sample([*first], 4)}
                )
            except playout.InputError:
                continue
            loaded += 1
            for seat in iter(lambda state=state: state.to_act, ()):
                state.apply(seat[0], rng.choice(state.legal(seat[0])))
                assert game.from_dict(state.to_dict()).view(0) == state.view(0)
                if rng.random() < 0.2:
                    break
            assert state.playouts(5, seed=1, threads=1).games == 5
    assert loaded > 300


def test_cash_bets_and_rounds_stop_at_their_limits():
    rich = {"cash": MOST_MONEY - 1, "bets": [MOST_MONEY - 1] * 8}
    state = after_roll(2, 1, ["too_lucky"], rich, round=MOST_ROUNDS)
    assert (sheet(state)["cash"], state.length) == (MOST_MONEY, MOST_ROUNDS)
    assert sheet(play(state, "bet $3 on 2"))["bets"][1] == MOST_MONEY


def test_the_largest_score_fits():
    game = load({horse: {"odds": [99] * 3} for horse in range(1, 9)})
    rich = {"cash": MOST_MONEY, "bets": [MOST_MONEY] * 8}
    state = play_out(game.from_dict({"sheets": [rich, {}]}), playout.Rng(1))
    assert 297 * MOST_MONEY < state.scores[0] < 304 * MOST_MONEY
    assert state.ranks == (1, 2)
    assert abs(state.view(0).tensor()).max() <= 1


def test_a_race_of_thousands_of_rounds_loses_no_dollar():
    """Horse 2 has finished and is rolled again and again, so only Too Lucky's $2 comes in."""
    full = {"jerseys": list(range(1, 9)), "crossed": list(GRID)}
    state = position(["too_lucky"], full, [full], podium=[2], marks=[[]] * 8, rolled=2)
    while state.length < 3000:
        seat = state.to_act[0]
        state._apply(seat, state.legal(seat)[-1], [1, 0] * 20)
    mine = sheet(state)
    assert mine["cash"] > 255
    assert sum(mine["bets"]) > 255
    assert mine["cash"] + sum(mine["bets"]) >= 2 * 2990


@pytest.mark.parametrize("round_", [10**7, 10**9])
def test_totals_hold_the_largest_numbers_that_a_position_can(round_):
    stable = {"horses": {str(horse): {"odds": [99] * 3} for horse in range(1, 9)}}
    rich = {"cash": 10**6, "bets": [10**6] * 8}
    state = playout.load("longshot", stable=stable).from_dict(
        {"round": round_, "sheets": [rich, {}]}
    )
    result = state.playouts(2000, seed=1, per_game=True)
    assert result.mean_length == pytest.approx(result.lengths.mean())
    assert result.mean_score == pytest.approx(result.scores.mean(axis=0))
    half = 1.961 * result.scores.std(axis=0, ddof=1) / 2000**0.5
    widths = result.mean_score_interval[:, 1] - result.mean_score
    assert widths == pytest.approx(half, rel=0.01, abs=0.01)
