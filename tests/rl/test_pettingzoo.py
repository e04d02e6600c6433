import copy

import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from pettingzoo.test import render_test

import playout
from playout import InputError, rl


def expected_returns(record, reward):
    if reward == "score":
        return list(record.scores)
    winners = np.array(record.ranks) == 1
    return pytest.approx((3 * winners / winners.sum() - 1) / 2)


@pytest.mark.parametrize("reward", ["win", "score"])
@pytest.mark.parametrize("name", playout.games())
class TestARecordedGame:
    def test_in_turn(self, name, reward):
        record = playout.replay(f"{name}:players=3", "random", seed=7, index=1)
        env = rl.aec_env(record.game, reward=reward)
        env.reset(seed=7)
        env.reset()
        script = zip(record.states(), record.moves, strict=False)
        returns = dict.fromkeys(env.agents, 0)
        for agent in env.agent_iter():
            seen, paid, over, _, _ = env.last()
            returns[agent] += paid
            action = None
            if not over:
                state, (seat, action) = next(script)
                assert agent == f"player_{seat}"
                assert np.array_equal(seen["observation"], state.view(seat).tensor())
                assert np.flatnonzero(seen["action_mask"]).tolist() == state.legal(seat)
            env.step(action)
        assert list(returns.values()) == expected_returns(record, reward)

    def test_in_parallel(self, name, reward):
        record = playout.replay(f"{name}:players=3", "random", seed=7)
        env = rl.parallel_env(record.game, reward=reward)
        seen, _ = env.reset(seed=7)
        moves = list(reversed(record.moves))
        returns = np.zeros(3)
        while env.agents:
            actions = dict.fromkeys(env.agents)
            for _ in range(sum(one["action_mask"].any() for one in seen.values())):
                seat, actions[f"player_{seat}"] = moves.pop()
            seen, rewards, *_ = env.step(actions)
            returns += list(rewards.values())
        assert not moves
        assert returns.tolist() == expected_returns(record, reward)
        assert env.state() in env.state_space


def test_a_pending_bid_is_hidden_and_a_copy_plays_on_alone():
    env = rl.aec_env("gops")
    env.reset(seed=1)
    twin = copy.deepcopy(env)
    env.step(0)
    twin.step(12)
    assert env.view("player_0") != twin.view("player_0")
    assert np.array_equal(env.last()[0]["observation"], twin.last()[0]["observation"])


def test_an_illegal_action_forfeits_and_every_agent_hears_of_it():
    env = rl.aec_env("gops:players=3", on_illegal="forfeit")
    env.reset(seed=1)
    env.step(0)
    env.step(13)
    heard = []
    for _ in env.agent_iter():
        seen, reward, over, _, info = env.last()
        heard.append((reward, over, info["forfeited"], seen["action_mask"].any()))
        env.step(None)
    blameless = (0.25, True, False, False)
    assert heard == [blameless, (-0.5, True, True, False), blameless]
    with pytest.raises(ResetNeeded):
        env.step(0)


def test_all_who_act_illegally_at_once_lose():
    env = rl.parallel_env("gops", on_illegal="forfeit")
    env.reset(seed=1)
    assert env.step({"player_0": -1, "player_1": 13})[1] == {"player_0": -1, "player_1": -1}
    assert env.agents == []


@pytest.mark.parametrize(
    ("actions", "words"),
    [
        ({"player_0": 0, "player_1": 13}, "not legal for seat 1"),
        ({"player_0": 0, "player_1": 1.0}, "must be an int"),
        ({"player_0": 0}, "none for player_1"),
        ({"player_0": 0, "player_1": 0, "player_2": 0}, "unknown agent"),
        ([0, 0], "a dict"),
    ],
)
def test_refused_actions_move_nobody(actions, words):
    env = rl.parallel_env("gops")
    with pytest.raises(ResetNeeded):
        env.step(actions)
    env.reset(seed=1)
    before = env.state()
    with pytest.raises(InputError, match=words):
        env.step(actions)
    assert np.array_equal(env.state(), before)


def test_rendering_shows_the_whole_table(capsys):
    env = rl.aec_env("gops", render_mode="ansi")
    env.reset(seed=1)
    assert env.render() == str(playout.load("gops").start(seed=1))
    rl.parallel_env("gops", render_mode="human").reset(seed=1)
    assert capsys.readouterr().out == env.render() + "\n"
    render_test(lambda render_mode: rl.aec_env("gops", render_mode=render_mode))


def test_early_and_misdirected_calls_are_explained():
    env = rl.aec_env("gops")
    with pytest.raises(ResetNeeded):
        env.last()
    for space in (env.action_space, env.observation_space):
        with pytest.raises(InputError, match="player_0, player_1"):
            space(0)
