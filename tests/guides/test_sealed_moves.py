"""In a user's game, the seat that is asked last must mix its moves as the first does."""

import numpy as np
import pytest

import playout
from playout.rules import OWNER, PLAYERS, Die, Int, Rules, action

PAYS = ((0, -1, 2), (1, 0, -1), (-2, 1, 0))  # rock, paper and scissors; rock wins double
SOLUTION = [0.25, 0.5, 0.25]


class Roshambo(Rules):
    players = 2, 3
    has_chosen = Int(0, 1)[PLAYERS]
    chosen = Int(0, 2, seen_by=OWNER)[PLAYERS]
    points = Int(-4, 4)[PLAYERS]
    rounds = Int(0, 2)

    def acts(self, seat):
        return not self.has_chosen[seat]

    def legal(self, seat, offer):
        for sign in range(3):
            offer.show(sign)

    @action(sign=range(3))
    def show(self, seat, sign, chance):
        self.chosen[seat], self.has_chosen[seat] = sign, True
        if all(self.has_chosen):
            for one in range(self.players):
                self.points[one] = sum(PAYS[self.chosen[one]][other] for other in self.chosen)
            self.chosen[:] = self.has_chosen[:] = 0
            self.rounds += 1
            self.over = self.rounds == 2

    def imagine(self, seat, chance):
        for rival in range(self.players):
            if rival != seat and self.has_chosen[rival]:
                self.chosen[rival] = chance.below(3)
        return True

    def score(self, seat):
        return self.points[seat]


class Wager(Rules):
    """A secret that is luck: the bet wins unless the die shows 1."""

    die = Die(6, OWNER)[PLAYERS]
    points = Int(-1, 1)

    def setup(self, chance):
        for seat in range(2):
            self.die[seat] = 1 + chance.below(6)

    def legal(self, seat, offer):
        offer.bet(0)
        offer.bet(1)

    @action(stake=range(2))
    def bet(self, seat, stake, chance):
        self.points = stake if self.die[1] > 1 else -stake
        self.over = True

    def score(self, seat):
        return 0 if seat else self.points


def margin(view):
    return (view.points[0] - view.points[1]) / 100


def mixture(bot, seat, players=2):
    state = playout.load(Roshambo, players=players).start(1)
    for earlier in range(seat):
        state.apply(earlier, 0)
    advice = playout.advise(state.view(seat), playout.bot(bot, value=margin), seed=1)
    return np.array([one.probability for one in sorted(advice, key=lambda one: one.action)])


@pytest.mark.parametrize("seat", [0, 1])
@pytest.mark.parametrize("bot", ["learned", "mcts:iterations=200,depth=1"])
def test_both_seats_find_the_solution(bot, seat):
    assert mixture(bot, seat) == pytest.approx(SOLUTION, abs=0.01)


def test_the_last_of_three_seats_mixes():
    assert mixture("learned", 2, players=3).max() < 0.9


def test_luck_is_not_taken_for_a_rivals_choice():
    view = playout.load(Wager).start(1).view(0)
    assert playout.bot("learned", value=lambda view: 0)(view, view.legal, playout.Rng(1)) == 1
