"""The smallest game with hidden hands."""

from enum import IntEnum

from playout.rules import NOBODY, OWNER, PLAYERS, Cards, Chance, Deck, Int, Offer, Rules, action


class Card(IntEnum):
    JACK = 0
    QUEEN = 1
    KING = 2


DECK = Deck(Card)


class Kuhn(Rules):
    """Kuhn poker: three cards, an ante of one chip, and at most one bet."""

    stock = Cards(DECK, NOBODY, full=True)
    hands = Cards(DECK, OWNER)[PLAYERS]
    stakes = Int(1, 2)[PLAYERS]

    def setup(self, chance: Chance) -> None:
        for hand in self.hands:
            self.stock.deal(hand, chance)

    def legal(self, seat: int, offer: Offer) -> None:
        offer.decline()
        offer.bet()

    @action()
    def decline(self, seat: int, chance: Chance) -> None:
        """Checks, or folds to a bet."""
        self.over = seat == 1 or self.stakes[1] > self.stakes[0]
        self.turn = 1 - seat

    @action()
    def bet(self, seat: int, chance: Chance) -> None:
        """Bets, or calls a bet."""
        self.stakes[seat] += 1
        self.over = self.stakes[0] == self.stakes[1]
        self.turn = 1 - seat

    def score(self, seat: int) -> int:
        rival = 1 - seat
        if self.stakes[seat] != self.stakes[rival]:
            return self.stakes[seat] - self.stakes[rival]
        has_better_card = max(self.hands[seat]) > max(self.hands[rival])
        return self.stakes[seat] if has_better_card else -self.stakes[seat]
