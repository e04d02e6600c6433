"""A model plays on what it was trained on, or is refused."""

import functools
import pickle
import warnings

import numpy as np
import pytest
from gymnasium import spaces, wrappers

import playout
from playout import BotError, InputError, rl
from tests.helpers import games_of

pytest.importorskip("sb3_contrib")

import torch
from sb3_contrib import MaskablePPO, RecurrentPPO
from stable_baselines3 import DQN, PPO
from stable_baselines3.common.vec_env import SubprocVecEnv, VecFrameStack, VecNormalize

GAME = "gops:cards=5"


def new_env():
    return rl.sb3_env(GAME, num_envs=8)


def trained(env):
    return MaskablePPO("MlpPolicy", env, n_steps=16, n_epochs=1, seed=1).learn(128)


def games(policy, **options):
    with warnings.catch_warnings(action="error", category=UserWarning):
        return games_of(GAME, [rl.policy_bot(policy, name="bot", **options), "random"], games=50)


def as_trained(model):
    def predict(observations, mask):
        observations = model.get_env().normalize_obs(observations)
        return model.predict(observations, action_masks=mask, deterministic=True)[0]

    return predict


@pytest.fixture
def model(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    model = trained(VecNormalize(new_env(), clip_obs=2))
    model.save("model.zip")
    model.get_env().save("statistics.pkl")
    return model


def test_the_bot_normalizes_as_in_training(model):
    right = games(as_trained(model))
    assert games(model) == right != games(model, normalize=False)
    assert games(MaskablePPO.load("model.zip"), normalize="statistics.pkl") == right
    assert games(model.policy, normalize=model.get_env()) == right
    assert (
        games(MaskablePPO.load("model.zip", VecNormalize.load("statistics.pkl", new_env())))
        == right
    )


def test_the_bot_follows_training_and_its_pickle_does_not(model):
    bot, before = rl.policy_bot(model, name="bot"), games(as_trained(model))
    data = pickle.dumps(bot)
    model.learn(512)
    assert games_of(GAME, [bot, "random"], games=50) == games(as_trained(model)) != before
    assert games_of(GAME, [pickle.loads(data), "random"], games=50) == before


def test_a_tournament_resumes_only_with_the_same_statistics(model):
    def play(model, **options):
        bots = {"ppo": rl.policy_bot(model, **options), "random": "random"}
        return str(playout.tournament(GAME, bots, games=40, seed=1, out="run", workers=0))

    assert play(model) == play(MaskablePPO.load("model.zip"), normalize="statistics.pkl")
    model.get_env().obs_rms.mean += 1
    with pytest.raises(InputError, match="ppo"):
        play(model)


def test_lost_statistics_are_asked_for(model):
    with pytest.raises(InputError, match="not saved with it"):
        rl.policy_bot(MaskablePPO.load("model.zip"))
    with pytest.raises(InputError, match="VecNormalize is new"):
        rl.policy_bot(MaskablePPO.load("model.zip", VecNormalize(new_env())))
    with pytest.raises(InputError, match="not saved with it"):
        rl.policy_bot(MaskablePPO.load("model.zip", new_env()))
    with pytest.raises(InputError, match="a bare policy"):
        rl.policy_bot(model.policy)
    trained(VecNormalize(new_env(), clip_obs=1)).save("clipped.zip")
    with pytest.raises(InputError, match="not saved with it"):
        rl.policy_bot(MaskablePPO.load("clipped.zip"))


def test_normalized_rewards_alone_need_no_statistics(tmp_path):
    model = trained(VecNormalize(new_env(), norm_obs=False))
    model.save(tmp_path / "model.zip")
    loaded = MaskablePPO.load(tmp_path / "model.zip")
    assert games(model) == games(loaded) == games(as_trained(model))


def test_bad_statistics_are_named(model):
    other = VecNormalize(rl.sb3_env("longshot", num_envs=1))
    for normalize, words in [
        (True, "must be a VecNormalize"),
        ("nothing.pkl", "cannot read"),
        ("model.zip", "cannot read"),
        (other, "of shape"),
        (VecNormalize(new_env()), "is new"),
    ]:
        with pytest.raises(InputError, match=words):
            rl.policy_bot(model, normalize=normalize)
    with pytest.raises(InputError, match="normalize is for a model"):
        rl.policy_bot(as_trained(model), normalize="statistics.pkl")


def test_models_with_memory_are_refused(tmp_path):
    with pytest.raises(InputError, match=r"recurrent.*as a class"):
        rl.policy_bot(RecurrentPPO("MlpLstmPolicy", new_env()))
    stacked = PPO("MlpPolicy", VecFrameStack(new_env(), 2))
    with pytest.raises(InputError, match=r"VecFrameStack.*as a class"):
        rl.policy_bot(stacked)
    stacked.save(tmp_path / "model.zip")
    bot = rl.policy_bot(PPO.load(tmp_path / "model.zip"))
    with pytest.raises(BotError, match="VecFrameStack"):
        playout.compare(GAME, bot, "random", games=4, seed=1, workers=0)


def test_other_changes_to_observations_are_refused():
    env = rl.gym_env(GAME)
    with pytest.raises(InputError, match="from -1 to 1"):
        rl.policy_bot(PPO("MlpPolicy", wrappers.NormalizeObservation(env)))
    with pytest.raises(InputError, match="ObservationWrapper"):
        rl.policy_bot(PPO("MlpPolicy", wrappers.TransformObservation(env, np.negative, None)))
    space = spaces.Dict(row=env.observation_space)
    in_dict = wrappers.TransformObservation(env, lambda row: {"row": row}, space)
    with pytest.raises(InputError, match="one row of numbers"):
        rl.policy_bot(PPO("MultiInputPolicy", in_dict))


def test_a_dqn_plays_in_the_way_that_its_refusal_names():
    model = DQN("MlpPolicy", rl.gym_env(GAME), buffer_size=10, seed=1)
    with pytest.raises(InputError, match="q_net"):
        rl.policy_bot(model)
    bot = rl.policy_bot(lambda rows, mask: model.q_net(torch.as_tensor(rows)).detach())
    assert playout.simulate(GAME, bot, games=20, seed=1).mean_length == 5


def test_a_model_makes_a_bot_after_its_processes_have_ended():
    env = SubprocVecEnv([functools.partial(rl.gym_env, GAME)], start_method="fork")
    model = MaskablePPO("MlpPolicy", env, seed=1)
    env.close()
    assert playout.simulate(GAME, rl.policy_bot(model), games=2).games == 2
