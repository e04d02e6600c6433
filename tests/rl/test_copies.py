import copy
import itertools
import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode

import playout
from playout import BotError, InputError, rl
from tests.compatibility.test_pickles import private_modules


def pickled(env):
    return pickle.loads(pickle.dumps(env))


each_way = pytest.mark.parametrize("copied", [copy.deepcopy, pickled])


def play(envs, steps):
    """All that a vector environment shows under random moves, of which a few are illegal."""
    rng, shown = np.random.default_rng(1), []
    for _ in range(steps):
        masks = envs.action_masks()
        actions = (rng.random(masks.shape) + masks).argmax(axis=1)
        actions[rng.random(len(actions)) < 0.03] = -1
        shown.append(seen := envs.step(actions))
        if envs.metadata["autoreset_mode"] is AutoresetMode.DISABLED and seen[2].any():
            shown.append(envs.reset(options={"reset_mask": seen[2]}))
        seen[4].pop("final_obs", None)
    return shown


@pytest.mark.parametrize("mode", AutoresetMode)
@pytest.mark.parametrize("name", playout.games())
def test_a_vector_copy_plays_on_apart(name, mode):
    envs = rl.vector_env(
        name, num_envs=9, players=3, reward="score", autoreset_mode=mode, on_illegal="forfeit"
    )
    envs.reset(seed=1)
    for copied in copy.deepcopy, pickled:
        play(envs, 45)
        twin = copied(envs)
        np.testing.assert_equal(play(twin, 20), play(envs, 20))
        envs = twin  # so that a copy is copied too


@each_way
def test_a_wrapped_copy_keeps_its_game_its_generators_and_its_spec(copied):
    env = gymnasium.make("playout/Gops-v0", reward="score")
    env.reset(seed=1)
    env.action_space.seed(1)
    env.step(12)
    shown = [
        (one.step(11), one.reset(), one.action_space.sample(), one.np_random.random(), one.spec)
        for one in (copied(env), env)
    ]
    np.testing.assert_equal(*shown)


def test_a_copy_knows_its_place_after_thousands_of_games():
    env = rl.gym_env("gops:cards=5")
    env.reset(seed=1)
    for _ in range(4100):
        env.reset()
    np.testing.assert_equal(pickled(env).reset(), env.reset())


class Counting:
    """Its move depends on what it remembers of the game."""

    def __init__(self):
        self.seen = []

    def __call__(self, view, legal, rng):
        self.seen.append(view.prize)
        return legal[(sum(self.seen) + rng.below(2)) % len(legal)]


@each_way
def test_opponents_keep_their_memory(copied):
    opponents = [Counting, "random"]
    envs = rl.vector_env("gops:players=3,cards=6", opponents, 5, on_illegal="forfeit")
    opponents.clear()
    envs.reset(seed=1)
    play(envs, 17)
    twin = copied(envs)
    np.testing.assert_equal(play(twin, 20), play(envs, 20))


def test_an_opponent_that_does_not_repeat_itself_keeps_its_past_moves():
    calls = itertools.count()
    env = rl.gym_env("gops", lambda view, legal, rng: legal[next(calls) % len(legal)])
    env.reset(seed=1)
    for action in range(5):
        env.step(action)
    assert copy.deepcopy(env).view() == env.view()
    assert next(calls) <= 6


def test_a_copy_needs_a_reset_when_the_original_does():
    env = rl.gym_env(
        "gops",
        lambda view, legal, rng: 99 if view.round else legal[0],
        seat=1,
        on_illegal="forfeit",
    )
    with pytest.raises(ResetNeeded):
        copy.deepcopy(env).step(0)
    env.reset(seed=1)
    with pytest.raises(BotError):
        env.step(0)
    twin = copy.deepcopy(env)
    with pytest.raises(ResetNeeded):
        twin.step(1)
    np.testing.assert_equal(twin.reset(), env.reset())
    env.step(-1)
    with pytest.raises(ResetNeeded, match="over"):
        copy.deepcopy(env).step(0)


def test_games_that_would_come_back_changed_are_refused():
    env = rl.gym_env("gops", "random", seat=0)
    env.reset(seed=1)
    env.step(0)
    env.step(1)
    other_opponent = pickle.dumps(env, 0).replace(b"Vrandom\n", b"Vmatch\n", 1)
    with pytest.raises(InputError, match="cannot be restored"):
        pickle.loads(other_opponent)


def test_a_pickle_names_no_private_module_and_does_not_grow():
    envs = rl.vector_env("gops", num_envs=8, on_illegal="forfeit")
    envs.reset(seed=1)
    play(envs, 30)
    early = pickle.dumps(envs)
    assert not private_modules(early)
    play(envs, 300)
    assert len(pickle.dumps(envs)) < 1.5 * len(early)


@each_way
@pytest.mark.parametrize("make", [rl.aec_env, rl.parallel_env])
def test_a_pettingzoo_copy_plays_on_apart(make, copied):
    def states(env):
        for _ in range(8):
            moves = {agent: env.observe(agent)["action_mask"].argmax() for agent in env.agents}
            env.step(moves if make is rl.parallel_env else moves[env.agent_selection])
            yield env.state()

    env = make("longshot")
    env.reset(seed=1)
    list(states(env))
    np.testing.assert_equal(list(states(copied(env))), list(states(env)))
