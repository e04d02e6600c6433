"""How strong the built-in bots are, and what a move costs: the tables of docs/bots.md.

The matches are seeded, so their results are the same on any machine.
"""

import time

import pytest

import playout
from playout._model.game import CATALOGUE


@playout.batched
def match_plus_one(views, mask, rng):
    """Bids one more than the prize, and the ace for the king."""
    return views["prize"] % 13


def at_a_tenth(game):
    (mcts,) = (bot for bot in CATALOGUE[game]["bots"] if bot["name"] == "mcts")
    (budget,) = (option for option in mcts["options"] if option["name"] == "iterations")
    return f"mcts:iterations={budget['default'] // 10}"


# The game, the bot, its opponent, the number of games, and the win share that it should exceed.
MATCHES = [
    ("gops", "greedy", "random", 20_000, 0.5),
    ("gops", "greedy", "match", 20_000, None),
    ("gops", "flat", "greedy", 2000, None),
    ("gops", "mcts", "greedy", 400, 0.6),
    ("gops", "mcts", at_a_tenth("gops"), 600, 0.5),
    ("gops", "mcts", "match", 200, 0.5),
    ("gops", "mcts", match_plus_one, 200, 0.5),
    ("gops", "mcts:adapt=0", "greedy", 300, None),
    ("gops", "mcts:adapt=0", "match", 300, None),
    ("gops", "mcts:adapt=0", match_plus_one, 300, None),
    ("copenhagen", "greedy", "random", 20_000, 0.5),
    ("copenhagen", "flat", "greedy", 40, None),
    ("copenhagen", "mcts", "greedy", 80, 0.6),
    ("copenhagen", "mcts", at_a_tenth("copenhagen"), 120, 0.5),
    ("longshot", "greedy", "random", 20_000, 0.5),
    ("longshot", "flat", "greedy", 200, None),
    ("longshot", "mcts", "greedy", 140, 0.6),
    ("longshot", "mcts", at_a_tenth("longshot"), 240, 0.5),
]


def verdict(comparison, target):
    if target is None:
        return ""
    if comparison.interval[0] > target:
        return f"target {target:.0%}: met"
    is_met = comparison.win_share > target
    return f"target {target:.0%}: {'met, but within the interval' if is_met else 'MISSED'}"


@pytest.mark.parametrize(("game", "bot", "opponent", "games", "target"), MATCHES)
def test_strength(note, game, bot, opponent, games, target):
    found = playout.compare(game, bot, opponent, games=games, seed=1)
    assert found.forfeit_counts == (0, 0)
    low, high = found.interval
    note(
        f"{game:<11}{' against '.join(found.bots):<38}{found.win_share:>7.1%} "
        f"({low:.1%} to {high:.1%})  margin {found.margin:+.1f}  {found.games:,} games  "
        f"{verdict(found, target)}"
    )


@pytest.mark.parametrize(("bot", "games"), [("greedy", 10_000), ("flat", 4), ("mcts", 4)])
@pytest.mark.parametrize("game", ["gops", "copenhagen", "longshot"])
def test_cost(note, game, bot, games):
    """Processor time in games between copies of the bot, for each move that has a choice."""
    sample = [playout.replay(game, bot, seed=1, index=index) for index in range(min(games, 100))]
    choices = sum(
        len(state.legal(seat)) > 1
        for record in sample
        for state, (seat, _) in zip(record.states(), record.moves, strict=False)
    )
    began = time.process_time()
    playout.simulate(game, bot, games=games, seed=1, threads=1)
    seconds = (time.process_time() - began) / games / (choices / len(sample))
    note(f"{game:<11}{bot:<8}{seconds * 1000:>9.3g} ms a move")
