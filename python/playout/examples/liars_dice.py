"""Hidden dice."""

from playout.rules import OWNER, PLAYERS, Chance, Die, Int, Offer, Rules, Seat, action

COUNTS, FACES = range(1, 3), range(1, 7)
WILD = 6


class LiarsDice(Rules):
    """Bid on what two hidden dice show, or call the last bid a lie."""

    dice = Die(6, OWNER)[PLAYERS]
    bid_count = Int(0, 2)
    bid_face = Int(0, 6)
    winner = Seat(start=-1)

    def setup(self, chance: Chance) -> None:
        for seat in range(self.players):
            self.dice[seat] = chance.below(6) + 1

    def legal(self, seat: int, offer: Offer) -> None:
        if self.bid_count > 0:
            offer.doubt()
        for count in COUNTS:
            for face in FACES:
                if count > self.bid_count or (count == self.bid_count and face > self.bid_face):
                    offer.bid(count, face)

    @action(count=COUNTS, face=FACES)
    def bid(self, seat: int, count: int, face: int, chance: Chance) -> None:
        self.bid_count, self.bid_face = count, face
        self.turn = 1 - seat

    @action()
    def doubt(self, seat: int, chance: Chance) -> None:
        matches = sum(die in (self.bid_face, WILD) for die in self.dice)
        self.winner = seat if matches < self.bid_count else 1 - seat
        self.over = True

    def score(self, seat: int) -> int:
        return 1 if seat == self.winner else 0
