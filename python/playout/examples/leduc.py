"""Hidden hands, a public card, and phases with names."""

from enum import IntEnum

from playout.rules import (
    NOBODY,
    OWNER,
    PLAYERS,
    Cards,
    Chance,
    Deck,
    Int,
    Named,
    Offer,
    Rules,
    Seat,
    action,
)


class Card(IntEnum):
    JACK = 0
    QUEEN = 1
    KING = 2


class Round(IntEnum):
    FIRST = 0
    SECOND = 1


DECK = Deck([*Card, *Card])
RAISE_BY = [2, 4]  # in each round
MOST_RAISES = 2


class Leduc(Rules):
    """Leduc poker: a card each, one on the board, and two rounds of betting."""

    stock = Cards(DECK, NOBODY, full=True)
    hands = Cards(DECK, OWNER)[PLAYERS]
    board = Cards(DECK)
    round = Named(Round)
    stakes = Int(1, 13)[PLAYERS]
    raises = Int(0, MOST_RAISES)
    folded = Seat(start=-1)

    def setup(self, chance: Chance) -> None:
        for hand in self.hands:
            self.stock.deal(hand, chance)

    def legal(self, seat: int, offer: Offer) -> None:
        offer.call()
        if self.stakes[seat] < self.stakes[1 - seat]:
            offer.fold()
        if self.raises < MOST_RAISES:
            offer.bet()

    @action()
    def fold(self, seat: int, chance: Chance) -> None:
        self.folded, self.over = seat, True

    @action()
    def call(self, seat: int, chance: Chance) -> None:
        """Checks, or calls a bet."""
        self.stakes[seat] = max(self.stakes)
        self.turn = 1 - seat
        if seat == 1 or self.raises:
            self.end_round(chance)

    @action()
    def bet(self, seat: int, chance: Chance) -> None:
        """Bets, or raises a bet."""
        self.stakes[seat] = max(self.stakes) + RAISE_BY[self.round]
        self.raises += 1
        self.turn = 1 - seat

    def end_round(self, chance: Chance) -> None:
        if self.round == Round.SECOND:
            self.over = True
        else:
            self.stock.deal(self.board, chance)
            self.round, self.raises, self.turn = Round.SECOND, 0, 0

    def rank(self, seat: int) -> int:
        """A pair beats any single card, and any card beats a fold."""
        if seat == self.folded:
            return -1
        card = max(self.hands[seat])
        return Card.KING + 1 if card in self.board else card

    def score(self, seat: int) -> int:
        lead = self.rank(seat) - self.rank(1 - seat)
        if lead == 0:
            return 0
        return min(self.stakes) if lead > 0 else -min(self.stakes)
