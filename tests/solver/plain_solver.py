"""A plain memoised solver on SciPy's HiGHS: whole hands, no symmetry, one program a matrix."""

from functools import cache

import numpy as np
from scipy.optimize import linprog


def matrix_value(payoffs):
    """The value of a zero-sum game to its row player."""
    return _matrix_value(tuple(map(tuple, payoffs.tolist())))


@cache  # many positions, also under other rules, have the same matrix
def _matrix_value(entries):
    payoffs = np.array(entries)
    rows, columns = payoffs.shape
    if rows == 1:
        return payoffs.min()
    result = linprog(
        c=[0] * rows + [-1],
        A_ub=np.hstack([-payoffs.T, np.ones((columns, 1))]),
        b_ub=np.zeros(columns),
        A_eq=[[1] * rows + [0]],
        b_eq=[1],
        bounds=[(0, None)] * rows + [(None, None)],
        method="highs",
    )
    assert result.success
    return -result.fun


def without(cards, card):
    return tuple(other for other in cards if other != card)


class PlainSolver:
    """Hands and prizes are ascending tuples of card values."""

    def __init__(self, ties="carry", prizes="shuffled", objective="points"):
        self.ties = ties
        self.prizes = prizes
        self.objective = objective
        self.value = cache(self._value)

    def before_prize(self, mine, theirs, left, carry=0, lead=0):
        if not left:
            return 0 if self.objective == "points" else (1 + np.sign(lead)) / 2
        turned = {"shuffled": left, "ascending": left[:1], "descending": left[-1:]}[self.prizes]
        values = [self.value(mine, theirs, without(left, p), carry + p, lead) for p in turned]
        return sum(values) / len(values)

    def payoffs(self, mine, theirs, left, pot, lead):
        def payoff(my_bid, their_bid):
            gain = pot * ((my_bid > their_bid) - (my_bid < their_bid))
            carry = pot if my_bid == their_bid and self.ties == "carry" else 0
            rest = without(mine, my_bid), without(theirs, their_bid), left, carry
            if self.objective == "points":
                return gain + self.before_prize(*rest)
            return self.before_prize(*rest, lead + gain)

        return np.array([[payoff(a, b) for b in theirs] for a in mine], dtype=float)

    def _value(self, mine, theirs, left, pot, lead):
        return matrix_value(self.payoffs(mine, theirs, left, pot, lead))
