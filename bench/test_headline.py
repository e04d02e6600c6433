"""The first table of docs/performance.md: each game with its default options and two players."""

import pytest

import playout
from bench.peers import decisions_a_game, simulation
from bench.sweep import bots as own

GAMES = ["gops", "copenhagen", "longshot"]

# Who plays, and for each of GAMES how many games to play, and the target.
CASES = {
    "own bot, compiled": ([own.compiled, "random"], [(10**6, 100), (20_000, 1.6), (80_000, 5)]),
    "own bot, batched": ([own.batched, "random"], [(300_000, 35), (6000, 0.6), (30_000, 4)]),
    "own bot, plain": ([own.plain, "random"], [(100_000, 6), (5000, 0.25), (20_000, 1.2)]),
    "random": ("random", [(20_000_000, None), (40_000, 2.5), (300_000, None)]),
    "greedy": ("greedy", [(10_000_000, None), (8000, 0.6), (20_000, 0.8)]),
    "learned": ("learned", [(600, None), (600, None), (400, 0.03)]),
    "mcts": ("mcts", [(4, None), (2, None), (2, None)]),
    "expert": ("expert", [(30, None), (4, None), (2, None)]),
}


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("who", CASES)
def test_headline(ratio, game, who):
    bots, runs = CASES[who]
    games, target = runs[GAMES.index(game)]
    each = decisions_a_game(game, bots, min(games, 1000))
    ratio(f"{game}, {who}", simulation(game, bots, games), target=target, decisions=each)


@pytest.mark.parametrize(
    ("game", "games", "target"),
    [("gops", 2_000_000, 250), ("copenhagen", 30_000, None), ("longshot", 100_000, 14)],
)
def test_final_views(ratio, game, games, target):
    def work():
        return playout.simulate(game, games=games, seed=1, threads=1, final_views=True).games

    ratio(f"{game}, random, final_views", work, target=target)
