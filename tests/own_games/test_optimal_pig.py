"""A trained model against optimal Pig for two, which value iteration gives exactly.

`python -m tests.own_games.test_optimal_pig GAMES` trains for the usual target of 100.

Arrays are indexed by [at stake, the mover's bank, the rival's bank].
"""

import functools
import sys
import time

import numpy as np
import pytest

import playout

PIG = "playout.examples.pig:Pig"

pytestmark = pytest.mark.slow


def turn(rival_wins, rolls=None):
    """The mover's chances to win and where it rolls, from the rival's at the start of a turn.

    Without `rolls`, it makes the best choices.
    """
    target = len(rival_wins)
    banked = np.ones((2 * target, target))  # the chance after holding, with this much in the bank
    banked[:target] = 1 - rival_wins.T
    wins, best = np.ones((target + 6, target, target)), np.zeros((target,) * 3, bool)
    for stake in reversed(range(target)):
        hold = banked[stake : stake + target]
        roll = (banked[:target] + wins[stake + 2 : stake + 7].sum(axis=0)) / 6
        best[stake] = (roll > hold) | (stake == 0) if rolls is None else rolls[stake]
        best[stake, target - stake :] = False  # it has enough to win
        wins[stake] = np.where(best[stake], roll, hold)
    return wins[0], best


def settled(step, target):
    wins = np.full((target, target), 0.5)
    for _ in range(10_000):
        wins, before = step(wins), wins
        if abs(wins - before).max() < 1e-12:
            return wins
    raise AssertionError("the values do not settle")


@functools.cache
def optimal(target):
    """As `turn`, when both seats play as well as can be."""
    return turn(settled(lambda wins: turn(wins)[0], target))


def policy_of(bot, game, seat):
    """Where the bot rolls. One that uses luck is asked once, and then held to its answer."""
    target, roll, rng = game.options["target"], game.action("roll"), playout.Rng(seat)
    rolls = np.zeros((target,) * 3, bool)
    for stake, own, rival in np.ndindex(rolls.shape):
        if stake + own < target:
            banked = [rival, own] if seat else [own, rival]
            view = game.from_dict({"turn": seat, "banked": banked, "at_stake": stake}).view(seat)
            rolls[stake, own, rival] = bot(view, view.legal, rng) == roll
    return rolls


def share_against_optimal(bot, game):
    """The bot's exact win share, over both seats. No bot has more than a half."""
    target = game.options["target"]
    best, shares = optimal(target)[1], []
    for seat in 0, 1:
        rolls = policy_of(bot, game, seat)
        own = settled(lambda wins, rolls=rolls: turn(turn(wins, best)[0], rolls)[0], target)
        shares.append(1 - turn(own, best)[0][0, 0] if seat else own[0, 0])
    return float(np.mean(shares))


def trained_share(target, games, seed=1, threads=None):
    """The win share of `train`'s bot against optimal play, and the seconds that it trained."""
    game = playout.load(PIG, target=target)
    began = time.perf_counter()
    model = playout.train(game, games=games, seed=seed, threads=threads)
    seconds = time.perf_counter() - began
    return share_against_optimal(model.bot, game), seconds


def optimal_bot(game):
    rolls, roll, hold = optimal(game.options["target"])[1], game.action("roll"), game.action("hold")

    def bot(view, legal, rng):
        return roll if roll in legal and rolls[view.at_stake, *view.banked[:2]] else hold

    return bot


def test_the_first_seat_has_its_known_advantage():
    assert optimal(100)[0][0, 0] == pytest.approx(0.5306, abs=5e-5)


def test_optimal_play_has_a_half_against_itself():
    game = playout.load(PIG, target=20)
    assert share_against_optimal(optimal_bot(game), game) == pytest.approx(0.5, abs=1e-9)


def test_an_exact_share_is_what_the_engine_plays():
    def timid(view, legal, rng):
        return legal[0] if view.at_stake < 8 else legal[-1]

    game = playout.load(PIG, target=20)
    best = optimal_bot(game)
    first = playout.simulate(game, [timid, best], games=20_000, seed=1).win_share[0]
    second = playout.simulate(game, [best, timid], games=20_000, seed=2).win_share[1]
    exact = share_against_optimal(timid, game)
    assert exact < 0.45
    assert (first + second) / 2 == pytest.approx(exact, abs=0.01)


def test_a_trained_model_is_nearly_optimal():
    """Up to a target of about 30 it is best never to hold, which would be too easy to learn."""
    share, _ = trained_share(target=50, games="8k")
    assert 0.485 <= share <= 0.5 + 1e-9


if __name__ == "__main__":
    share, seconds = trained_share(100, sys.argv[1])
    print(f"{share:.2%} against optimal play, after {seconds:.0f} s of training")
