"""Gymnasium's ways to make and render an environment."""

import gymnasium
import numpy as np
import pytest
from gymnasium.envs.registration import EnvSpec

from playout import InputError, rl

ID = "playout/Gops-v0"


@pytest.mark.parametrize("mode", ["sync", "async", "vector_entry_point"])
def test_every_vectorization_mode_plays_the_same_games_also_from_its_spec(mode):
    first = gymnasium.make_vec(ID, 2, mode, cards=4, render_mode="ansi")
    shown = []
    for envs in gymnasium.make_vec(first.spec), rl.vector_env("gops:cards=4", num_envs=2):
        envs.reset(seed=1)
        shown.append([envs.step(np.full(2, turn % 5))[:4] for turn in range(9)])
        envs.close()
    first.close()
    np.testing.assert_equal(*shown)


@pytest.mark.parametrize("setting", [{"max_episode_steps": 3}, {"render_mode": "ansi_list"}])
def test_what_needs_single_environments_says_so(setting):
    with pytest.raises(InputError, match="vectorization_mode='sync'"):
        gymnasium.make_vec(ID, 2, **setting)
    assert gymnasium.make_vec(ID, 2, "sync", **setting).num_envs == 2


def test_a_spec_survives_json_and_collects_frames():
    spec = gymnasium.make(ID, cards=4, render_mode="ansi_list").spec
    env = gymnasium.make(EnvSpec.from_json(spec.to_json()))
    env.reset(seed=1)
    before = str(env.unwrapped.view())
    env.step(0)
    assert env.render() == [before, str(env.unwrapped.view())]


@pytest.mark.parametrize("make", [rl.gym_env, rl.aec_env])
@pytest.mark.parametrize("game", ["gops", "longshot:players=8"])
def test_pictures_have_one_size_and_hold_the_whole_text(make, game):
    env = make(game, render_mode="rgb_array")
    frames = []
    for seed in 1, 2:
        env.reset(seed=seed)
        frames.append(frame := env.render())
        assert (frame.shape, frame.dtype) == ((720, 720, 3), np.uint8)
        assert frame[-4:].min() == frame[:, -4:].min() == 255
    assert not np.array_equal(*frames)


def test_rendering_without_a_mode_warns():
    env = rl.gym_env("gops")
    env.reset(seed=1)
    with pytest.warns(UserWarning, match="render_mode"):
        assert env.render() is None


def test_a_generator_that_was_set_decides_the_games():
    seen = []
    for _ in range(2):
        env = rl.gym_env("gops")
        env.np_random = np.random.default_rng(1)
        seen.append([env.reset()[0] for _ in range(8)])
    np.testing.assert_equal(*seen)
    np.testing.assert_equal(env.reset(seed=env.np_random_seed)[0], seen[0][0])
