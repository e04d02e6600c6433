"""The searches find good moves, at budgets far below their defaults."""

from collections import Counter

import pytest

import playout
from tests.helpers import games_of, run_python


def bids(spec, position, count, game="gops"):
    view, bot = playout.load(game).from_dict(position).view(0), playout.bot(spec)
    return Counter(bot(view, view.legal, playout.Rng(seed)) + 1 for seed in range(count))


@pytest.mark.parametrize(
    ("game", "bot", "opponent", "games"),
    [
        ("gops", "flat:playouts=20", "random", 200),
        ("gops", "mcts:iterations=1000", "greedy", 200),
        ("gops", "mcts:iterations=1000", "match", 200),
        ("gops", "mcts:iterations=1000", "mcts:iterations=50", 100),
        ("gops:players=3", "mcts:iterations=500", "random", 100),
        ("copenhagen", "mcts:iterations=50", "greedy", 30),
        ("copenhagen:players=4", "mcts:iterations=12", "random", 8),
        ("longshot", "flat:playouts=10", "random", 40),
        ("longshot", "mcts:iterations=12", "flat:playouts=10", 40),
        ("longshot:players=8", "mcts:iterations=12", "random", 8),
    ],
)
def test_it_wins(game, bot, opponent, games):
    players = playout.load(game).players
    bots = [opponent] * (players - 1) + [bot]
    result = playout.simulate(game, bots, games=games, seed=1)
    assert result.win_share_interval[-1][0] > 1 / players


@pytest.mark.parametrize("game", playout.games())
def test_flat_takes_what_evaluate_puts_first(game):
    flat = playout.bot("flat", playouts=30)
    for seed in range(5):
        state = playout.load(game).start(seed=seed)
        view = state.view(state.to_act[0])
        shares = dict(zip(view.legal, view.evaluate(30, playout.Rng(seed)), strict=True))
        assert shares[flat(view, view.legal, playout.Rng(seed))] == max(shares.values())


@pytest.mark.parametrize("spec", ["flat", "mcts:iterations=200"])
def test_it_takes_a_sure_win(spec):
    position = {"hands": [[1, 9], [5, 6]], "prize": 2, "prizes_left": [13]}
    assert bids(spec, position, 20) == {1: 20}


def test_mcts_mixes_as_the_equilibrium_does():
    # Either card wins the game against one of the rival's cards, and loses against the other.
    position = {"hands": [[2, 4], [1, 3]], "prize": 13, "prizes_left": [12], "scores": [20, 30]}
    found = bids("mcts:iterations=2000,adapt=0", position, 400)
    assert 150 < found[2] < 250


def test_adapt_is_how_far_it_counts_on_habits():
    def mean_score(adapt):
        bots = [f"mcts:iterations=500,adapt={adapt}", "match"]
        return playout.simulate("gops", bots, games=100, seed=1).mean_score[0]

    assert mean_score(0) + 2 < mean_score(0.2) < mean_score(1) - 2


@pytest.mark.parametrize("spec", ["flat:playouts=1", "mcts:iterations=1", "mcts:iterations=17"])
@pytest.mark.parametrize("game", playout.games())
def test_the_least_budgets_play_whole_games_on_any_number_of_threads(game, spec):
    assert games_of(game, spec, 3, threads=1) == games_of(game, spec, 3, threads=3)


@pytest.mark.parametrize(
    "options", ["ties=carry", "ties=discard", "deals=2,series=wins", "deals=3"]
)
@pytest.mark.parametrize("cards", [3, 13])
def test_the_quick_playouts_of_gops_agree_with_its_rules(cards, options):
    state = playout.load(f"gops:cards={cards},{options}").start(seed=3)
    for seat, bid in [(0, 0), (1, cards - 1)]:
        state.apply(seat, bid)
    view = state.view(0)
    for action, share in zip(view.legal, view.evaluate(20_000, playout.Rng(1)), strict=True):
        after = state.copy()
        after.apply(0, action)
        assert share == pytest.approx(after.playouts(20_000, seed=1).win_share[0], abs=0.02)


def test_the_baseline_path_searches_alike():
    """The signatures use budgets too small to grow a tree."""
    if playout.build_info()["cpu"] == "baseline":
        pytest.skip("this is the baseline path")
    code = """
import playout
for game, iterations in [("gops", 5000), ("copenhagen", 600), ("longshot", 1000)]:
    print(playout.replay(game, [f"mcts:iterations={iterations}", "greedy"], seed=1).moves)
"""
    here, baseline = (run_python("-c", code, env={"PLAYOUT_CPU": cpu}) for cpu in ("", "baseline"))
    assert baseline.returncode == 0, baseline.stderr
    assert here.stdout == baseline.stdout
