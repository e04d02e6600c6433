"""One small game for each rule."""

import pytest

import playout


def play(*rounds, **options):
    """Three cards, with the prizes 1, 2, 3 in order. Each round has a card for each seat."""
    options = {"cards": 3, "prizes": "ascending", "players": len(rounds[0])} | options
    state = playout.load("gops", **options).start(seed=1)
    for cards in rounds:
        for seat, card in enumerate(cards):
            state.apply(seat, card - 1)
    return state


DRAWN_DEAL = [(1, 1), (2, 2), (3, 3)]
FIRST_WINS_5_TO_1 = [(1, 3), (2, 1), (3, 2)]
SECOND_WINS_3_TO_2 = [(1, 1), (3, 2), (2, 3)]  # with ties discarded


@pytest.mark.parametrize(("ties", "scores"), [("carry", (3, 0)), ("discard", (2, 0))])
def test_a_tied_pot_is_carried_or_thrown_away(ties, scores):
    assert play((1, 1), (3, 2), ties=ties).scores == scores


def test_a_pot_left_by_the_last_tie_goes_to_nobody_not_even_the_next_deal():
    state = play(*DRAWN_DEAL, deals=2)
    assert (state.scores, state.view(0).deal, state.view(0).pot) == ((0, 0), 1, 1)


def test_equal_totals_are_a_draw():
    state = play((1, 1), (3, 2), (2, 3))
    assert (state.scores, state.ranks, state.length) == ((3, 3), (1, 1), 3)


@pytest.mark.parametrize(("prizes", "order"), [("ascending", [1, 2, 3]), ("descending", [3, 2, 1])])
def test_the_order_of_the_prizes(prizes, order):
    assert play(*DRAWN_DEAL, prizes=prizes).view(0).past_prizes[:3].tolist() == order


@pytest.mark.parametrize(
    ("winner", "bids", "scores", "next_pot"),
    [
        ("highest", (3, 3, 1), (0, 0, 0), 3),
        ("highest", (1, 1, 3), (0, 0, 1), 2),
        ("highest_unique", (3, 3, 1), (0, 0, 1), 2),
        ("highest_unique", (1, 3, 2), (0, 1, 0), 2),
        ("highest_unique", (2, 2, 2), (0, 0, 0), 3),
    ],
)
def test_equal_bids_among_three(winner, bids, scores, next_pot):
    state = play(bids, winner=winner)
    assert (state.scores, state.view(0).pot) == (scores, next_pot)


@pytest.mark.parametrize(("series", "scores"), [("points", (7, 4)), ("wins", (1, 1))])
def test_a_series_counts_points_or_deals_won_outright(series, scores):
    rounds = FIRST_WINS_5_TO_1 + DRAWN_DEAL + SECOND_WINS_3_TO_2
    state = play(*rounds, deals=3, series=series, ties="discard")
    assert (state.is_over, state.scores, state.length) == (True, scores, 9)


def test_extra_deals_stop_with_a_leader_or_at_their_limit():
    assert not play(*DRAWN_DEAL * 2, extra_deals=2).is_over
    assert play(*DRAWN_DEAL * 3, extra_deals=2).is_over
    assert play(*DRAWN_DEAL, *FIRST_WINS_5_TO_1, extra_deals=2).is_over
