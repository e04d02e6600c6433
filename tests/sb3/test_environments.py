"""Stable-Baselines3's ways to make, wrap, copy, render and evaluate an environment."""

import copy
import pickle
import warnings

import numpy as np
import pytest

import playout
from playout import InputError, rl
from tests.compatibility.test_pickles import private_modules

pytest.importorskip("sb3_contrib")

from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.callbacks import MaskableEvalCallback
from sb3_contrib.common.maskable.evaluation import evaluate_policy
from sb3_contrib.common.maskable.utils import get_action_masks
from stable_baselines3.common import evaluation
from stable_baselines3.common.env_checker import check_env
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import DummyVecEnv, SubprocVecEnv, VecNormalize


def started(**settings):
    env = rl.sb3_env("gops", num_envs=2, **settings)
    env.seed(1)
    env.reset()
    return env


def play(env, steps):
    shown = []
    for _ in range(steps):
        *arrays, infos = env.step(get_action_masks(env).argmax(axis=1))
        shown.append((arrays, [info.get("episode", {}).get("r") for info in infos]))
    return shown


@pytest.mark.parametrize("kind", [DummyVecEnv, SubprocVecEnv])
def test_make_vec_env_plays_and_draws_as_sb3_env(kind):
    theirs = make_vec_env("playout.rl:playout/Gops-v0", 2, seed=1, vec_env_cls=kind)
    ours = started(render_mode="rgb_array")
    theirs.reset()
    np.testing.assert_equal(play(ours, 15), play(theirs, 15))
    assert np.array_equal(ours.render(), theirs.render())
    assert ours.render().shape == (1440, 720, 3)
    theirs.close()


def test_text_is_returned_or_printed(capsys):
    env = started(render_mode="ansi")
    assert env.render() == (str(env.view(0)), str(env.view(1)))
    with pytest.raises(InputError, match="rgb_array"):
        env.get_images()
    started(render_mode="human")
    assert capsys.readouterr().out == "\n".join(env.render()) + "\n"


def test_a_copy_keeps_its_games_and_their_returns():
    env = started(reward="score")
    play(env, 20)
    data = pickle.dumps(env)
    assert not private_modules(data)
    twins = pickle.loads(data), copy.deepcopy(env)
    np.testing.assert_equal([play(twin, 20) for twin in twins], [play(env, 20)] * 2)


def test_a_policy_bot_is_pickled_by_public_names():
    model = MaskablePPO("MlpPolicy", VecNormalize(started()), seed=1)
    assert not private_modules(pickle.dumps(rl.policy_bot(model)))


def test_the_class_is_found_where_release_2_pickled_it():
    assert pickle.loads(b"cplayout.rl._sb3\nSB3Env\n.") is type(started())


def test_evaluation_reports_true_returns_under_vec_normalize():
    model = MaskablePPO("MlpPolicy", started(), seed=1)
    plain, wrapped = started(reward="score"), started(reward="score")
    wrapped = VecNormalize(wrapped, norm_obs=False)
    assert evaluate_policy(model, wrapped, 4) == evaluate_policy(model, plain, 4)


def test_evaluation_is_refused_only_if_it_ignores_masks():
    env = started()
    model = MaskablePPO("MlpPolicy", env, n_steps=32, n_epochs=1, seed=1)
    callback = MaskableEvalCallback(started(), eval_freq=32, n_eval_episodes=2, verbose=0)
    with warnings.catch_warnings(action="error", category=UserWarning):
        model.learn(64, callback)
    assert -1 <= callback.last_mean_reward <= 1
    for blind in env, make_vec_env("playout.rl:playout/Gops-v0", 2, seed=1):
        with pytest.raises(InputError, match="MaskableEvalCallback"):
            evaluation.evaluate_policy(model, blind, 4)
    assert evaluation.evaluate_policy(model, started(on_illegal="forfeit"), 4)[0] == -1


@pytest.mark.parametrize("name", playout.games())
def test_the_checker_and_loops_on_sample_need_no_masks(name):
    check_env(rl.gym_env(name))
    theirs = make_vec_env(rl.gym_env, 3, env_kwargs={"game": name})
    for env in rl.sb3_env(name, num_envs=3), theirs, copy.deepcopy(theirs):
        env.seed(1)
        env.reset()
        for _ in range(40):
            infos = env.step(np.array([env.action_space.sample() for _ in range(3)]))[3]
            assert not any(info.get("forfeited") for info in infos)


def test_attributes_belong_to_the_environment_that_was_asked_for():
    env = started()
    env.step(np.array([0, 1]))
    assert np.array_equal(env.get_attr("action_masks", 1)[0](), env.action_masks()[1])
    assert env.env_method("get_wrapper_attr", "game") == [env.game] * 2
    env.set_attr("note", 1)
    assert env.get_attr("note") == [1, 1]
    with pytest.raises(InputError, match="no indices"):
        env.set_attr("note", 2, indices=0)
    with pytest.raises(InputError, match="set_env"):
        env.set_attr("opponents", "match")
