"""How strong the built-in bots are: the tables of docs/bots.md.

The matches are seeded, so their results are the same on any machine.
"""

import pytest

import playout


@playout.batched
def match_plus_one(views, mask, rng):
    """Bids one more than the prize, and the ace for the king."""
    return views["prize"] % 13


def at_a_tenth(game):
    (mcts,) = (bot for bot in playout.load(game)._info["bots"] if bot["name"] == "mcts")
    (budget,) = (option for option in mcts["options"] if option["name"] == "iterations")
    return f"mcts:iterations={budget['default'] // 10}"


# The game, the bot, its opponent, the number of games, and the win share that it should exceed.
MATCHES = [
    ("gops", "mcts", at_a_tenth("gops"), 600, 0.5),
    ("gops", "mcts", "match", 200, 0.5),
    ("gops", "mcts", match_plus_one, 200, 0.5),
    ("gops", "mcts:adapt=0", "greedy", 300, None),
    ("gops", "mcts:adapt=0", "match", 300, None),
    ("gops", "mcts:adapt=0", match_plus_one, 300, None),
    ("copenhagen", "mcts", at_a_tenth("copenhagen"), 120, 0.5),
    ("longshot", "mcts", at_a_tenth("longshot"), 240, 0.5),
    ("gops", "expert", "mcts:adapt=0", 1000, 0.5),
    ("gops", "expert", "match", 1000, None),
]

# By game and bot: the games against each of the two yardsticks.
LADDER = {
    "gops": {"random": 20_000, "match": 20_000, "lookahead": 20_000, "greedy": 20_000}
    | {"flat": 2000, "learned": 20_000, "mcts": 1000, "expert": 2000},
    "copenhagen": {"random": 2000, "lookahead": 2000, "greedy": 4000}
    | {"flat": 40, "learned": 4000, "mcts": 240, "expert": 240},
    "longshot": {"random": 2000, "lookahead": 2000, "greedy": 10_000}
    | {"flat": 200, "learned": 10_000, "mcts": 200, "expert": 200},
}
RUNGS = [(game, bot) for game, bots in LADDER.items() for bot in bots]

# The game, the number of games, and budgets of `expert`, each of which plays `learned`.
BUDGETS = [
    ("copenhagen", 600, [30, 120, 500, 2000, 8000]),
    ("longshot", 1000, [70, 280, 1100, 4500, 18_000]),
    ("gops", 4000, [200, 800, 3000, 12_000, 48_000]),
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


@pytest.mark.parametrize(("game", "bot"), RUNGS)
def test_ladder(note, game, bot):
    cells = []
    for yardstick in "greedy", "learned":
        if yardstick == bot:
            cells.append("")
            continue
        found = playout.compare(game, bot, yardstick, games=LADDER[game][bot], seed=1)
        assert found.forfeit_counts == (0, 0)
        low, high = found.interval
        cells.append(f"{found.win_share * 100:.1f} % ({low * 100:.1f} to {high * 100:.1f})")
    note(f"| {game} | `{bot}` | {' | '.join(cells)} | {LADDER[game][bot]:,} |")


@pytest.mark.parametrize(("game", "games", "budgets"), BUDGETS)
def test_more_search(note, game, games, budgets):
    for budget in budgets:
        found = playout.compare(game, f"expert:positions={budget}", "learned", games=games, seed=1)
        low, high = found.interval
        note(f"{game}, {budget:,} positions: {found.win_share:.1%} ({low:.1%} to {high:.1%})")
