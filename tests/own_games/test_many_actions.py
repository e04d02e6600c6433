"""With no `rate`, a search has no reason to leave any move out."""

import pytest

import playout
from playout.rules import Int, Rules, action

DOORS = 1500


class Doors(Rules):
    """Everyone sees which door wins."""

    prize = Int(0, DOORS - 1)
    is_found = Int(0, 1)

    def setup(self, chance):
        self.prize = chance.below(DOORS)

    def legal(self, seat, offer):
        for door in range(DOORS):
            offer.open(door)

    @action(door=range(DOORS))
    def open(self, seat, door, chance):
        self.is_found, self.over = door == self.prize, True

    def score(self, seat):
        return self.is_found if seat == 0 else 1 - self.is_found


@pytest.mark.parametrize("name", ["mcts", "lookahead", "learned", "expert"])
def test_the_one_winning_move_is_found(name):
    needs_model = name in ("learned", "expert")
    options = {"value": playout.train(Doors, 2, seed=1)} if needs_model else {}
    result = playout.simulate(Doors, [playout.bot(name, **options), "random"], 10, seed=1)
    assert result.win_share[0] == 1
