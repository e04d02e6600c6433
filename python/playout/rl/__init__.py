"""Every game as a PettingZoo, Gymnasium or Stable-Baselines3 environment, and policies as bots.

Importing this module registers each game with Gymnasium, under an id such as `playout/Gops-v0`.
"""

import typing as _typing

try:
    from playout.rl import _gymnasium, _pettingzoo
except ModuleNotFoundError as error:
    raise ImportError(
        "playout.rl needs Gymnasium and PettingZoo: run `pip install gymnasium pettingzoo`, "
        'or `pip install ".[rl]"` in playout\'s folder'
    ) from error
from playout.rl import _policy, _sampling, _terms
from playout.rl._gymnasium import gym_env, vector_env
from playout.rl._pettingzoo import aec_env, parallel_env
from playout.rl._policy import policy_bot
from playout.rl._sb3_env import sb3_env

__all__ = ["aec_env", "gym_env", "parallel_env", "policy_bot", "sb3_env", "vector_env"]

_gymnasium.register_games()

# Pickles name these, so they stay: see _base/pickling.py.
_GymEnv, _VectorEnv = _gymnasium.GymEnv, _gymnasium.VectorEnv
_AECEnv, _ParallelEnv = _pettingzoo.AECEnv, _pettingzoo.ParallelEnv
_PolicyBot, _Terms = _policy._PolicyBot, _terms.Terms
_BatchSpace = _sampling.BatchSpace

if not _typing.TYPE_CHECKING:

    def __getattr__(name):
        # And these, which need PyTorch.
        if name == "_SB3Env":
            from playout.rl._sb3_vec_env import SB3Env

            return SB3Env
        if name in ("_Network", "_Statistics"):
            from playout.rl._network import Network, _Statistics

            return Network if name == "_Network" else _Statistics
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
