"""A game's shortcuts, such as `skip_ahead`, make the very moves that the checked rules would."""

import copy

import pytest

import playout
from tests.conformance.cases import states

DRAW_STEP = 0x9E3779B97F4A7C15  # docs/randomness.md


def world_of(view, rng):
    """The state and the generator of moves that a playout of `view.evaluate` starts from."""
    chance = view.sample(copy.copy(rng)).to_dict()["chance"]
    _, origin = playout.Rng._for_decision(0, 0, 0, view.seat, 0).__reduce__()[1]
    # `view.sample` spends two draws on a key, which a playout has already.
    moves = playout.Rng._at(int(chance["key"], 16), (origin - 2 * DRAW_STEP) % 2**64)
    return view.game.from_dict(view.sample(moves).to_dict() | {"chance": chance}), moves


def win_share(state, seat, action, moves):
    state.apply(seat, action)
    while to_act := state.to_act:
        state.apply(to_act[0], moves.choice(state.legal(to_act[0])))
    return (state.ranks[seat] == 1) / state.ranks.count(1)


def test_a_playout_ends_as_the_same_draws_do_move_by_move(spec):
    for number, state in enumerate(states(spec, most=4)):
        for seat in state.to_act:
            view, rng = state.view(seat), playout.Rng(number)
            start, moves = world_of(view, rng)
            tried = view.legal[:13]
            expected = [win_share(start.copy(), seat, one, copy.copy(moves)) for one in tried]
            assert view.evaluate(1, rng).tolist()[: len(tried)] == expected


def test_many_playouts_at_once_are_those_one_by_one(spec):
    count = 70  # more than the widest lanes hold
    for number, state in enumerate(states(spec, most=2)):
        for seat in state.to_act[-1:]:
            view = state.view(seat)
            rng, same = playout.Rng(number), playout.Rng(number)
            singly = sum(view.evaluate(1, same) for _ in range(count))
            assert view.evaluate(count, rng) == pytest.approx(singly / count)
            assert rng.random() == same.random()
