"""Every game as a PettingZoo, Gymnasium or Stable-Baselines3 environment, and policies as bots.

Importing this module registers each game with Gymnasium, under an id such as `playout/Gops-v0`.
"""

try:
    from playout.rl._gymnasium import gym_env, register_games, vector_env
    from playout.rl._pettingzoo import aec_env, parallel_env
except ModuleNotFoundError as error:
    raise ImportError(
        "playout.rl needs Gymnasium and PettingZoo: run `pip install gymnasium pettingzoo`, "
        'or `pip install ".[rl]"` in playout\'s folder'
    ) from error
from playout.rl._policy import policy_bot
from playout.rl._sb3 import sb3_env

__all__ = ["aec_env", "gym_env", "parallel_env", "policy_bot", "sb3_env", "vector_env"]

register_games()
del register_games
