"""Every form of bot can look ahead, and finds the same."""

import json
import pickle
import random

import numpy as np
import pytest

import playout
from tests.conformance.cases import NAMES, SOURCES, SPECS, states
from tests.fuzzing import ROUNDS, play_on
from tests.helpers import games_of

each_game = pytest.mark.parametrize("name", NAMES)
# The bots here go by `scores`, which a view need not have.
each_scored_game = pytest.mark.parametrize(
    "name",
    [name for name in NAMES if "scores" in playout.load(SOURCES.get(name, name)).view_dtype.names],
)


def seated(name, bot):
    return [bot] + ["random"] * (playout.load(name).players - 1)


def explorer(view, legal, rng):
    """Uses all that a compiled bot can, and lets all of it bear on its move."""
    rows, total = view.after(rng), len(view.legal)
    for index in range(len(rows)):
        total += rows[index]["scores"][0] * index
    total += view.after(rng, legal[::-1][:2], False)["scores"].sum()
    world = view.sample(rng)
    for state in (world.copy(), world.copy(rng)):
        for _ in range(12):
            if state.is_over:
                break
            seat = state.to_act[-1]
            seen = state.view(seat)
            state.apply(seat, rng.choice(state.legal(seat)))
            total += seen.scores[0] + len(seen.legal) + seen.after(rng)[0]["scores"][1]
        total += state.scores[1] + state.ranks[0] + state.length + len(state.legal(1))
    return legal[(total + world.length) % len(legal)]


@each_scored_game
def test_a_compiled_bot_finds_what_a_per_move_one_does(name):
    compiled = seated(name, playout.compiled(explorer))
    expected = games_of(name, seated(name, explorer), 6)
    assert games_of(name, compiled, 6, threads=2) == expected
    assert list(playout.replay(name, compiled, seed=1, index=5).scores) == expected[0][5]


def richest(view, legal, rng, whole_turn=True):
    return legal[view.after(rng, whole_turn=whole_turn)["scores"][:, 0].argmax()]


@playout.factory
def richest_batched(game, whole_turn=True):
    def move(views, mask, rng):
        rows, actions, after = game.after(views, mask, rng, whole_turn)
        assert np.array_equal([rows, actions], np.nonzero(mask))
        worths = np.full(mask.shape, -np.inf)
        worths[rows, actions] = after["scores"][:, 0]
        return worths.argmax(axis=1)

    return playout.batched(move)


@each_scored_game
@pytest.mark.parametrize("whole_turn", [False, True])
def test_a_batched_bot_finds_what_a_per_move_one_does(name, whole_turn):
    per_move, batched = (
        seated(name, playout.bot(bot, whole_turn=whole_turn)) for bot in (richest, richest_batched)
    )
    expected = games_of(name, per_move, 10)
    assert games_of(name, batched, 10) == expected
    assert list(playout.replay(name, batched, seed=1, index=9).scores) == expected[0][9]


def choices(name, most=6):
    views = (state.view(seat) for state in states(name, most) for seat in state.to_act)
    return [view for view in views if len(view.legal) > 1]


@each_game
def test_rows_follow_the_actions_that_are_asked_for(name):
    for view in choices(name):
        places = [len(view.legal) - 1, 0, 0]
        some = [view.legal[place] for place in places]
        for whole_turn in (False, True):
            every = view.after(playout.Rng(1), whole_turn=whole_turn)
            assert np.array_equal(view.after(playout.Rng(1), some, whole_turn), every[places])
        shares = view.evaluate(3, playout.Rng(1))
        assert np.array_equal(view.evaluate(3, playout.Rng(1), actions=some), shares[places])


@each_scored_game
@pytest.mark.parametrize("form", [richest, playout.compiled(richest), richest_batched])
def test_a_bot_that_is_offered_some_actions_gets_rows_for_those(name, form):
    bot = playout.bot(form)
    for view in choices(name):
        offered = view.legal[1:]
        scores = view.after(playout.Rng(1))["scores"][1:, 0]
        assert bot(view, offered, playout.Rng(1)) == offered[scores.argmax()]


@each_game
def test_a_view_of_some_actions_is_that_in_every_way(name):
    view, kept = choices(name)[0], []
    offered = view.legal[:0:-1]
    playout.bot(lambda seen, legal, rng: kept.append(seen) or legal[0])(
        view, offered, playout.Rng()
    )
    (seen,) = kept
    assert seen.legal == offered
    assert len(seen.evaluate(1)) == len(seen.evaluate(1, bots=["random"])) == len(offered)
    assert {one.action for one in playout.advise(seen, "flat:playouts=1")} == set(offered)
    assert pickle.loads(pickle.dumps(seen)) == seen != view
    with pytest.raises(playout.InputError, match=f"action {view.legal[0]} .* is not legal"):
        seen.after(playout.Rng(), view.legal)


def last(view, legal, rng):
    return legal[-1] if rng.below(4) else rng.choice(legal)


@playout.batched
def last_batched(views, mask, rng):
    is_last = rng.below(4) > 0
    return np.where(is_last, mask.shape[1] - 1 - mask[:, ::-1].argmax(axis=1), rng.choice(mask))


class Last:
    __call__ = staticmethod(last)


@each_game
def test_rollouts_take_any_form_of_bot(name):
    view = choices(name)[-1]
    found = [
        view.evaluate(20, playout.Rng(1), bots=bot, actions=view.legal[:3]).tolist()
        for bot in (last, last_batched, playout.compiled(last), Last, [last] * view.players)
    ]
    assert found == [found[0]] * 5


def test_a_row_and_a_view_turn_into_each_other(spec, game):
    for state in states(spec, most=10):
        for view in map(state.view, range(game.players)):
            row = view.row()
            assert row.dtype == game.view_dtype
            assert game.view_of(row) == game.view_of(np.concatenate([[row], [row]])[1:]) == view
            fields = json.loads(json.dumps(view.to_dict()))
            assert fields.keys() == set(game.view_dtype.names)
            assert all(np.array_equal(view[key], value) for key, value in fields.items())


@each_game
def test_a_changed_row_is_refused_or_safe_to_play_on(name):
    rng, accepted = random.Random(4), 0
    specs = [spec for spec in SPECS if playout.load(spec).name == name]
    views = [state.view(seat) for spec in specs for state in states(spec, 30) for seat in (0, 1)]
    for _ in range(4 * ROUNDS):
        view = rng.choice(views)
        rows, donor = np.array([view.row()]), rng.choice(views).row()
        for field in rng.sample(rows.dtype.names, rng.choice([1, 1, 2, 3])):
            if rng.random() < 0.3:
                rows[field] = donor[field]
                continue
            numbers = rows[field].flat
            place = rng.randrange(len(numbers))
            odd = rng.choice([-1, 0, 0, 1, 2, 3, 7, 16, 255, 2**31 - 1, -(2**31)])
            numbers[place] = np.int64(rng.choice([odd, int(numbers[place]) + 1])).astype(
                numbers.base.dtype
            )
        try:
            changed = view.game.view_of(rows)
        except playout.InputError:
            continue
        assert np.array_equal([changed.row()], rows)
        accepted += changed != view
        if changed != view and accepted % 8 == 0:
            play_on(changed.sample(playout.Rng(accepted)), playout.Rng(accepted))
    assert 0 < accepted < 3 * ROUNDS
