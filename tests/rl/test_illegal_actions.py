"""By default an illegal action raises, and yet `action_space.sample()` needs no mask."""

import copy
import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium.spaces import Discrete
from gymnasium.vector import AutoresetMode

import playout
from playout import InputError, rl
from tests.compatibility.test_pickles import private_modules

BOTH_WAYS = r'(?s)not legal.*action_masks.*MaskableEvalCallback.*on_illegal="forfeit"'
GAME = "gops:cards=5"


def with_copies(env):
    data = pickle.dumps(env)
    assert not private_modules(data)
    return env, copy.deepcopy(env), pickle.loads(data)


@pytest.mark.parametrize(
    ("make", "move"),
    [
        (rl.gym_env, lambda card: card),
        (lambda game: rl.vector_env(game, num_envs=2), lambda card: [card, card]),
        (rl.parallel_env, lambda card: {"player_0": card, "player_1": card}),
    ],
)
def test_it_raises_and_the_game_goes_on(make, move):
    env, twin = make(GAME), make(GAME)
    for one in env, twin:
        one.reset(seed=1)
        one.step(move(0))
    with pytest.raises(InputError, match=BOTH_WAYS):
        env.step(move(0))
    np.testing.assert_equal(env.step(move(1)), twin.step(move(1)))


def test_it_raises_in_turn_too():
    env = rl.aec_env(GAME)
    env.reset(seed=1)
    before = env.last()
    with pytest.raises(InputError, match=BOTH_WAYS):
        env.step(5)
    np.testing.assert_equal(env.last(), before)


@pytest.mark.parametrize("name", playout.games())
def test_a_space_that_knows_its_game_draws_legal_actions(name):
    single, many = rl.gym_env(name), rl.vector_env(name, num_envs=3)
    table = rl.aec_env(name)
    for env in single, many, table:
        env.reset(seed=1)
    for one, some, agents in zip(*map(with_copies, (single, many, table)), strict=True):
        for _ in range(12):
            action, actions = one.action_space.sample(), some.action_space.sample()
            assert one.action_masks()[action]
            assert some.action_masks()[range(3), actions].all()
            one.step(action)
            some.step(actions)
            agents.step(agents.action_space(agents.agent_selection).sample())


@pytest.mark.parametrize("mode", ["sync", "async", "vector_entry_point"])
def test_vector_environments_take_draws_and_nothing_else(mode):
    envs = gymnasium.make_vec("playout/Gops-v0", 2, mode, cards=5)
    envs.reset(seed=1)
    envs.action_space.seed(1)
    infos = [envs.step(envs.action_space.sample())[4] for _ in range(24)]
    assert infos[-1]["index"].tolist() == [4, 4]  # five moves and a reset for each
    if mode != "async":  # whose workers end at an error
        envs.step(actions := envs.action_space.sample())
        envs.action_space.sample()
        with pytest.raises(InputError, match="not legal"):
            envs.step(actions)
    envs.close()


def test_draws_from_a_shared_space_play_as_random_does():
    envs = rl.vector_env(GAME, num_envs=1000, autoreset_mode=AutoresetMode.DISABLED)
    envs.reset(seed=1)
    envs.single_action_space.seed(1)
    for _ in range(5):
        rewards = envs.step([envs.single_action_space.sample() for _ in range(1000)])[1]
    assert abs(rewards.mean()) < 0.1
    bids = np.array([envs.view(row).past_bids[0, :5] for row in range(1000)])
    assert np.abs(bids.mean(axis=0) - 3).max() < 0.15


def test_a_draw_is_excused_only_once():
    env, other = rl.gym_env(GAME), rl.gym_env(GAME)
    action = env.action_space.sample()
    env.reset(seed=1)
    env.step(action)
    with pytest.raises(InputError, match="not legal"):
        env.step(action)
    other.reset(seed=1)
    for _ in range(4):
        other.step(other.action_space.sample())
    env.step(env.action_space.sample())
    with pytest.raises(InputError, match="not legal"):
        env.step(action)


def test_a_space_is_pickled_without_playout_and_forfeits_keep_a_plain_one():
    env = rl.gym_env(GAME)
    env.reset(seed=1)
    assert b"playout" not in pickle.dumps(env.action_space)
    assert pickle.loads(pickle.dumps(env.action_space)) == env.action_space == Discrete(5)
    assert type(rl.gym_env(GAME, on_illegal="forfeit").action_space) is Discrete
