"""The peer takes most of a minute at 6 cards, so it runs once."""

import pytest

from playout.gops import solve
from tests.solver.plain_solver import PlainSolver

SUIT = (1, 2, 3, 4, 5, 6)


def solves(game, objective="points", repeats=1, threads=1):
    def work():
        for _ in range(repeats):
            solve(game, objective, threads=threads)
        return repeats

    return work


@pytest.mark.parametrize("ties", ["discard", "carry"])
def test_against_scipy(ratio, ties):
    def peer():
        assert PlainSolver(ties).before_prize(SUIT, SUIT, SUIT) == pytest.approx(0, abs=1e-6)
        return 1

    work = solves(f"gops:cards=6,ties={ties}", repeats=200)
    ratio(f"GOPS solve, 6 cards, ties={ties}, to SciPy", work, peer, 1000, "solves", rounds=1)


def test_two_threads(ratio):
    two, one = (solves("gops:cards=10", threads=threads) for threads in (2, 1))
    ratio("GOPS solve, 10 cards, two threads to one", two, one, unit="solves", rounds=3)
