"""The speed of `mcts`, in simulations (iterations) per second."""

import pyspiel
import pytest

import playout

GOOFSPIEL_IN_TURNS = pyspiel.load_game_as_turn_based("goofspiel", {"num_cards": 13, "players": 2})
SIMULATIONS = 20_000  # of one search, for both

# A prize and two bids for each round that has been played.
PAST_ROUNDS = [(3, 4, 2), (12, 13, 11), (5, 1, 7), (9, 10, 12), (1, 2, 3), (10, 11, 9)]
PRIZE = 7


def searches(view, iterations, count):
    bot = playout.bot("mcts", iterations=iterations)

    def work():
        for seed in range(count):
            bot(view, view.legal, playout.Rng(seed))
        return count * iterations

    return work


def our_position(rounds):
    position = {
        "prize": PRIZE,
        "past_prizes": [prize for prize, _, _ in rounds],
        "past_bids": [[bids[seat] for _, *bids in rounds] for seat in (0, 1)],
        "scores": [
            sum(prize for prize, *bids in rounds if bids[seat] > bids[1 - seat]) for seat in (0, 1)
        ],
    }
    return playout.load("gops", ties="discard").from_dict(position).view(0)


def open_spiel_search(rounds):
    state = GOOFSPIEL_IN_TURNS.new_initial_state()
    for card in [*(card for cards in rounds for card in cards), PRIZE]:
        state.apply_action(card - 1)
    evaluator = pyspiel.RandomRolloutEvaluator(n_rollouts=1, seed=1)
    bot = pyspiel.MCTSBot(GOOFSPIEL_IN_TURNS, evaluator, 2, SIMULATIONS, 1000, False, 1, False)
    return lambda: bot.mcts_search(state).explore_count


@pytest.mark.parametrize("played", [0, len(PAST_ROUNDS)])
def test_gops_against_open_spiel(ratio, played):
    rounds = PAST_ROUNDS[:played]
    ratio(
        f"GOPS mcts in round {played + 1}, to OpenSpiel's MCTSBot",
        searches(our_position(rounds), SIMULATIONS, count=30),
        open_spiel_search(rounds),
        target=30,
        unit="simulations",
    )


@pytest.mark.parametrize(("name", "count"), [("copenhagen", 5), ("longshot", 20)])
def test_first_move(ratio, name, count):
    state = playout.load(name).start(seed=1)
    ratio(
        f"{name} mcts on the first move, to MCTSBot on GOPS",
        searches(state.view(state.to_act[0]), 1000, count),
        open_spiel_search([]),
        unit="simulations",
    )
