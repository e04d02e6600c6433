"""OpenSpiel's DQN, which needs PyTorch too."""

import math

import pytest
from open_spiel.python import rl_environment
from open_spiel.python.pytorch import dqn

from playout import openspiel


@pytest.mark.parametrize("game", ["gops", "copenhagen", "longshot"])
def test_it_takes_steps_of_learning(game):
    world = rl_environment.Environment(openspiel.game(game))
    inputs, actions = world.observation_spec()["info_state"][0], world.action_spec()["num_actions"]
    sizes = {"hidden_layers_sizes": [16], "batch_size": 8, "min_buffer_size_to_learn": 8}
    agents = [
        dqn.DQN(seat, inputs, actions, replay_buffer_capacity=500, **sizes) for seat in (0, 1)
    ]
    for _ in range(3):
        step = world.reset()
        while not step.last():
            step = world.step([agents[step.observations["current_player"]].step(step).action])
        for agent in agents:
            agent.step(step)
        assert sum(step.rewards) == 0
    assert all(math.isfinite(agent.loss) for agent in agents)
