"""A search knows what its view says, and nothing of the true cards, bids or dice."""

import numpy as np
import pytest
from scipy import stats

import playout
from tests.helpers import games_of

SEARCHES = ["flat:playouts=2", "mcts:iterations=24"]


@pytest.mark.parametrize("spec", SEARCHES)
@pytest.mark.parametrize("game", playout.games())
def test_it_plays_the_same_when_all_that_is_hidden_is_dealt_anew(game, spec):
    search, dealer = playout.bot(spec), playout.Rng(99)

    def in_another_world(view, legal, rng):
        return search(view.sample(dealer).view(view.seat), legal, rng)

    assert games_of(game, ["random", in_another_world], 4) == games_of(game, ["random", spec], 4)


@pytest.mark.parametrize("spec", SEARCHES)
def test_its_bid_does_not_depend_on_the_bid_made_before_it(spec):
    game = "gops:cards=4,prizes=descending"
    result = playout.simulate(game, ["random", spec], games=4000, seed=1, final_views=True)
    theirs, ours = result.final_views["past_bids"][:, :2, 0].T
    table = stats.contingency.crosstab(theirs, ours).count
    assert table.shape[1] > 1
    assert stats.chi2_contingency(table).pvalue > 0.001


@pytest.mark.parametrize("spec", SEARCHES)
def test_its_generator_tells_it_nothing_of_the_dice(spec):
    search = playout.bot(spec)

    def with_a_strangers_generator(view, legal, rng):
        return search(view, legal, playout.Rng(rng.below(2**31)))

    def margins(bot):
        scores = np.array(games_of("longshot", [bot, "greedy"], 120)[0])
        return scores[:, 0] - scores[:, 1]

    assert stats.ttest_rel(margins(spec), margins(with_a_strangers_generator)).pvalue > 0.001
