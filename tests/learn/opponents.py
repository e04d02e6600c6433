"""Opponents, and a small game in which seats move at once and hold a secret."""

import numpy as np

import playout
from playout.rules import OWNER, PLAYERS, Die, Int, Rules, action


class Pennies(Rules):
    """Each seat has a hidden die, and shows a side. Seat 0 wins if the sides are the same."""

    die = Die(6, seen_by=OWNER)[PLAYERS]
    has_shown = Int(0, 1)[PLAYERS]
    side = Int(0, 1, seen_by=OWNER)[PLAYERS]

    def setup(self, chance):
        for seat in range(2):
            self.die[seat] = 1 + chance.below(6)

    def acts(self, seat):
        return not self.has_shown[seat]

    def legal(self, seat, offer):
        offer.show(0)
        offer.show(1)

    @action(side=range(2))
    def show(self, seat, side, chance):
        self.side[seat], self.has_shown[seat] = side, 1
        self.over = all(self.has_shown)

    def imagine(self, seat, chance):
        if self.has_shown[1 - seat]:
            self.side[1 - seat] = chance.below(2)
        return True

    def score(self, seat):
        return int((self.side[0] == self.side[1]) == (seat == 0))


def highest(view, legal, rng):
    return legal[-1]


@playout.batched
def highest_batched(views, mask, rng):
    return mask.shape[1] - 1 - mask[:, ::-1].argmax(axis=1)


class Highest:
    def __call__(self, view, legal, rng):
        return legal[-1]


# Two mixed strategies for GOPS, which say what their chances are.
@playout.compiled
def near_the_prize(view, legal, rng):
    weights = np.empty(len(legal))
    for place in range(len(legal)):
        weights[place] = 1 / (1 + abs(legal[place] + 1 - view.prize)) ** 2
    drawn = np.searchsorted(weights.cumsum(), rng.random() * weights.sum())
    return playout.Choice(legal[min(drawn, len(legal) - 1)], policy=weights)


@playout.compiled
def all_or_nothing(view, legal, rng):
    boldness = min(0.9, view.pot / 8)
    weights = np.zeros(len(legal))
    weights[0] += 1 - boldness
    weights[-1] += boldness
    return playout.Choice(legal[-1] if rng.random() < boldness else legal[0], policy=weights)
