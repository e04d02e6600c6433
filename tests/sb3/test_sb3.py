import re

import numpy as np
import pytest

import playout
from playout import BotError, InputError, rl
from tests.helpers import ROOT, games_of, run_python

pytest.importorskip("sb3_contrib")

import torch
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.evaluation import evaluate_policy
from sb3_contrib.common.maskable.utils import get_action_masks
from stable_baselines3 import DQN, PPO
from stable_baselines3.common.monitor import Monitor
from stable_baselines3.common.vec_env import DummyVecEnv, VecMonitor

torch.set_num_threads(1)


def briefly_trained(game, env=None):
    env = env or rl.sb3_env(game, num_envs=8)
    return MaskablePPO("MlpPolicy", env, n_steps=64, n_epochs=1, seed=1).learn(512)


@pytest.fixture(scope="module")
def model():
    return briefly_trained("gops")


def test_it_steps_as_stable_baselines_own_vec_env():
    ours = rl.sb3_env("gops:cards=5", num_envs=6, on_illegal="forfeit")
    theirs = DummyVecEnv([lambda: Monitor(rl.gym_env("gops:cards=5", on_illegal="forfeit"))] * 6)
    assert ours.seed(3) == theirs.seed(3)
    assert np.array_equal(ours.reset(), theirs.reset())
    rng = np.random.default_rng(1)
    for _ in range(40):
        masks = get_action_masks(ours)
        assert np.array_equal(masks, get_action_masks(theirs))
        actions = (rng.random(masks.shape) + 0.7 * masks).argmax(axis=1)  # a few are illegal
        (*arrays, infos), (*expected, expected_infos) = ours.step(actions), theirs.step(actions)
        np.testing.assert_equal(arrays, expected)
        for row in np.flatnonzero(arrays[2]):
            for info in infos[row], expected_infos[row]:
                del info["episode"]["t"]
            del expected_infos[row]["action_mask"]
            np.testing.assert_equal(infos[row], expected_infos[row])
        np.testing.assert_equal(ours.reset_infos, theirs.reset_infos)


@pytest.mark.parametrize("name", playout.games())
def test_maskable_ppo_trains_on_every_game_and_comes_back_as_a_bot(name):
    model = briefly_trained(name)
    assert model.ep_info_buffer
    assert playout.compare(name, rl.policy_bot(model), "random", games=20, seed=1).games == 20


def test_wrappers_the_single_environment_and_evaluation_work():
    env = VecMonitor(rl.sb3_env("gops", num_envs=4))
    _, lengths = evaluate_policy(briefly_trained("gops", env), env, 8, return_episode_rewards=True)
    assert lengths == [13] * 8
    assert briefly_trained("gops", rl.gym_env("gops")).ep_info_buffer


def test_the_bot_plays_what_the_model_predicts_also_after_saving(model, tmp_path):
    def predict(observations, mask):
        return model.predict(observations, action_masks=mask, deterministic=True)[0]

    model.save(tmp_path / "model.zip")
    bots = rl.policy_bot(MaskablePPO.load(tmp_path / "model.zip")), rl.policy_bot(predict)
    ours, theirs = (games_of("gops", [bot, "random"], games=50) for bot in bots)
    assert ours == theirs


def test_a_model_without_masks_still_plays_legally():
    bot = rl.policy_bot(PPO("MlpPolicy", rl.sb3_env("gops", num_envs=1), seed=1))
    assert playout.simulate("gops", bot, games=20, seed=1).mean_length == 13


def test_a_model_that_does_not_fit_is_refused(model):
    with pytest.raises(BotError, match="13 actions, but gops:cards=5 has"):
        playout.simulate("gops:cards=5", rl.policy_bot(model), games=1)
    with pytest.raises(InputError, match="actor-critic"):
        rl.policy_bot(DQN("MlpPolicy", rl.gym_env("gops"), buffer_size=10))


def test_a_short_run_of_the_guides_script_beats_random():
    script = ROOT / "docs/examples/train_gops.py"
    finished = run_python(script, "--steps", 150_000, "--games", 4000)
    assert finished.returncode == 0, finished.stderr
    assert float(re.search(r"\(([\d.]+)% to", finished.stdout)[1]) >= 75


def test_a_model_enters_a_tournament_which_resumes_only_with_the_same_weights(tmp_path):
    def play(model):
        bots = {"ppo": rl.policy_bot(model), "random": "random"}
        return playout.tournament("gops", bots, games=200, seed=1, out=tmp_path / "run")

    model = briefly_trained("gops")
    model.save(tmp_path / "model.zip")
    first = play(model)
    assert not first.forfeits
    assert str(play(model)) == str(play(MaskablePPO.load(tmp_path / "model.zip"))) == str(first)
    with pytest.raises(InputError, match="ppo"):
        play(model.learn(512))
