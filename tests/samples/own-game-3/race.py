
from playout.rules import PLAYERS, Int, Option, Rules, action

class Race(Rules):
    """First past the post."""

    goal = Option(6, 2, 20)
    place = Int(0, 30)[PLAYERS]
    moves = Int(0, 1000)
    played = Int(0, 1)

    def legal(self, seat, offer):
        offer.walk()
        offer.leap()

    @action()
    def walk(self, seat, chance):
        self.advance(seat, 1)

    @action()
    def leap(self, seat, chance):
        self.advance(seat, 3 * chance.below(2))

    def advance(self, seat, steps):
        self.place[seat] += steps
        self.moves += 1
        self.over = self.place[seat] >= self.goal
        self.turn = 1 - seat

    def score(self, seat):
        return self.place[seat]
