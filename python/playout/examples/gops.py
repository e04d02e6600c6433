"""Sealed bids. The rules are those of the built-in GOPS at its default options."""

from playout.rules import NOBODY, OWNER, PLAYERS, Cards, Chance, Deck, Int, Offer, Rules, action

VALUES = range(1, 14)
PRIZES = Deck(VALUES)
ALL_POINTS = sum(VALUES)


class Gops(Rules):
    """Bid in secret for each prize. The higher card takes the pot, and a tie carries it over."""

    prizes = Cards(PRIZES, NOBODY, full=True)
    turned = Cards(PRIZES)
    prize = Int(0, 13)
    pot = Int(0, ALL_POINTS)
    points = Int(0, ALL_POINTS)[PLAYERS]
    holds = Int(0, 1, start=1)[PLAYERS, 13]  # a card stays until both bids are shown
    has_bid = Int(0, 1)[PLAYERS]
    sealed = Int(0, 13, seen_by=OWNER)[PLAYERS]

    def setup(self, chance: Chance) -> None:
        self.turn_prize(chance)

    def acts(self, seat: int) -> bool:
        return not self.has_bid[seat]

    def legal(self, seat: int, offer: Offer) -> None:
        for card in VALUES:
            if self.holds[seat][card - 1]:
                offer.bid(card)

    @action(card=VALUES)
    def bid(self, seat: int, card: int, chance: Chance) -> None:
        self.sealed[seat], self.has_bid[seat] = card, True
        if all(self.has_bid):
            self.settle()
            self.over = len(self.prizes) == 0
            if not self.over:
                self.turn_prize(chance)

    def turn_prize(self, chance: Chance) -> None:
        self.prize = self.prizes.deal(self.turned, chance)
        self.pot += self.prize

    def settle(self) -> None:
        for seat, card in enumerate(self.sealed):
            self.holds[seat][card - 1] = False
            if card > self.sealed[1 - seat]:
                self.points[seat] += self.pot
                self.pot = 0
        self.sealed[:] = 0
        self.has_bid[:] = False

    def imagine(self, seat: int, chance: Chance) -> bool:
        """A rival who has bid may have chosen any card that they hold."""
        rival = 1 - seat
        if self.has_bid[rival]:
            cards = [card for card in VALUES if self.holds[rival][card - 1]]
            self.sealed[rival] = cards[chance.below(len(cards))]
        return True

    def score(self, seat: int) -> int:
        return self.points[seat]
