"""Positions to ask a solution about."""

import itertools

import numpy as np

import playout

ALL_RULES = list(
    itertools.product(
        ["carry", "discard"], ["shuffled", "ascending", "descending"], ["points", "win"]
    )
)


def views_of_play(game, games, seed=1):
    """Both seats' views at each bid of random games."""
    for index in range(games):
        for state in playout.replay(game, "random", seed=seed, index=index).states()[:-1:2]:
            yield from map(state.view, (0, 1))


def plain_position(view):
    """The arguments of PlainSolver.value."""
    sets = (*view.hands, view.prizes_left)
    mine, theirs, left = (tuple((np.flatnonzero(flags) + 1).tolist()) for flags in sets)
    return mine, theirs, left, view.pot, int(view.scores[0] - view.scores[1])
