"""A scenario for each ability, and for the order in which several resolve."""

import pytest

from tests.longshot.table import (
    EARN_BONUS,
    EVERY_ABILITY,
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


def asked(state):
    return state.to_dict()["ability"]


def ability_money(ability, me=None, **keys):
    return position([ability], me, **keys).view(0).ability_money[0]


def test_each_ability_has_its_scenario():
    assert [name for name in EVERY_ABILITY if f"test_{name}" not in globals()] == []


def test_chain_reaction():
    me = {"crossed": cells("c3", "c4", but="r2c3 r1c4"), "wilds": 0}
    state = play(position(["chain_reaction"], me), "concession r2c3", "concession r1c4")
    assert (asked(state), state.view(0).bonuses_owed) == ("chain_reaction", 2)
    assert options(state) == [f"concession {cell}" for cell in cells("c1", "c2")] + ["skip"]
    assert "bonus cash" in options(play(state, "concession r1c1"))
    assert asked(play(position(["chain_reaction"], ROW_BUT_ONE), EARN_BONUS)) == "none"


def test_too_lucky():
    assert [sheet(after_roll(die, 1, ["too_lucky"]))["cash"] for die in (1, 2)] == [12, 14]
    assert sheet(after_roll(2, 1, ["too_lucky"], podium=[1, 2]))["cash"] == 14


def test_scatter_shot():
    def reach(rolled):
        state = position(["scatter_shot"], {"wilds": 0}, rolled=rolled)
        return set(state.game.actions["horse"][state.legal(0)].tolist())

    assert [reach(1), reach(4), reach(8)] == [{1, 2}, {3, 4, 5}, {7, 8}]
    assert sheet(play(position(["scatter_shot"]), "concession r2c4"))["wilds"] == 3
    assert sheet(play(position(["scatter_shot"]), "helmet 2"))["wilds"] == 2


def test_early_bird_special():
    state = position(["early_bird_special"], {"cash": 1, "bets": [0, 2, 0, 0, 0, 0, 0, 0]})
    assert options(state, "bet $2") == [f"bet $2 on {horse}" for horse in ALL if horse != 2]
    assert sheet(play(state.copy(), "bet $1 on 2"))["cash"] == 0
    mine = sheet(play(state, "bet $3 on 3"))
    assert (mine["cash"], mine["bets"][2], mine["wilds"]) == (1, 3, 2)


def test_laundry_day():
    assert ability_money("laundry_day", {"helmets": [1], "jerseys": [2]}) == 10
    assert ability_money("laundry_day", {"helmets": [1], "jerseys": [1]}) == 0


def test_miracle_worker():
    state = position(["miracle_worker"], {"horses": [], "wilds": 0, "helmets": [3]})
    play(state, "buy 1")
    assert len(options(state)) == 16 + 7 + 8 + 1
    assert options(play(state, "jersey 5")) == [f"mark {horse}" for horse in (2, 3, 5, 6, 7, 8)]
    free = position(["miracle_worker"], ROW_BUT_ONE | {"horses": []})
    assert asked(play(free, EARN_BONUS, "bonus free horse", "free horse 1")) == "miracle_worker"


@pytest.mark.parametrize(
    ("horse", "cash"), [(1, [12, 5, 1]), (2, [14, 3, 1]), (3, [13, 5, 0]), (4, [12, 5, 1])]
)
def test_sticky_fingers(horse, cash):
    rivals = [{"horses": [2], "cash": 5}, {"horses": [3], "cash": 1}]
    state = play(position(["sticky_fingers"], rivals=rivals), f"jersey {horse}", "mark 8")
    assert state.view(0).cash.tolist() == cash


def test_product_placement():
    me = {"helmets": [2], "jerseys": [3, 4]}
    state = position(["product_placement"], me, at={3: 14}, podium=[4])
    assert options(play(state.copy(), "jersey 2", "mark 8")) == ["free bet 2", "skip"]
    assert sheet(play(state.copy(), "helmet 3", "free bet 3"))["bets"][2] == 2
    assert play(state.copy(), "helmet 4").to_act == play(state, "helmet 5").to_act == (1,)


def test_golden_corral():
    assert [ability_money("golden_corral", {"horses": ALL[:n]}) for n in (2, 3, 4)] == [0, 10, 10]


def test_silver_spoon():
    state = play(position(["silver_spoon"], ROW_BUT_ONE), EARN_BONUS, "bonus cash")
    assert sheet(state)["cash"] == 12 + 9


def test_pay_it_forward():
    state = position(["pay_it_forward"], at={1: 4, 2: 4, 5: 4, 6: 5})
    assert standing(play(state.copy(), "bet $3 on 2", "forward 2")) == {1: 5, 2: 5, 5: 5, 6: 5}
    assert play(state.copy(), "bet $2 on 2").to_act == play(state, "bet $3 on 6").to_act == (1,)


def test_double_crosser():
    state = play(position(["double_crosser"]), "jersey 1", "mark 1")
    assert options(state) == [f"mark {horse}" for horse in (2, 3, 4, 5, 7, 8)] + ["skip"]
    assert play(state, "mark 8").to_dict()["marks"][0] == [1, 6, 8]
    assert state.to_act == (1,)


def test_fancy_hat():
    state = position(["fancy_hat"], ROW_BUT_ONE | {"helmets": [2]})
    assert sheet(play(state.copy(), "bet $3 on 2"))["cash"] == 10
    assert sheet(play(state.copy(), "bet $3 on 3"))["cash"] == 9
    assert sheet(play(state, EARN_BONUS, "bonus free bet", "free bet 2"))["cash"] == 13


def test_partner_in_crime():
    state = play(position(["partner_in_crime"], {"horses": []}, at={3: 14}, podium=[2]), "buy 1")
    assert options(state) == [f"forward {horse}" for horse in ALL[2:]] + ["skip"]
    assert standing(play(state, "forward 3")) == {1: 2, 2: 16, 3: 15}


def test_fair_play():
    state = after_roll(7, 1, ["fair_play"], podium=[8], at={2: 11, 4: 11, 5: 10})
    assert options(state) == [f"forward {horse}" for horse in (1, 3, 5, 6, 7)] + ["skip"]
    assert standing(play(state, "forward 5"))[5] == 12
    assert state.to_act == (0,)
    assert "bet $1 on 5" not in options(state)
    assert "bet $1 on 4" in options(state)


def test_donut_dollie():
    state = play(position(["donut_dollie"], ROW_BUT_ONE), EARN_BONUS, "bonus two forward")
    assert options(state) == ["further", "skip"]
    assert standing(play(state.copy(), "further", "forward 1", "forward 2")) == {1: 3, 2: 3}
    assert standing(play(state, "skip", "forward 1", "forward 2")) == {1: 2, 2: 2}


def test_strung_along():
    state = position(["strung_along"])
    assert standing(play(state.copy(), "bet $1 on 4", "forward 4")) == {4: 1}
    assert play(state, "bet $2 on 4").to_act == (1,)


def test_pie_in_the_sky():
    assert position(["pie_in_the_sky"], {"cash": 0}, at={1: 15}).scores[0] == -10
    assert ability_money("pie_in_the_sky", podium=[5, 6, 1]) == 0


def test_receding_mare_line():
    state = play(position(["receding_mare_line"], ROW_BUT_ONE, at={5: 9}), EARN_BONUS)
    assert "further" not in options(play(state.copy(), "bonus one forward"))
    assert standing(play(state, "bonus one back", "further", "back 5")) == {5: 5}
    both = position(["receding_mare_line", "donut_dollie"], ROW_BUT_ONE, at={5: 9})
    play(both, EARN_BONUS, "bonus one back", "further", "further", "back 5")
    assert standing(both) == {5: 4}


def test_three_four_five():
    state = position(["three_four_five"], ROW_BUT_ONE)
    assert sheet(play(state, EARN_BONUS, "bonus free bet", "free bet 8"))["bets"][7] == 5


def test_charley_horse():
    state = play(position(["charley_horse"], ROW_BUT_ONE, at={5: 9}), EARN_BONUS, "back 5")
    assert standing(state) == {5: 8}
    assert "bonus cash" in options(state)
    column = position(["charley_horse"], {"crossed": cells("c3", but="r2c3")})
    assert asked(play(column, EARN_BONUS)) == "none"


def test_lone_ranger():
    assert ability_money("lone_ranger", {"helmets": [1, 2, 3], "jerseys": [3, 4]}) == 6


def test_bread_line():
    assert ability_money("bread_line", {"crossed": cells("r1", "r3", "c2")}) == 6


def test_magic_hate_ball():
    state = position(["magic_hate_ball"], rivals=[{"cash": 1}, {"cash": 7}], rolled=8, roller=2)
    assert state.view(0).cash.tolist() == [12, 1, 7]
    assert play(state, "helmet 8").view(0).cash.tolist() == [12, 0, 5]


def test_a_die_ability_works_even_if_no_action_follows():
    stuck = {"cash": 0, "wilds": 0, "helmets": [7], "jerseys": [7], "crossed": ["r2c2", "r4c1"]}
    state = play(after_roll(7, 1, ["fair_play"], stuck), "forward 8")
    assert (standing(state)[8], state.to_act, sheet(state)["wilds"]) == (2, (1,), 1)


def test_a_jersey_triggers_even_when_its_mark_is_skipped():
    state = position(["sticky_fingers"], rivals=[{"horses": [2]}], marks=[ALL] * 8)
    assert sheet(play(state, "jersey 2"))["cash"] == 14


def test_what_a_bonus_gives_triggers_abilities():
    me = ROW_BUT_ONE | {"helmets": [2], "jerseys": [3]}
    state = position(["sticky_fingers", "product_placement"], me, rivals=[{"horses": [4]}])
    play(state, EARN_BONUS)
    assert asked(play(state.copy(), "bonus helmet", "helmet 3")) == "product_placement"
    assert sheet(play(state, "bonus jersey", "jersey 4", "mark 8"))["cash"] == 14


def test_what_an_ability_gives_earns_bonuses():
    state = play(position(["miracle_worker"], ROW_BUT_ONE | {"horses": []}), "buy 1", EARN_BONUS)
    assert "bonus cash" in options(state)


def test_three_four_five_raises_only_the_bonus():
    state = position(["three_four_five", "product_placement"], {"jerseys": [1]})
    assert sheet(play(state, "helmet 1", "free bet 1"))["bets"][0] == 2


def test_an_ability_with_no_target_is_not_asked():
    level = dict.fromkeys(ALL, 5) | {7: 4}
    assert asked(after_roll(7, 1, ["fair_play"], at=level, marks=[[]] * 8)) == "none"
    state = position(["double_crosser"], marks=[ALL[:7]] + [[]] * 7)
    assert play(state, "jersey 1").to_act == (1,)


def test_an_ability_never_finishes_a_horse():
    state = position(["pay_it_forward"], {"helmets": [2]}, at={2: 15, 5: 15})
    assert standing(play(state, "bet $3 on 2", "forward 2")) == {2: 15, 5: 15}


@pytest.mark.parametrize("step", [1, -1])
def test_a_row_and_a_column_at_once_trigger_in_horse_order(step):
    abilities = ["charley_horse", "chain_reaction"][::step]
    state = play(position(abilities, {"crossed": cells("r2", "c3", but="r2c3")}), EARN_BONUS)
    assert [asked(state), asked(play(state, "skip"))] == abilities


def test_a_free_first_bet_is_still_a_bet_action():
    state = play(position(["early_bird_special", "strung_along"], {"cash": 0}), "bet $1 on 1")
    assert asked(state) == "strung_along"


@pytest.mark.parametrize("step", [1, -1])
def test_abilities_resolve_in_horse_order_after_the_mark(step):
    abilities = ["double_crosser", "product_placement"][::step]
    state = play(position(abilities, {"helmets": [1]}), "jersey 1", "mark 1")
    assert [asked(state), asked(play(state, "skip"))] == abilities


def test_an_ability_resolves_with_all_that_it_triggers_before_the_next():
    abilities = ["product_placement", "double_crosser", "fancy_hat"]
    state = play(position(abilities, {"helmets": [1]}), "jersey 1", "mark 1", "free bet 1")
    assert (asked(state), sheet(state)["cash"]) == ("double_crosser", 13)


def test_the_longest_chain_owes_all_eight_bonuses():
    diagonal = ["r1c1", "r2c2", "r3c3", "r4c4"]
    state = position(["chain_reaction", "charley_horse"], {"crossed": cells("r", but=diagonal)})
    for cell in diagonal:
        state = state.game.from_dict(play(state, f"concession {cell}").to_dict())
    assert state.view(0).bonuses_owed == 8
    for _ in diagonal:
        assert asked(state) == "charley_horse"
        play(state, "skip")
    while state.to_act == (0,):
        state.apply(0, state.legal(0)[0])
    assert len(sheet(state)["bonuses"]) == 8
