"""`mcts` on a game in Python against OpenSpiel's native MCTSBot, at equal time for a move."""

import time

import pyspiel
import pytest

import playout

SEED = 2
GAME = playout.load("playout.examples.connect_four:ConnectFour")
THEIR_GAME = pyspiel.load_game("connect_four")  # its actions are the columns too


def their_bot(simulations, seed):
    """With the settings of OpenSpiel's own example, which solve won and lost positions."""
    rollouts = pyspiel.RandomRolloutEvaluator(1, seed)
    return pyspiel.MCTSBot(THEIR_GAME, rollouts, 2, simulations, 1000, True, seed, False)


def timed(seconds, move, *arguments):
    began = time.thread_time()
    action = move(*arguments)
    seconds.append(time.thread_time() - began)
    return action


def match(iterations, simulations, pairs, seed):
    """Our share of each game, and the mean seconds of our moves and of theirs."""
    ours, shares, times = playout.bot("mcts", iterations=iterations), [], ([], [])
    for index in range(2 * pairs):
        rng, theirs = (
            playout.Rng(seed * 10**6 + index),
            their_bot(simulations, seed * 10**6 + index),
        )
        state, their_state, seat = GAME.start(seed=0), THEIR_GAME.new_initial_state(), index % 2
        while not state.is_over:
            [mover] = state.to_act
            if mover == seat:
                view = state.view(seat)
                action = timed(times[0], ours, view, view.legal, rng)
            else:
                action = timed(times[1], theirs.step, their_state)
            state.apply(mover, action)
            their_state.apply_action(action)
        shares.append((1 + their_state.returns()[seat]) / 2)
    return shares, *(sum(one) / len(one) for one in times)


def equal_iterations(simulations):
    iterations = simulations
    for _ in range(3):
        _, our_time, their_time = match(iterations, simulations, pairs=3, seed=1)
        iterations = int(iterations * their_time / our_time)
    return int(0.95 * iterations)  # so as to stay below their time


@pytest.mark.parametrize(("simulations", "pairs"), [(100, 200), (1000, 100), (10_000, 25)])
def test_at_equal_time(note, simulations, pairs):
    iterations = equal_iterations(simulations)
    shares, our_time, their_time = match(iterations, simulations, pairs, SEED)
    mean = sum(shares) / len(shares)
    error = (sum((one - mean) ** 2 for one in shares) / (len(shares) - 1) / len(shares)) ** 0.5
    note(
        f"mcts:iterations={iterations} ({our_time * 1e3:.2f} ms) against {simulations:,} "
        f"simulations ({their_time * 1e3:.2f} ms): {mean:.1%} ± {1.96 * error:.1%} "
        f"of {len(shares)} games"
    )
