import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, parallel_api_test, parallel_seed_test, seed_test

import playout
from playout import rl
from tests.conformance.cases import NAMES

pytestmark = [
    pytest.mark.parametrize("name", NAMES),
    pytest.mark.filterwarnings("error::UserWarning"),
    pytest.mark.filterwarnings("ignore:Action mask numpy array is all zeros"),  # after the end
]


def test_pettingzoo_accepts_both_environments(name):
    api_test(rl.aec_env(name))
    seed_test(lambda: rl.aec_env(name))
    parallel_api_test(rl.parallel_env(name))
    parallel_seed_test(lambda: rl.parallel_env(name))


def test_gymnasium_accepts_the_registered_environment(name):
    is_registered = name in playout.games()
    made = gymnasium.make(f"playout/{name.capitalize()}-v0") if is_registered else rl.gym_env(name)
    check_env(made.unwrapped, skip_render_check=not is_registered)


def test_the_vector_environment_plays_the_games_of_replay(name):
    def last(view, legal, rng):
        return legal[-1]

    game = playout.load(name)
    envs = rl.vector_env(game, "random", 4, reward="score")
    observations, info = envs.reset(seed=20)
    seen = [[] for _ in range(4)]
    returns = np.zeros(4)
    finished = np.zeros(4, int)
    while finished.min() < 2:
        masks = info["action_mask"]
        for row in range(4):
            seen[row].append((observations[row].tolist(), np.flatnonzero(masks[row]).tolist()))
        actions = masks.shape[1] - 1 - masks[:, ::-1].argmax(axis=1)
        was_over = ~masks.any(axis=1)
        observations, rewards, over, _, info = envs.step(actions)
        returns += rewards
        for row in np.flatnonzero(was_over):
            seen[row], returns[row] = [], 0
        for row in np.flatnonzero(over):
            seat = info["seat"][row]
            bots = [last if other == seat else "random" for other in range(game.players)]
            record = playout.replay(game, bots, seed=20 + row, index=info["index"][row])
            *states, end = record.states()
            views = [
                state.view(seat)
                for state, (mover, _) in zip(states, record.moves, strict=True)
                if mover == seat
            ]
            assert seen[row] == [(view.tensor().tolist(), view.legal) for view in views]
            assert np.array_equal(observations[row], end.view(seat).tensor())
            assert returns[row] == info["score"][row] == record.scores[seat]
            finished[row] += 1
