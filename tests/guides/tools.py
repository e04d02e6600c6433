"""A prior and a rollout in all three forms, for any game."""

import numpy as np

import playout

CONNECT_FOUR = "playout.examples.connect_four:ConnectFour"
TIC_TAC_TOE = "playout.examples.tic_tac_toe:TicTacToe"


def hunch(view, legal, step=3):
    """It rules out some moves, but never the first."""
    weights = (np.asarray(legal) * step + view.seat) % 5 * 1.0
    weights[0] += 1
    return weights


@playout.batched
def hunch_batched(views, mask, step=3):
    weights = (np.arange(mask.shape[1]) * step + views["seat"][:, None]) % 5 * 1.0
    weights[np.arange(len(views)), mask.argmax(axis=1)] += 1
    return np.where(mask, weights, np.nan)  # only the legal actions are read


def wanderer(view, legal, rng):
    return legal[rng.below(len(legal))] if view.seat else legal[-1]


@playout.batched
def wanderer_batched(views, mask, rng):
    last = mask.shape[1] - 1 - mask[:, ::-1].argmax(axis=1)
    return np.where(views["seat"] > 0, rng.choice(mask), last)


PRIORS = {"plain": hunch, "batched": hunch_batched, "compiled": playout.compiled(hunch)}
ROLLOUTS = {"plain": wanderer, "batched": wanderer_batched, "compiled": playout.compiled(wanderer)}

SOURCE = """
import numpy as np

def worth(view, w=1.0):
    return w * (view.scores[0] - view.scores[1])

def hunch(view, legal, power=1.0):
    return (1.0 + np.asarray(legal)) ** power

def last(view, legal, rng, back=1):
    return legal[-min(back, len(legal))]
"""


def views_in(spec, bot="random", games=1):
    """Those in which a seat has a choice."""
    for index in range(games):
        for state in playout.replay(spec, bot, seed=1, index=index).states()[:-1]:
            if len((view := state.view(state.to_act[0])).legal) > 1:
                yield view
