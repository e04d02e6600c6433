import functools

import numpy as np
from open_spiel.python.algorithms import cfr, ismcts, mcts

from playout import openspiel


@functools.cache
def solved(game, reward, iterations):
    solver = cfr.CFRPlusSolver(openspiel.game(game, reward))
    for _ in range(iterations):
        solver.evaluate_and_update_policy()
    return solver.average_policy()


def searcher(spiel_game, seat, seed, simulations=30):
    draws = np.random.RandomState(seed)
    rollouts = mcts.RandomRolloutEvaluator(1, draws)
    return ismcts.ISMCTSBot(spiel_game, rollouts, 2, simulations, random_state=draws)


def states_along(spiel_game, rng):
    """Of one random game."""
    state = spiel_game.new_initial_state()
    yield state
    while not state.is_terminal():
        state = state.child(rng.choice(state.legal_actions()))
        yield state


def view_in(state, seat):
    return state._walk.game._state(state._walk.position()).view(seat)
