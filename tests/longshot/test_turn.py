"""Actions, wilds, bonuses and scoring, with no abilities."""

import pytest

from tests.longshot.model import GRID
from tests.longshot.table import (
    EARN_BONUS,
    ROW_BUT_ONE,
    after_roll,
    cells,
    options,
    play,
    position,
    sheet,
    standing,
)

ALL = list(range(1, 9))


def test_with_a_wild_and_cash_all_64_actions_are_open():
    assert position().legal(0) == list(range(64))


def test_another_number_spends_a_wild():
    assert sheet(play(position(), "helmet 1"))["wilds"] == 3
    assert sheet(play(position(), "helmet 2"))["wilds"] == 2


def test_purchases_need_the_cash_and_a_horse_has_one_owner():
    assert options(position(me={"cash": 2, "wilds": 0}), "b") == ["bet $1 on 1", "bet $2 on 1"]
    assert options(position(me={"cash": 6}, rivals=[{"horses": [7]}]), "buy") == [
        f"buy {horse}" for horse in (5, 6, 8)
    ]
    bought = sheet(play(position(), "buy 1"))
    assert (bought["cash"], bought["horses"]) == (2, [1])


def test_a_player_with_no_action_is_not_asked_and_gets_a_wild_back():
    stuck = {"cash": 0, "wilds": 0, "helmets": [5], "jerseys": [5], "crossed": ["r1c3", "r4c4"]}
    state = after_roll(5, 1, me=stuck)
    assert (state.to_act, sheet(state)["wilds"]) == ((1,), 1)


def test_there_are_never_more_than_three_wilds():
    full = {"cash": 0, "helmets": ALL, "jerseys": ALL, "crossed": list(GRID)}
    state = play(position(rivals=[full]), "helmet 1")
    assert (state.to_act, sheet(state, 1)["wilds"]) == ((0,), 3)


def test_a_single_action_is_still_asked():
    me = {"cash": 0, "wilds": 0, "jerseys": [5], "crossed": ["r1c3", "r4c4"]}
    assert options(after_roll(5, 1, me=me)) == ["helmet 5"]


@pytest.mark.parametrize(("marked", "to_act"), [(ALL[:6], 0), (ALL[:7], 1), (ALL, 1)])
def test_a_mark_is_asked_only_if_there_is_a_choice(marked, to_act):
    state = play(position(marks=[marked] + [[]] * 7), "jersey 1")
    assert state.to_act == (to_act,)
    assert state.to_dict()["marks"][0] == (ALL if to_act else marked)


def test_a_row_and_a_column_at_once_earn_two_bonuses():
    state = position(me={"crossed": cells("r2", "c3", but="r2c3")})
    play(state, EARN_BONUS, "bonus cash", "bonus cash")
    assert (state.to_act, sheet(state)["cash"]) == ((1,), 26)


@pytest.mark.parametrize(
    ("moves", "key", "value"),
    [
        (["bonus cash"], "cash", 19),
        (["bonus free bet", "free bet 2"], "bets", [0, 3, 0, 0, 0, 0, 0, 0]),
        (["bonus helmet", "helmet 4"], "helmets", [4]),
        (["bonus jersey", "jersey 4", "mark 4"], "jerseys", [4]),
        (["bonus free horse", "free horse 2"], "horses", [2]),
    ],
)
def test_bonuses_on_the_sheet_cost_nothing(moves, key, value):
    state = play(position(me=ROW_BUT_ONE), EARN_BONUS)
    before = sheet(state)
    assert sheet(play(state, *moves)) | {"bonuses": []} == before | {key: value}
    assert state.to_act == (1,)


@pytest.mark.parametrize(("way", "end"), [("forward", 7), ("back", 3)])
def test_a_bonus_for_two_horses_needs_different_ones(way, end):
    state = position(me=ROW_BUT_ONE, at={3: 5, 4: 5})
    play(state, EARN_BONUS, f"bonus two {way}", f"{way} 3")
    assert f"{way} 3" not in options(state)
    assert standing(play(state, f"{way} 4")) == {3: end, 4: end}


def test_a_bonus_needs_a_box_and_a_target():
    me = {"crossed": cells("r", but="r2c3"), "bonuses": ["cash"] * 3 + ["two_back"], "jerseys": ALL}
    state = position(me=me, rivals=[{"horses": ALL}], at=dict.fromkeys(ALL, 12))
    kinds = ["two forward", "one forward", "one back", "helmet"]
    assert options(play(state, EARN_BONUS)) == [f"bonus {kind}" for kind in kinds]


def test_a_free_bet_past_the_line_needs_the_helmet():
    state = position(me=ROW_BUT_ONE | {"helmets": [2]}, at={2: 12, 3: 12})
    targets = options(play(state, EARN_BONUS, "bonus free bet"))
    assert targets == [f"free bet {horse}" for horse in ALL if horse != 3]


def test_a_bonus_with_a_single_target_is_not_asked():
    taken = ["cash"] * 3 + ["free_bet", "two_forward", "two_back"]
    me = {"crossed": cells("r", but="r2c3"), "helmets": ALL[:7], "jerseys": ALL}
    state = position(me=me | {"bonuses": taken}, rivals=[{"horses": ALL}])
    play(state, EARN_BONUS, "bonus helmet")
    assert sheet(state)["helmets"] == ALL
    assert options(state) == ["bonus free bet", "bonus one forward", "bonus one back"]


def finished(me, *rivals, **keys):
    return position(me=me, rivals=rivals or [{}], podium=[1, 2, 3], decision="over", **keys)


def test_the_example_of_109_dollars():
    me = {"horses": [3], "helmets": [1, 4, 5], "jerseys": [1, 4], "cash": 4}
    state = finished(me | {"bets": [9, 5, 3, 3, 6, 0, 0, 0]}, at={4: 12, 5: 11})
    view = state.view(0)
    lines = view.purse_money, view.set_money, view.bet_money, view.cash, view.ability_money
    assert [line[0] for line in lines] == [15, 10, 80, 4, 0]
    assert state.scores[0] == view.scores[0] == 109
    assert "$109 = purse $15 + bets $80 + sets $10 + cash $4 + abilities $0" in str(state)


def test_the_purse():
    state = finished(*({"horses": [horse]} for horse in (1, 2, 3, 4)))
    assert state.view(0).purse_money.tolist() == [35, 25, 15, 0]


def test_equal_scores_are_ordered_by_the_best_horse():
    sheets = [
        {"cash": 40},
        {"cash": 40, "horses": [4]},
        {"cash": 40, "horses": [5]},
        {"cash": 40, "horses": [6, 7]},
        {"cash": 25, "horses": [3]},
        {"cash": 15, "horses": [2]},
        {"cash": 41},
        {"cash": 40},
    ]
    state = finished(*sheets, at={5: 15, 6: 15})
    assert state.scores == (40, 40, 40, 40, 40, 40, 41, 40)
    assert state.ranks == (7, 6, 4, 4, 3, 2, 1, 7)
