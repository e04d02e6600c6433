"""One small position for each rule."""

import pytest

import playout
from tests.copenhagen.model import ABILITIES, COLOURS
from tests.copenhagen.tools import GAME, HARBOUR, options, play, position

ALL_READY = dict.fromkeys(ABILITIES, "ready")
ANY_SPENT = {"any_cards": "spent"}
TEN_POINTS = ["yyyyy"] * 5
RED_PAIR = "build red a0 b0"  # the brick comes first
each_rules = pytest.mark.parametrize("rules", ["race", "end_card"])


def only_tiles(**left):
    return {colour: left.get(colour, [0, 0, 0, 0]) for colour in COLOURS}


@pytest.mark.parametrize(
    ("players", "hands", "pile", "copies"),
    [
        (2, [2, 3], 58, [2, 2, 2, 1]),
        (3, [2, 3, 3], 45, [2, 3, 2, 1]),
        (4, [2, 3, 3, 4], 51, [3, 3, 3, 1]),
    ],
)
def test_set_up(players, hands, pile, copies):
    view = playout.load("copenhagen", players=players).start(seed=1).view(0)
    assert (view.to_act, view.pile_size, view.white_tiles) == (0, pile, 12)
    assert view.unknown.tolist() == hands
    assert view.supply.tolist() == [copies] * 5
    assert view.abilities.tolist() == [[1, 0, 0, 0, 0]] * players


@pytest.mark.parametrize(
    ("any_cards", "additional", "sets"),
    [
        ("spent", "spent", 6),
        ("ready", "unowned", 21),
        ("spent", "ready", 31),
        ("ready", "ready", 56),
    ],
)
def test_sets_of_slots(any_cards, additional, sets):
    state = position(abilities={"any_cards": any_cards, "additional_card": additional})
    assert len(options(state)) == sets
    assert ("take 0 6" in options(state)) == (any_cards == "ready")


@pytest.mark.parametrize(
    ("slots", "spent"),
    [
        ("2 3", []),
        ("0 6", ["any_cards"]),
        ("0 1 5", ["additional_card"]),
        ("0 4 5", ["additional_card"]),
        ("0 2 4", ["any_cards", "additional_card"]),
    ],
)
def test_what_a_take_spends(slots, spent):
    after = play(position(abilities={"additional_card": "ready"}), f"take {slots}")
    assert [name for name, status in after["abilities"][0].items() if status == "spent"] == spent


def test_discards_are_chosen_one_by_one_down_to_seven():
    state = position(hand={"red": 6, "blue": 1})
    play(state, "take 0 1")
    assert options(state) == ["discard red", "discard yellow", "discard blue"]
    play(state, "discard blue")
    assert options(state) == ["discard red", "discard yellow"]
    after = play(state, "discard red")
    assert after["hands"][0] == {"red": 6, "yellow": 1}
    assert (after["discards"], after["to_act"]) == ({"red": 1, "blue": 1}, 1)


def test_a_discard_from_one_colour_is_not_asked():
    after = play(position(hand={"red": 7}), "take 0 5")
    assert (after["hands"][0], after["discards"], after["to_act"]) == ({"red": 7}, {"red": 2}, 1)


def test_one_square_must_be_supported_and_holes_may_be_filled():
    builds = options(position(["yY...", "y...."], {"red": 2}))
    assert "build red b2 c2" in builds  # it overhangs
    assert "build red b0 c0" in builds  # under a tile
    assert "build red c1 d1" not in builds  # beside a tile is not enough
    assert "build red a1 a2" not in builds


def test_touching_its_own_colour_makes_a_tile_one_cheaper():
    state = position(["Rr.Yy"], {"red": 1}, facades=[["Rr.Yy"], ["...Rr"]])
    builds = options(state)
    assert "build red c0 c1" in builds
    assert "build red d1 e1" not in builds  # a different colour, and red only for the opponent
    assert play(state, "build red c0 c1")["discards"] == {"red": 1}


def test_touching_two_tiles_is_no_cheaper_than_one():
    assert play(position(["Rr.Rr"], {"red": 2}), "build red c0 c1")["discards"] == {"red": 1}


def test_a_corner_or_the_far_edge_does_not_touch():
    assert "build red c1 d1" not in options(position(["RrY.."], {"red": 1}))
    assert "build red a1 a2" not in options(position(["Yy.Rr"], {"red": 1}))


def test_the_supply_is_shared_and_runs_out():
    state = position(hands=[{"red": 2}, {"red": 2}], supply=only_tiles(red=[1, 1, 0, 0]))
    play(state, RED_PAIR)
    assert options(state, "build") == []


def test_discount_may_make_a_price_of_nothing():
    after = play(position(["Rr..."], {}, {"discount": "ready"}), "build red c0 d0")
    assert (after["abilities"][0]["discount"], after["discards"], after["to_act"]) == (
        "spent",
        {},
        1,
    )


def test_there_is_a_payment_for_each_colour_and_number_and_with_discount():
    state = position(hand={"red": 2, "blue": 3, "green": 1}, abilities=ALL_READY)
    play(state, "build red a0 b0 b1")
    assert options(state) == [
        "pay with 1 green",
        "pay with 1 blue",
        "pay with 2 blue",
        "pay with 3 blue",
        "pay with discount",
        "pay with 1 green and discount",
        "pay with 1 blue and discount",
        "pay with 2 blue and discount",
    ]
    after = play(state, "pay with 1 blue and discount")
    assert after["discards"] == {"red": 1, "blue": 1}
    assert after["abilities"][0] == ALL_READY | {"discount": "spent", "change_of_colours": "spent"}


def test_only_one_other_colour_can_be_changed():
    state = position(hand={"blue": 1, "green": 1}, abilities={"change_of_colours": "ready"})
    assert options(state, "build red") == []
    assert options(state, "build blue")


def test_a_tile_is_placed_and_scored_while_its_payment_is_asked():
    view = position(["..yyy"], {"red": 2}, {"discount": "ready"}).view(0)
    after = view.after(playout.Rng(1), whole_turn=False)[view.legal.index(GAME.action(RED_PAIR))]
    assert GAME.labels["phase"][after["phase"]] == "pay"
    assert (after["scores"][0], after["hand"][0], after["price"]) == (1, 2, 2)
    assert after["facades"][0, 0].tolist() == [1, 1, 2, 2, 2]
    assert after["windows"][0, 0].tolist() == [0, 1, 1, 1, 1]


@pytest.mark.parametrize(("choice", "status"), [(RED_PAIR, "spent"), ("end turn", "ready")])
def test_both_actions_is_spent_only_by_building(choice, status):
    state = position(hand={"red": 1}, abilities={"both_actions": "ready"})
    play(state, "take 0 1")
    assert options(state, "take") == []
    after = play(state, choice)
    assert (after["abilities"][0]["both_actions"], after["to_act"]) == (status, 1)


def test_discards_come_before_the_second_action():
    state = position(hand={"red": 6}, abilities={"both_actions": "ready"})
    assert play(state, "take 0 1")["phase"] == "discard"
    assert play(state, "discard yellow")["phase"] == "second_action"


def test_no_second_action_is_asked_without_a_build():
    assert play(position(abilities={"both_actions": "ready"}), "take 0 1")["to_act"] == 1


@pytest.mark.parametrize(
    ("facade", "build", "points"),
    [
        ([".yyyy"], "a0 a1", 1),
        ([".yyyy"], "a1 a0", 2),
        ([".yyYy"], "a1 a0", 1),
        ([".wwww", ".yyyy"], "a0 a1", 3),
        (["y...."] * 8, "a8 b8", 2),
        (["y...."] * 8, "b8 a8", 4),
    ],
)
def test_lines_score_double_without_a_brick(facade, build, points):
    assert play(position(facade, {"red": 2}), f"build red {build}")["scores"] == [points, 0]


@pytest.mark.parametrize(
    ("rules", "rows"), [("race", [1, 2, 3, 4, 5, 6, 8]), ("end_card", [1, 3, 5])]
)
def test_rows_with_a_coat_of_arms(rules, rows):
    def earns(y):
        gap = 2 if y == 6 else 0  # never over a cell that has a coat of arms
        state = position(["YY..Y" if gap else "..YYY"] + ["Y.Y.."] * y, {"red": 2}, rules=rules)
        return play(state, f"build red {'abcd'[gap]}{y} {'abcd'[gap + 1]}{y}")["bonuses"]

    assert [y for y in range(9) if earns(y)] == rows


@pytest.mark.parametrize(("rules", "columns"), [("race", "bcde"), ("end_card", "")])
def test_columns_with_a_coat_of_arms(rules, columns):
    def earns(x):
        column = ("." * x + "Y").ljust(5, ".")
        state = position([column] * 7 + ["....."] * 2, {"red": 2}, rules=rules)
        return play(state, "build red {0}0 {0}1".format("abcde"[x]))["bonuses"]

    assert "".join("abcde"[x] for x in range(5) if earns(x)) == columns


@each_rules
@pytest.mark.parametrize(("x", "y"), [(2, 2), (4, 4), (1, 6), (3, 8)])
def test_covering_a_coat_of_arms_is_enough_only_under_end_card(rules, x, y):
    state = position([("." * x + "Y").ljust(5, ".")] * (y - 1), {"red": 2}, rules=rules)
    after = play(state, "build red {0}{1} {0}{2}".format("abcde"[x], y - 1, y))
    completes_column = rules == "race" and y == 8
    assert after["bonuses"] == (rules == "end_card" or completes_column)


def bonus(rules="race", abilities=None, **keys):
    """Row 1 has just been completed."""
    state = position(["..YYY", "YYYYY"], {"red": 2}, abilities, rules=rules, **keys)
    play(state, "build red a1 b1")
    return state


@each_rules
def test_the_options_of_a_bonus(rules):
    whites = [f"white {x}2" for x in "abcde"]
    gains = ["gain additional card", "gain discount", "gain change of colours"]
    skip = ["skip bonus"] if rules == "race" else []
    assert options(bonus(rules, {"both_actions": "ready"})) == whites + gains + skip
    assert options(bonus(rules, {"both_actions": "spent"})) == [*whites, *gains, "ready all", *skip]


def test_a_skipped_bonus_gives_nothing():
    state = bonus()
    before = state.to_dict()
    after = play(state, "skip bonus")
    assert (after["facades"], after["abilities"]) == (before["facades"], before["abilities"])
    assert (after["bonuses"], after["to_act"]) == (0, 1)


def test_one_tile_can_earn_two_bonuses():
    state = position([".YYYY", ".YYYY", "YYYYY"], {"red": 2})
    assert play(state, "build red a1 a2")["bonuses"] == 2


def test_a_white_tile_can_cover_a_coat_of_arms():
    after = play(bonus("end_card"), "white c2")
    assert (after["phase"], after["bonuses"], after["to_act"]) == ("bonus", 1, 0)


def test_each_player_has_a_ready_all_of_their_own():
    assert "ready all" in options(bonus("race", ANY_SPENT, used_ready_all=[False, True]))
    assert "ready all" not in options(bonus("race", ANY_SPENT, used_ready_all=[True, False]))


def test_a_gained_ability_is_ready_but_the_turn_is_over():
    after = play(bonus(), "gain both actions")
    assert (after["abilities"][0]["both_actions"], after["to_act"]) == ("ready", 1)


@each_rules
def test_ready_all_is_once_a_game_only_in_a_race(rules):
    state = position(["YYYYY"] * 4, {}, ANY_SPENT, rules=rules, phase="bonus", bonuses=2)
    after = play(state, "ready all")
    assert after["abilities"][0] == {"any_cards": "ready"}
    again = state.game.from_dict(after | {"abilities": [ANY_SPENT, {}]})
    assert ("ready all" in options(again)) == (rules == "end_card")


def test_white_tiles_are_windows_and_chain():
    state = position(["yyyy.", "YYYY.", "..YYY", "YYYYY"], {"red": 2})
    play(state, "build red a1 b1", "white e2", "white e3")
    assert (state.scores, state.view(0).bonuses, state.view(0).white_tiles) == ((5, 0), 1, 10)


def test_there_are_twelve_white_tiles():
    facades = [["YYYY.", "..YYY", "YYYYY"], ["w....", "wwwww", "wwwww"]]
    state = bonus(facades=facades)
    play(state, "white e2")
    assert options(state, "gain")
    assert options(state, "white") == []


@each_rules
def test_a_bonus_with_nothing_to_choose_is_not_asked(rules):
    abilities = ALL_READY | {"discount": "spent", "change_of_colours": "spent"}
    after = bonus(rules, abilities, white_tiles=0).to_dict()
    assert after["to_act"] == (1 if rules == "end_card" else 0)  # "ready all" is forced
    state = position(["..YYY", "YYYYY"], {"red": 2}, ALL_READY, rules=rules, white_tiles=0)
    after = play(state, "build red a1 b1", "pay")
    assert (after["to_act"], after["bonuses"]) == (1, 0)


@each_rules
def test_twelve_points_win_with_no_bonus_or_refill(rules):
    state = position([".yyyy", *TEN_POINTS], {"red": 1}, {"both_actions": "ready"}, rules=rules)
    assert play(state.copy(), "take 0 1", "build red a5 a6")["phase"] == "bonus"  # 11 points
    after = play(state, "take 0 1", "build red a6 a5")
    assert (state.is_over, state.scores, state.ranks, after["ending"]) == (
        True,
        (12, 0),
        (1, 2),
        "points",
    )
    assert after["harbour"].count("empty") == (2 if rules == "end_card" else 0)


def test_the_winning_tile_is_still_paid_for():
    state = position([".yyyy", *TEN_POINTS], {"red": 2}, {"discount": "ready"})
    assert play(state, "build red a6 a5")["phase"] == "pay"
    assert play(state, "pay")["ending"] == "points"


def test_a_white_tile_can_win():
    state = position([".yyyy", *TEN_POINTS], phase="bonus", bonuses=2)
    assert play(state, "white a5")["ending"] == "points"


@each_rules
def test_when_the_harbour_is_refilled(rules):
    state = position(hand={"red": 7}, rules=rules)
    cards = [0, 54]  # the first and the last of the pile: red, and then purple
    during = play(state, "take 1 3", chance=cards)["harbour"]
    after = play(state, "discard red", "discard red", chance=cards)["harbour"]
    assert after == ["red", "red", "green", "purple", *HARBOUR[4:]]
    assert during == (
        after if rules == "race" else ["red", "empty", "green", "empty", *HARBOUR[4:]]
    )


def test_under_end_card_the_refill_waits_for_the_second_action():
    state = position(hand={"red": 1}, abilities={"both_actions": "ready"}, rules="end_card")
    assert play(state, "take 0 1")["harbour"].count("empty") == 2
    assert play(state, RED_PAIR)["harbour"].count("empty") == 0


@each_rules
def test_a_reshuffle_takes_in_the_cards_discarded_so_far(rules):
    state = position(hand={"red": 7}, rules=rules, players=3, pile={})
    after = play(state, "take 0 5")  # two more red cards, so two are discarded
    assert (after["reshuffled"], after["discards"]) == (True, {"red": 2} if rules == "race" else {})


def test_a_race_reshuffles_as_often_as_needed():
    after = play(position(pile={}, reshuffled=True), "take 0 1")
    assert (after["ending"], after["discards"], after["harbour"].count("empty")) == ("none", {}, 0)


def test_a_reshuffle_may_fall_in_the_middle_of_a_refill():
    after = play(position(pile={"blue": 1}), "take 0 1", chance=[0, 0])
    assert (after["harbour"][:2], after["reshuffled"], after["discards"]) == (
        ["blue", "red"],
        True,
        {},
    )


def test_with_two_players_the_end_card_is_in_the_first_pile():
    after = play(position(rules="end_card", pile={"blue": 1}), "take 0 1", chance=[1, 0])
    assert (after["ending"], after["harbour"][:2]) == ("end_card", ["blue", "empty"])


@pytest.mark.parametrize("players", [3, 4])
def test_with_more_players_it_is_in_the_second(players):
    first = play(position(rules="end_card", players=players, pile={}), "take 0 1")
    assert (first["ending"], first["reshuffled"]) == ("none", True)
    second = position(rules="end_card", players=players, pile={}, reshuffled=True)
    assert play(second, "take 0 1")["ending"] == "end_card"


def test_a_race_ends_when_no_tile_has_a_place_on_any_facade():
    narrow = ["Y.Y.Y"] * 9
    keys = {"supply": only_tiles(red=[0, 0, 1, 0])}  # the square, which nobody can pay for
    assert play(position(facades=[narrow, []], **keys), "take 0 1")["ending"] == "none"
    assert play(position(facades=[narrow, narrow], **keys), "take 0 1")["ending"] == "no_place"
    boxed = position(facades=[narrow, narrow], rules="end_card", **keys)
    assert play(boxed, "take 0 1")["ending"] == "none"


@each_rules
def test_a_game_ends_after_400_turns(rules):
    state = position(turn=399, rules=rules)
    assert play(state, "take 0 1")["ending"] == "none"
    assert (play(state, "take 0 1")["ending"], state.length) == ("turn_limit", 400)


def test_points_rank_first_and_then_fewest_empty_cells():
    facades = [["yyyy.", "yyyy."], ["YYYYY"], ["Y....", "YYYYY"], ["YYYYY"]]
    assert position(players=4, facades=facades).ranks == (4, 2, 1, 2)
