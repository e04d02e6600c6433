"""Cards with names, ordered piles, cards that one seat gets to see, and a tie-break."""

from enum import IntEnum
from typing import Any

from playout.rules import (
    NOBODY,
    OWNER,
    PLAYERS,
    Cards,
    Chance,
    Deck,
    Int,
    Offer,
    Pile,
    Rules,
    action,
)


class Card(IntEnum):
    GUARD = 1
    PRIEST = 2
    BARON = 3
    HANDMAID = 4
    PRINCE = 5
    KING = 6
    COUNTESS = 7
    PRINCESS = 8


COPIES = [5, 2, 2, 2, 2, 1, 1, 1]
DECK = Deck(card for card, copies in zip(Card, COPIES, strict=True) for _ in range(copies))
GUESSES = [card for card in Card if card != Card.GUARD]
AIMED = [Card.PRIEST, Card.BARON, Card.PRINCE, Card.KING]


class LoveLetter(Rules):
    """One round of Love Letter: be the last one in, or end with the highest card."""

    players: Any = 4, 2, 3
    moves_are_public = True
    stock = Pile(DECK, NOBODY, full=True)  # its bottom card is the one that is set aside
    hands = Cards(DECK, OWNER)[PLAYERS]
    discards = Pile(DECK)[PLAYERS]
    removed = Cards(DECK)
    protected = Int(0, 1)[PLAYERS]

    def setup(self, chance: Chance) -> None:
        if self.players == 2:
            for _ in range(3):
                self.stock.draw(self.removed)
        for hand in self.hands:
            self.stock.draw(hand)
        self.stock.draw(self.hands[0])

    def legal(self, seat: int, offer: Offer) -> None:
        hand = self.hands[seat]
        if Card.COUNTESS in hand and (Card.KING in hand or Card.PRINCE in hand):
            offer.play(Card.COUNTESS)
            return
        rivals = [one for one in range(self.players) if one != seat and self.is_exposed(one)]
        for card in hand:
            if card == Card.GUARD and rivals:
                for target in rivals:
                    for guess in GUESSES:
                        offer.guard(target, guess)
            elif card == Card.PRINCE or (card in AIMED and rivals):
                for target in rivals:
                    offer.aim(card, target)
                if card == Card.PRINCE:
                    offer.aim(card, seat)
            else:
                offer.play(card)

    @action(card=Card)
    def play(self, seat: int, card: int, chance: Chance) -> None:
        """A card that needs no target, or has none."""
        self.discard(seat, card)
        self.protected[seat] = card == Card.HANDMAID
        self.end_turn()

    @action(target=PLAYERS, guess=GUESSES)
    def guard(self, seat: int, target: int, guess: int, chance: Chance) -> None:
        self.discard(seat, Card.GUARD)
        if guess in self.hands[target]:
            self.knock_out(target)
        self.end_turn()

    @action(card=AIMED, target=PLAYERS)
    def aim(self, seat: int, card: int, target: int, chance: Chance) -> None:
        self.discard(seat, card)
        mine, theirs = self.hands[seat], self.hands[target]
        if card == Card.PRIEST:
            theirs.show(max(theirs), to=seat)
        elif card == Card.BARON:
            theirs.show(max(theirs), to=seat)
            mine.show(max(mine), to=target)
            if max(mine) != max(theirs):
                self.knock_out(seat if max(mine) < max(theirs) else target)
        elif card == Card.KING:
            mine.swap(theirs)
        elif Card.PRINCESS in theirs:
            self.knock_out(target)
        else:
            self.discard(target, max(theirs))
            self.stock.draw(theirs)
        self.end_turn()

    def is_exposed(self, seat: int) -> bool:
        return len(self.hands[seat]) > 0 and not self.protected[seat]

    def discard(self, seat: int, card: int) -> None:
        self.hands[seat].give(card, self.discards[seat])
        if card == Card.PRINCESS:
            self.knock_out(seat)

    def knock_out(self, seat: int) -> None:
        self.hands[seat].give_all(self.discards[seat])

    def end_turn(self) -> None:
        if len(self.stock) <= 1 or sum(len(hand) > 0 for hand in self.hands) <= 1:
            self.over = True
            return
        self.turn = (self.turn + 1) % self.players
        while len(self.hands[self.turn]) == 0:
            self.turn = (self.turn + 1) % self.players
        self.protected[self.turn] = False
        self.stock.draw(self.hands[self.turn])

    def score(self, seat: int) -> int:
        return max(self.hands[seat], default=0)

    def tie_break(self, seat: int) -> int:
        return sum(self.discards[seat]) if len(self.hands[seat]) > 0 else 0
