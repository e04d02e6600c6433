"""Trains MaskablePPO on GOPS against `random`, and measures the result with `playout.compare`."""

import argparse

import torch
from sb3_contrib import MaskablePPO

import playout

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--steps", type=int, default=1_000_000, help="moves to learn from")
parser.add_argument("--games", type=int, default=100_000, help="games to measure with")
parser.add_argument("--save", metavar="FILE", help="where to keep the model")
arguments = parser.parse_args()

torch.set_num_threads(1)  # the network is too small to gain from more
game = playout.load("gops")
model = MaskablePPO(
    "MlpPolicy",
    playout.rl.sb3_env(game, opponents="random", num_envs=256),
    n_steps=26,  # two games in each environment
    batch_size=832,
    n_epochs=4,
    learning_rate=1e-3,
    gamma=1.0,
    seed=1,
)
model.learn(arguments.steps)
if arguments.save:
    model.save(arguments.save)

# The environments used the seeds 1 to 256, so seed 0 deals games that the model has not seen.
bot = playout.rl.policy_bot(model)
comparison = playout.compare(game, bot, "random", games=arguments.games, seed=0)
low, high = comparison.interval
print(f"win share against random: {comparison.win_share:.1%} ({low:.1%} to {high:.1%})")
