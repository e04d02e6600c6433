"""The first table of docs/performance.md: a user's own bot and the strong ones, in each game."""

import pytest

import playout
from bench.peers import BOXED, simulation

GAMES = ["gops", BOXED, "longshot"]


def any_move(view, legal, rng):
    return rng.choice(legal)


# For each of GAMES: how many to play, and the target.
OWN_BOTS = {
    "compiled": (playout.compiled(any_move), [(10**6, None), (60_000, 4), (80_000, 5)]),
    "batched": (
        playout.batched(lambda views, mask, rng: rng.choice(mask)),
        [(300_000, None), (20_000, 1), (30_000, 2.5)],
    ),
    "per move": (any_move, [(50_000, None), (10_000, None), (10_000, None)]),
}
BUILT_IN = {
    "greedy": [(5_000_000, None), (10_000, None), (20_000, 0.8)],
    "learned": [(600, None), (600, None), (400, 0.03)],
    "mcts": [(4, None), (2, None), (2, None)],
    "expert": [(10, None), (2, None), (2, None)],
}
each_game = pytest.mark.parametrize("game", GAMES)


@each_game
@pytest.mark.parametrize("form", OWN_BOTS)
def test_own_bot_against_random(ratio, game, form):
    bot, runs = OWN_BOTS[form]
    games, target = runs[GAMES.index(game)]
    ratio(f"{game}, own bot, {form}", simulation(game, [bot, "random"], games), target=target)


@each_game
@pytest.mark.parametrize("bot", BUILT_IN)
def test_built_in_bot_against_itself(ratio, game, bot):
    games, target = BUILT_IN[bot][GAMES.index(game)]
    ratio(f"{game}, {bot}", simulation(game, bot, games), target=target)
