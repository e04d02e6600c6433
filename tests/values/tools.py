"""One value function in all three forms, for any game whose view has `scores`."""

import numpy as np

import playout

WEIGHTS = np.array([1.0, 0.75])


def worth(view, w=WEIGHTS):
    return w[0] * view.scores[0] - w[1] * view.scores[1]


@playout.batched
def worth_batched(views, w=WEIGHTS):
    return w[0] * views["scores"][:, 0] - w[1] * views["scores"][:, 1]


worth_compiled = playout.compiled(worth)
FORMS = {"plain": worth, "batched": worth_batched, "compiled": worth_compiled}

SOURCE = """
import playout

def plain(view, w=(1, 1)):
    return w[0] * view.scores[0] - w[1] * view.scores[1]

@playout.batched
def batched(views, w=(1, 1)):
    return w[0] * views["scores"][:, 0] - w[1] * views["scores"][:, 1]

compiled = playout.compiled(plain)
with_options = playout.bot(plain, w=[1, 3])
"""


def first_view(spec, seed=1):
    state = playout.load(spec).start(seed)
    return state.view(state.to_act[0])
