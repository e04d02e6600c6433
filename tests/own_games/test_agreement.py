"""The examples against independent versions of their games: OpenSpiel's, and the built-in GOPS.

Both sides play the same moves with the same luck, so they must agree exactly. That says nothing of
how likely each roll or card is, so the totals of random play are compared as well.
"""

import random
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pyspiel
import pytest

import playout

GAMES = 300


@dataclass(frozen=True)
class Twin:
    """How to follow one of OpenSpiel's games in an example."""

    example: str
    peer: str
    names: list[str]  # of the example's actions, by the peer's id
    position: Callable = lambda dealt: {}  # from the outcomes before the first move
    outcome: Callable = lambda state, theirs: theirs  # ours, for one of the peer's after a move
    has_payoffs: bool = False  # the scores are the peer's returns, and not only in the same order

    @property
    def game(self):
        return playout.load(f"playout.examples.{self.example}")


def place_in_stock(state, card):
    """The peer tells the two suits apart."""
    return state.to_dict()["stock"].index(("jack", "queen", "king")[card // 2])


TWINS = [
    Twin("pig:Pig", "pig", ["roll", "hold"]),
    Twin("pig:Pig:players=3,target=20", "pig(players=3,winscore=20)", ["roll", "hold"]),
    Twin("connect_four:ConnectFour", "connect_four", [f"drop {column}" for column in range(7)]),
    Twin(
        "tic_tac_toe:TicTacToe",
        "tic_tac_toe",
        [f"mark {row} {column}" for row in range(3) for column in range(3)],
    ),
    Twin(
        "kuhn:Kuhn",
        "kuhn_poker",
        ["decline", "bet"],
        lambda dealt: {"hands": [[card] for card in dealt]},
        has_payoffs=True,
    ),
    Twin(
        "leduc:Leduc",
        "leduc_poker",
        ["fold", "call", "bet"],
        lambda dealt: {"hands": [[card // 2] for card in dealt]},
        place_in_stock,
        has_payoffs=True,
    ),
    Twin(
        "liars_dice:LiarsDice",
        "liars_dice",
        [*(f"bid {count} {face}" for count in (1, 2) for face in range(1, 7)), "doubt"],
        lambda dealt: {"dice": [die + 1 for die in dealt]},
    ),
]
each_twin = pytest.mark.parametrize("twin", TWINS, ids=lambda twin: twin.peer)


def resolve_chance(peer, rng):
    outcomes = []
    while peer.is_chance_node():
        possible, weights = zip(*peer.chance_outcomes(), strict=True)
        outcomes += rng.choices(possible, weights)
        peer.apply_action(outcomes[-1])
    return outcomes


def ranks_of(returns):
    return tuple(1 + sum(other > own for other in returns) for own in returns)


def winners(ranks):
    return [rank == 1 for rank in ranks]


@each_twin
def test_the_same_moves_and_luck_give_open_spiels_game(twin):
    game, peer_game, rng = twin.game, pyspiel.load_game(twin.peer), random.Random(1)
    ids = [game.action(name) for name in twin.names]
    assert sorted(ids) == list(range(len(game.actions)))
    for _ in range(GAMES):
        peer = peer_game.new_initial_state()
        state, moves = game.from_dict(twin.position(resolve_chance(peer, rng))), 0
        while not peer.is_terminal():
            seat = peer.current_player()
            assert state.to_act == (seat,), peer
            assert state.legal(seat) == sorted(ids[one] for one in peer.legal_actions()), peer
            action = rng.choice(peer.legal_actions())
            peer.apply_action(action)
            luck = [twin.outcome(state, one) for one in resolve_chance(peer, rng)]
            state._apply(seat, ids[action], luck)
            moves += 1
        assert state.is_over, peer
        assert state.length == moves
        assert winners(state.ranks) == winners(ranks_of(peer.returns())), peer
        assert not twin.has_payoffs or list(state.scores) == peer.returns(), peer


def assert_same_mean(ours, theirs):
    error = np.sqrt(sum(np.var(one, axis=0) / len(one) for one in (ours, theirs)))
    assert np.all(abs(np.mean(ours, axis=0) - np.mean(theirs, axis=0)) <= 4 * error)


def shares_of(ranks):
    won = np.asarray(ranks) == 1
    return won / won.sum(axis=1, keepdims=True)


@each_twin
def test_random_play_has_open_spiels_lengths_and_shares(twin):
    peer_game = pyspiel.load_game(twin.peer)
    bots = [pyspiel.make_uniform_random_bot(seat, seat) for seat in range(peer_game.num_players())]
    lengths, ranks = [], []
    for seed in range(1000 if twin.peer == "pig" else 10_000):
        peer = peer_game.new_initial_state()
        ranks.append(ranks_of(pyspiel.evaluate_bots(peer, bots, seed)))
        lengths.append(sum(step.player >= 0 for step in peer.full_history()))
    ours = playout.simulate(twin.game, "random", games=50_000, seed=1, threads=1, per_game=True)
    assert_same_mean(ours.lengths, lengths)
    assert_same_mean(shares_of(ours.ranks), shares_of(ranks))


def test_the_same_bids_and_prizes_give_the_built_in_gops():
    game, built_in = playout.load("playout.examples.gops:Gops"), playout.load("gops")
    assert [*map(game.action_name, range(13))] == [*map(built_in.action_name, range(13))]
    rng = random.Random(1)
    for _ in range(GAMES):
        first = rng.randint(1, 13)
        state = game.from_dict({"turned": [first], "prize": first, "pot": first})
        peer = built_in.from_dict({"prize": first})
        while not peer.is_over:
            assert state.to_act == peer.to_act
            seat = rng.choice(peer.to_act)
            assert state.legal(seat) == peer.legal(seat)
            for viewer in 0, 1:
                ours, theirs = state.view(viewer), peer.view(viewer)
                assert (ours.prize, ours.pot) == (theirs.prize, theirs.pot)
                assert list(ours.sealed) == [theirs.bid, 0]
                assert np.array_equal(ours.holds, theirs.hands)
            action, left = rng.choice(peer.legal(seat)), 12 - peer.length
            luck = [rng.randrange(left)] if left and len(peer.to_act) == 1 else []
            for one in state, peer:
                one._apply(seat, action, luck)
            assert (state.scores, state.length) == (peer.scores, peer.length)
        assert state.is_over
        assert state.ranks == peer.ranks


def test_random_play_has_the_scores_of_the_built_in_gops():
    ours, theirs = (
        playout.simulate(game, "random", games=50_000, seed=1, threads=1, per_game=True)
        for game in ("playout.examples.gops:Gops", "gops")
    )
    assert_same_mean(ours.scores, theirs.scores)
    assert_same_mean(ours.scores**2, theirs.scores**2)
    assert_same_mean(shares_of(ours.ranks), shares_of(theirs.ranks))
