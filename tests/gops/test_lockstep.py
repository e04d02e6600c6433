import pyspiel
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import playout
from tests.gops.model import Gops

OPTIONS = st.fixed_dictionaries(
    {
        "cards": st.sampled_from([1, 2, 3, 3, 4, 7, 13]),
        "players": st.sampled_from([2, 3]),
        "ties": st.sampled_from(["carry", "discard"]),
        "prizes": st.sampled_from(["shuffled", "ascending", "descending"]),
        "winner": st.sampled_from(["highest", "highest_unique"]),
        "deals": st.integers(1, 3),
        "series": st.sampled_from(["points", "wins"]),
        "extra_deals": st.sampled_from([0, 1, 4]),
    }
)


def assert_same(state, model):
    assert (state.to_act, state.length) == (model.to_act, model.rounds)
    assert list(state.scores) == model.scores
    for seat in model.seats:
        view = state.view(seat)
        order = [(seat + step) % len(model.seats) for step in model.seats]
        hand = sorted(model.hands[seat]) if seat in model.to_act else []
        assert [action + 1 for action in view.legal] == hand
        assert (view.prize, view.pot, view.deal) == (model.prize, model.pot, model.deal)
        assert (view.round, view.bid) == (len(model.history), model.bids.get(seat, 0))
        assert cards_of(view.prizes_left) == set(model.deck)
        assert view.past_prizes[: view.round].tolist() == [prize for prize, _ in model.history]
        for place, owner in enumerate(order):
            assert cards_of(view.hands[place]) == model.hands[owner]
            assert view.scores[place] == model.scores[owner]
            assert view.deal_scores[place] == model.deal_points[owner]
            assert view.deals_won[place] == model.deals_won[owner]
            past = [bids[owner] for _, bids in model.history]
            assert view.past_bids[place].tolist() == past + [0] * (13 - len(past))


def cards_of(flags):
    return {index + 1 for index, flag in enumerate(flags) if flag}


@settings(max_examples=300)
@given(OPTIONS, st.integers(0, 2**64 - 1))
def test_the_core_follows_the_model(options, seed):
    record = playout.replay(playout.load("gops", **options), "random", seed=seed)
    model = Gops(options, record.chance)
    states = record.states()
    for state, (seat, action) in zip(states, record.moves, strict=False):
        assert_same(state, model)
        model.bid(seat, action + 1)
    assert_same(states[-1], model)
    assert model.is_over
    assert next(model.chance, None) is None


@pytest.mark.parametrize("players", [2, 3])
def test_the_core_follows_open_spiel(players):
    theirs = pyspiel.load_game(
        "goofspiel", {"num_cards": 13, "players": players, "returns_type": "total_points"}
    )
    game, rng = playout.load("gops", players=players, ties="discard"), playout.Rng(1)
    for index in range(100):
        state, peer = game.start(seed=1, index=index), theirs.new_initial_state()
        while not state.is_over:
            bids = [rng.choice(state.legal(seat)) for seat in range(players)]
            if not peer.is_terminal():  # it plays the last round by itself
                peer.apply_action(state.view(0).prize - 1)
                assert [peer.legal_actions(seat) for seat in range(players)] == [
                    state.legal(seat) for seat in range(players)
                ]
                assert "Points: " + " ".join(map(str, state.scores)) in str(peer)
                peer.apply_actions(bids)
            for seat, bid in enumerate(bids):
                state.apply(seat, bid)
        assert list(state.scores) == peer.returns()
