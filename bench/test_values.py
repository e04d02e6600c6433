"""Value functions in `lookahead` and `mcts`, beside the same ideas written in Python."""

import itertools
import math
import time

import numpy as np
import pytest

import playout
from bench.peers import simulation

WEIGHTS = np.array([1.0, 0.1])


def copenhagen(view, w=WEIGHTS):
    cards = 0
    for colour in range(5):
        cards += view.hand[colour] ** 2
    return w[0] * (view.scores[0] - view.scores[1]) + w[1] * cards


def copenhagen_rows(views, w=WEIGHTS):
    scores = views["scores"]
    return w[0] * (scores[:, 0] - scores[:, 1]) + w[1] * (views["hand"] ** 2).sum(axis=1)


def longshot(view, w=WEIGHTS):
    hopes = 0
    for horse in range(8):
        hopes += view.bets[0, horse] * view.positions[horse]
    return w[0] * (view.scores[0] - view.scores[1]) + w[1] * hopes


def longshot_rows(views, w=WEIGHTS):
    scores, hopes = views["scores"], (views["bets"][:, 0] * views["positions"]).sum(axis=1)
    return w[0] * (scores[:, 0] - scores[:, 1]) + w[1] * hopes


VALUES = {"copenhagen": (copenhagen, copenhagen_rows), "longshot": (longshot, longshot_rows)}
each_game = pytest.mark.parametrize("name", VALUES)


def against_greedy(name, bot, games, threads=1):
    return simulation(name, [bot, "greedy"], games, threads)


def compiled(name, bot="lookahead", **options):
    return playout.bot(bot, value=playout.compiled(VALUES[name][0]), **options)


@each_game
@pytest.mark.parametrize("form", ["compiled", "batched", "plain"])
def test_lookahead(ratio, name, form):
    of_view, of_rows = VALUES[name]

    def argmax(view, legal, rng):
        return legal[of_rows(view.after(rng, whole_turn=False)).argmax()]

    value, games, target = {
        "compiled": (playout.compiled(of_view), 5000, 4),
        "batched": (playout.batched(of_rows), 2000, None),
        "plain": (of_view, 100, None),
    }[form]
    ours = against_greedy(name, playout.bot("lookahead", value=value), games)
    peer = against_greedy(name, argmax, 1000)
    ratio(f"{name} lookahead, {form}, to argmax of after", ours, peer, target)


@each_game
def test_lookahead_on_two_threads(ratio, name):
    two, one = (against_greedy(name, compiled(name), 20_000, threads) for threads in (2, 1))
    ratio(f"{name} lookahead, compiled, two threads to one", two, one, target=1.8)


def python_search(view, ranked, rng, value, iterations, depth):
    """The root of `mcts` in Python, with no tree below it, which only flatters its speed.

    As there, the candidates share each world, `greedy` plays on, and the worse half is dropped.
    """
    greedy = playout.bot("greedy")
    totals = {one.action: 0.0 for one in ranked[: max(2, int(math.sqrt(iterations) / 2))]}
    stages, done = max(1, (len(totals) - 1).bit_length()), 0
    for stage in range(1, stages + 1):
        while done < iterations * stage / stages:
            world = view.sample(rng)
            for action in totals:
                state = world.copy()
                totals[action] += leaf_value(state, view.seat, action, greedy, rng, value, depth)
            done += len(totals)
        kept = sorted(totals, key=totals.get, reverse=True)[: (len(totals) + 1) // 2]
        totals = {action: totals[action] for action in kept}
    return done


def leaf_value(state, seat, action, policy, rng, value, depth):
    turn = seat, state.length
    state.apply(seat, action)
    while to_act := state.to_act:
        now = to_act[0], state.length
        depth -= now != turn
        if depth == 0:
            return value(state.view(seat))
        turn, seen = now, state.view(to_act[0])
        state.apply(to_act[0], policy(seen, seen.legal, rng))
    return state.scores[seat] - state.scores[1 - seat]


@each_game
def test_mcts(ratio, name):
    states = playout.replay(name, "greedy", seed=1).states()[:-1:3]
    views = [state.view(state.to_act[0]) for state in states]
    views = [view for view in views if len(view.legal) > 1]
    iterations, bot = 500, compiled(name, "mcts", depth=2, iterations=500)

    rankings = [playout.advise(view, "greedy", seed=0) for view in views]

    def native():
        for seed, view in itertools.product(range(30), views):
            bot(view, view.legal, playout.Rng(seed))
        return 30 * len(views) * iterations

    def python():
        rng = playout.Rng(1)
        return sum(
            python_search(view, ranked, rng, VALUES[name][0], iterations, 2)
            for view, ranked in zip(views, rankings, strict=True)
        )

    ratio(f"{name} mcts, compiled value, to it in Python", native, python, 30, "iterations")


@each_game
def test_a_new_weight_vector(note, name):
    def seconds(function, weights):
        began = time.perf_counter()
        bot = playout.bot("lookahead", value=function, value_w=weights)
        playout.simulate(name, [bot, "greedy"], games=1, seed=1, threads=1)
        return time.perf_counter() - began

    seconds(playout.compiled(lambda view, w: w[0]), [0.0])  # numba's own start is no compilation
    function = playout.compiled(lambda view, w: w[0] * view.scores[0] - w[1] * view.scores[1])
    compilation = seconds(function, [1.0, 1.0])
    again = float(np.median([seconds(function, [1.0, step / 10]) for step in range(21)]))
    note(
        f"{name}: a new weight vector takes {again * 1e3:.2f} ms, which is 1/"
        f"{compilation / again:,.0f} of a compilation; target 1/100"
    )
