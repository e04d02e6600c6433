"""Value functions, in every game and form."""

import copy
import functools
import itertools

import numba
import numpy as np
import pytest
from numba import types

import playout
from playout._base import _core
from playout._execution.play import table
from tests.conformance.cases import NAMES, SPECS, states
from tests.conformance.test_secrets import redeal_of, twins
from tests.helpers import games_of

each_game = pytest.mark.parametrize("name", NAMES)
BOTS = ["lookahead", "lookahead:worlds=2,width=5", "mcts:iterations=40,depth=3,leaves=8"]


def numbers_of(row):
    return np.concatenate([np.ravel(row[name]) for name in row.dtype.names]).astype(np.int64)


@numba.njit
def dot(numbers, weights, first):
    """A loop, which numba compiles far sooner than an expression of arrays."""
    total = 0
    for place in range(len(numbers)):
        total += numbers[place] * weights[first + place]
    return total


@functools.cache
def jumbles(name):
    """A value that changes with every number of the view, in each form."""
    dtype = playout.load(name).view_dtype
    weights = np.random.default_rng(1).integers(1, 99, len(numbers_of(np.zeros((), dtype))))

    def plain(view):
        return int(numbers_of(view.row()) @ weights) % 17

    def batched(views):
        columns = [views[field].reshape(len(views), -1) for field in dtype.names]
        return np.concatenate(columns, axis=1) @ weights % 17

    terms, done = [], 0
    for field in dtype.names:
        size = int(np.prod(dtype[field].shape))
        is_array = bool(dtype[field].shape)
        terms.append(
            f"dot(view.{field}.ravel(), weights, {done})"
            if is_array
            else f"view.{field} * weights[{done}]"
        )
        done += size
    scope = {"weights": weights, "dot": dot}
    compiled = eval(f"lambda view: ({' + '.join(terms)}) % 17", scope)
    return plain, playout.batched(batched), playout.compiled(compiled)


def seated(game, bot):
    return [bot] + ["random"] * (game.players - 1)


def some_specs(name):
    specs = [spec for spec in SPECS if playout.load(spec).name == name]
    return specs[0], specs[-1]


@each_game
@pytest.mark.parametrize("bot", BOTS)
def test_the_same_numbers_play_the_same_games_in_every_form(name, bot, monkeypatch):
    value_counts = False
    for game in map(playout.load, some_specs(name)):
        plain, batched, compiled = (
            seated(game, playout.bot(bot, value=value)) for value in jumbles(name)
        )
        expected = games_of(game, compiled, 4, threads=1)
        value_counts |= expected != games_of(game, seated(game, bot.split(",depth")[0]), 4)
        assert games_of(game, compiled, 4, threads=3) == expected
        assert games_of(game, batched, 4, threads=2) == expected
        assert list(playout.replay(game, plain, seed=1, index=3).scores) == expected[0][3]
        with monkeypatch.context() as patch:
            patch.setattr(table, "MAX_BATCH_ROWS", 3)
            assert games_of(game, batched, 4) == expected
    assert value_counts


@each_game
def test_each_field_is_right_when_it_is_the_only_one_written(name):
    # Through the private seam, since compiling a function for each field would take a minute.
    dtype = playout.load(name).view_dtype

    @numba.cfunc(types.float64(types.CPointer(types.uint8), types.CPointer(types.int64)))
    def checksum(view, span):
        total = 0.0
        for place in range(span[0], span[1]):
            total += view[place] * (place - span[0] + 1)
            view[place] = 7  # a function may spoil its view
        return total

    for spec, field in itertools.product(some_specs(name), dtype.names):
        game, offset = playout.load(spec), dtype.fields[field][1]
        span = np.array([offset, offset + dtype[field].itemsize])
        value = _core.compiled_value(game._engine, checksum.address, span.ctypes.data, [field])
        bot = _core.built_in_bot(game._engine, "lookahead", {"width": 30}, value, None, None)

        def in_python(view, field=field):
            data = np.frombuffer(view.row()[field].tobytes(), np.uint8)
            return int(data @ np.arange(1, len(data) + 1))

        peer = playout.bot("lookahead", value=in_python, width=30)._player(game)
        for state in states(spec, most=4):
            for view in map(state.view, state.to_act[:1]):
                assert view._advice(bot, playout.Rng(1)) == peer.advice(view, playout.Rng(1)), field


def merit(state, seat, value):
    if not state.is_over:
        return 0, value(state.view(seat))
    ranks, scores = state.ranks, state.scores
    rivals = [(seat + step) % len(ranks) for step in range(1, len(ranks))]
    gap = abs(scores[seat] - scores[min(rivals, key=ranks.__getitem__)])
    return ((ranks.count(1) == 1), gap) if ranks[seat] == 1 else (-1, -gap)


def merits_in_one_world(view, rng, value):
    """For each legal action, a merit for each joint move of the rivals who move at once."""
    before = copy.copy(rng)
    world = view.sample(rng)
    rivals = [seat for seat in world.to_act if seat != view.seat]
    if not rivals:  # the rest of the turn is the game's business, so take it from `after`
        ends = map(view.game.view_of, view.after(before, whole_turn=True))
        return [[merit(end.sample(playout.Rng(0)), view.seat, value)] for end in ends]
    found = [[] for _ in view.legal]
    for replies in itertools.product(*map(world.legal, rivals)):
        for action, merits in zip(view.legal, found, strict=True):
            state = world.copy()
            for seat, move in (*zip(rivals, replies, strict=True), (view.seat, action)):
                state.apply(seat, move)
            merits.append(merit(state, view.seat, value))
    return found


def python_lookahead(view, legal, rng, value, worlds):
    if len(legal) == 1:
        return legal[0]
    sampled = [merits_in_one_world(view, rng, value) for _ in range(worlds)]
    totals = [tuple(np.concatenate(each).sum(axis=0)) for each in zip(*sampled, strict=True)]
    return rng.choice(
        [one for one, total in zip(legal, totals, strict=True) if total == max(totals)]
    )


@each_game
@pytest.mark.parametrize("worlds", [1, 2])
def test_lookahead_agrees_with_a_plain_python_one(name, worlds):
    plain, _, compiled = jumbles(name)
    native = playout.bot("lookahead", value=compiled, worlds=worlds)
    compared = 0
    for spec in some_specs(name):
        for state in [*states(spec, most=6), *list(states(spec))[-6:]]:
            for view in map(state.view, state.to_act[:1]):
                ours, theirs = playout.Rng(compared), playout.Rng(compared)
                if len(view.legal) < 300:
                    expected = python_lookahead(view, view.legal, theirs, plain, worlds)
                    assert native(view, view.legal, ours) == expected
                    assert ours.random() == theirs.random()
                    compared += 1
    assert compared >= 20


def views_shown(bot, view):
    shown = []

    def remember(seen):
        shown.append(seen)
        return len(shown) % 5

    playout.bot(bot, value=remember)(view, view.legal, playout.Rng(1))
    return shown


@pytest.mark.parametrize("bot", BOTS)
@pytest.mark.parametrize("name", list(filter(redeal_of, NAMES)))
def test_a_value_function_is_shown_the_same_when_the_secrets_are_dealt_anew(name, bot):
    shown = 0
    for state, twin, seat in twins(name):
        if seat in state.to_act and state != twin:
            views = views_shown(bot, state.view(seat))
            assert views == views_shown(bot, twin.copy(playout.Rng(2)).view(seat))
            shown += len(views)
    assert shown > 30


@pytest.mark.parametrize("bot", BOTS)
@each_game
def test_a_value_function_sees_only_views_of_unfinished_games(name, bot):
    game, seats = playout.load(name), set()
    for state in [*list(states(name))[-8:], *states(name, most=2)]:
        for seat in state.to_act:
            for seen in views_shown(bot, state.view(seat))[:20]:
                assert game.view_of(seen.row()) == seen
                assert not seen.sample(playout.Rng(1)).is_over
                seats.add(seen.seat == seat)
    assert seats == ({True, False} if bot.startswith("mcts") else {True})


def test_a_whole_turn_ends_where_another_begins(spec):
    game = playout.load(spec)
    for state in states(spec, most=4):
        for seat in state.to_act:
            rows = state.view(seat).after(playout.Rng(1), whole_turn=True)
            for row in rows[:: 1 + len(rows) // 8]:
                end = game.view_of(row).sample(playout.Rng(1))
                assert seat not in end.to_act or end.length > state.length
