"""More search never plays worse. bench/ has the figures; these are the coarse cases."""

import numpy as np
import pytest

import playout
from tests.guides.tools import CONNECT_FOUR, TIC_TAC_TOE
from tests.learn.tools import share_among
from tests.values.tools import worth_compiled


def share(spec, bot, rival, games):
    return share_among(spec, bot, rival, games, seed=3)


@pytest.mark.parametrize(
    ("spec", "value", "games"),
    [("copenhagen", "copenhagen", 120), ("longshot", worth_compiled, 40)],
)
def test_mcts_beats_one_ply_of_the_same_value(spec, value, games):
    searcher = playout.bot("mcts:iterations=100", value=value)
    assert share(spec, searcher, playout.bot("lookahead", value=value), games) > 0.5


def test_a_few_lines_do_not_spoil_a_good_first_opinion():
    assert share("copenhagen", "mcts:iterations=6,value=copenhagen", "learned", 400) > 0.46


@pytest.mark.early
@pytest.mark.parametrize(
    ("less", "more"),
    [("mcts:iterations=30", "mcts:iterations=600"), ("learned", "expert:positions=3000")],
)
def test_without_luck_more_search_sees_further(less, more):
    nothing = playout.compiled(lambda view: 0)
    weak, strong = (playout.bot(one, value=nothing) for one in (less, more))
    assert share(CONNECT_FOUR, strong, weak, 30) > 0.7


@pytest.mark.parametrize(
    "bot", ["mcts", playout.bot("expert", value=lambda view: 0, positions=4000)]
)
def test_a_search_finds_the_only_answer_to_a_fork(bot):
    """Against two opposite corners, only an edge holds."""
    state = playout.load(TIC_TAC_TOE).start(1)
    for seat, action in (0, 0), (1, 4), (0, 8):
        state.apply(seat, action)
    view = state.view(1)
    moves = [playout.bot(bot)(view, view.legal, playout.Rng(seed)) for seed in range(5)]
    assert np.isin(moves, [1, 3, 5, 7]).all()


def test_a_prior_that_is_sure_and_wrong_is_overruled():
    """Else the rival never seems to block the square that wins at once, so it can wait."""
    state = playout.load(TIC_TAC_TOE).start(1)
    for seat, action in (0, 0), (1, 3), (0, 1), (1, 4):
        state.apply(seat, action)
    prior = playout.batched(lambda views, mask: np.where(np.arange(9) == 2, 1e-6, mask))
    bot, view = playout.bot("mcts:iterations=2000", prior=prior), state.view(0)
    assert bot(view, view.legal, playout.Rng(1)) == 2


@pytest.mark.parametrize("cards", [4, 5, pytest.param(6, marks=pytest.mark.slow)])
def test_the_model_that_ships_concedes_little_in_gops(cards):
    assert playout.gops.exploitability(f"gops:cards={cards}", playout.load_model("gops")) < 0.06
