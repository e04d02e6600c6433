"""The dice, the finish line and the end of the game."""

from tests.longshot.table import (
    EARN_BONUS,
    ROW_BUT_ONE,
    after_roll,
    options,
    play,
    position,
    standing,
)


def marks(**cards):
    return [cards.get(f"on_{horse}", []) for horse in range(1, 9)]


def podium(state):
    return state.to_dict()["podium"]


def test_the_rolled_horse_moves_by_the_die_and_marked_horses_by_one():
    assert standing(after_roll(5, 3)) == {5: 3, 1: 1, 4: 1}


def test_a_horse_marked_on_its_own_card_moves_again():
    assert standing(after_roll(2, 2, marks=marks(on_2=[2]))) == {2: 3}


def test_a_finished_horse_stays_but_its_card_still_moves_others():
    state = after_roll(5, 3, podium=[5, 1])
    assert standing(state) == {5: 16, 1: 16, 4: 1}
    assert podium(state) == [5, 1]


def test_reaching_or_passing_sixteen_finishes():
    finishers = [podium(after_roll(3, steps, at={3: 14})) for steps in (1, 2, 3)]
    assert finishers == [[], [3], [3]]


def test_the_rolled_horse_finishes_first_and_then_marked_ones_by_number():
    state = after_roll(6, 1, at={2: 15, 3: 15, 6: 15})
    assert podium(state) == [6, 2, 3]


def test_a_horse_that_needs_its_own_mark_finishes_after_lower_numbers():
    state = after_roll(6, 1, at={2: 15, 6: 14}, marks=marks(on_6=[2, 6]))
    assert podium(state) == [2, 6]


def test_once_the_third_has_finished_the_others_stop_short_even_in_that_step():
    state = after_roll(6, 1, podium=[7, 8], at={2: 15, 3: 15, 4: 14}, marks=marks(on_6=[2, 3, 4]))
    assert podium(state) == [7, 8, 2]
    assert (standing(state)[3], standing(state)[4]) == (15, 15)


def test_a_rolled_horse_that_finishes_third_leaves_its_marked_ones_short():
    state = after_roll(6, 2, podium=[7, 8], at={2: 15, 3: 14, 6: 14})
    assert (podium(state), standing(state)[2], standing(state)[3]) == ([7, 8, 6], 15, 15)


def test_the_last_round_is_played_out():
    state = after_roll(3, 2, podium=[7, 8], at={3: 14})
    assert state.to_act == (0,)
    assert play(state, "helmet 3").to_act == (1,)
    assert play(state, "helmet 3").is_over
    assert state.length == 2


def test_a_players_move_stops_at_fifteen_and_at_zero():
    state = position(me=ROW_BUT_ONE, at={4: 14, 5: 1})
    forward = play(state.copy(), EARN_BONUS, "bonus one forward", "forward 4")
    assert (standing(forward), podium(forward)) == ({4: 15, 5: 1}, [])
    assert standing(play(state, EARN_BONUS, "bonus one back", "back 5")) == {4: 14}


def test_any_racing_horse_is_a_target_even_if_it_cannot_move():
    state = play(position(me=ROW_BUT_ONE, at={4: 15}, podium=[2]), EARN_BONUS)
    for way in ("forward", "back"):
        targets = options(play(state.copy(), f"bonus one {way}"))
        assert targets == [f"{way} {horse}" for horse in (1, 3, 4, 5, 6, 7, 8)]


def test_a_finished_horse_takes_no_bet_and_no_owner_but_gives_the_rest():
    state = position(me={"wilds": 0, "helmets": []}, podium=[1])
    assert options(state) == ["concession r2c3", "concession r4c2", "helmet 1", "jersey 1"]
    assert not options(position(me={"wilds": 0, "helmets": [1]}, podium=[1]), "bet")


def test_past_the_no_bet_line_a_bet_needs_the_helmet():
    def can_bet(at, helmets):
        return "bet $1 on 1" in options(position(me={"helmets": helmets}, at={1: at}))

    assert [can_bet(11, []), can_bet(12, []), can_bet(15, [2])] == [True, False, False]
    assert can_bet(15, [1])


def test_the_roller_goes_first_and_the_dice_pass_on():
    state, seats = position(rivals=[{}, {}]), []
    for _ in range(7):
        seats += state.to_act
        play(state, f"helmet {state.length}")
    assert seats == [0, 1, 2, 1, 2, 0, 2]
