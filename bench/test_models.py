"""A model's calls on rows, beside what the same positions cost inside the engine."""

import numpy as np
import pytest

import playout
from bench.peers import simulation

each_game = pytest.mark.parametrize("name", ["copenhagen", "gops", "longshot"])


def asked_of(name, bot, guide, games):
    """The rows that the bot asks its guide about, and the same games with the model inside."""
    model, asked = playout.load_model(name), []

    @playout.batched
    def noting(views, mask=None):
        asked.append(views.copy())
        return model(views) if guide == "value" else model.policy(views)

    playout.simulate(name, playout.bot(bot, **{guide: noting}), games, seed=1)
    return model, np.concatenate(asked), simulation(name, playout.bot(bot, **{guide: model}), games)


@each_game
def test_value(ratio, name):
    model, rows, inside = asked_of(name, "lookahead:width=24", "value", 40)
    work, peer = lambda: len(model(rows, name)), lambda: inside() and len(rows)
    ratio(f"{name} model(rows), to lookahead", work, peer, 0.5, "rows")


@each_game
def test_policy(ratio, name):
    """At this width `learned` judges nothing, unless seats move at once."""
    model, rows, inside = asked_of(name, "learned:width=1", "prior", 400)
    batches = np.array_split(rows, 1 + len(rows) // 1000)

    def work():
        return sum(len(model.policy(batch, name)) for batch in batches)

    ratio(
        f"{name} model.policy(rows), to learned", work, lambda: inside() and len(rows), 0.5, "rows"
    )
