"""Seats that move at once, and a choice that interrupts a round."""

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
    Rules,
    Seat,
    action,
)

DECK = Deck(range(1, 105))
ROWS, ROW_LENGTH, HAND_SIZE = 4, 5, 10
NONE = -1


def heads_on(card: int) -> int:
    if card == 55:
        return 7
    for divisor, heads in (11, 5), (10, 3), (5, 2):
        if card % divisor == 0:
            return heads
    return 1


class SixNimmt(Rules):
    """One deal of 6 nimmt!: whoever lays the sixth card of a row takes the other five."""

    players: Any = 4, 2, 3, 5, 6, 7, 8
    stock = Cards(DECK, NOBODY, full=True)
    hands = Cards(DECK, OWNER)[PLAYERS]
    face_down = Cards(DECK, OWNER)[PLAYERS]
    face_up = Cards(DECK)[PLAYERS]
    rows = Cards(DECK)[ROWS]
    discards = Cards(DECK)
    heads = Int(0, sum(map(heads_on, DECK.cards)))[PLAYERS]
    too_low = Seat(start=NONE)  # whose card fits no row

    def setup(self, chance: Chance) -> None:
        for row in self.rows:
            self.stock.deal(row, chance)
        for hand in self.hands:
            for _ in range(HAND_SIZE):
                self.stock.deal(hand, chance)

    def acts(self, seat: int) -> bool:
        if self.too_low != NONE:
            return seat == self.too_low
        return len(self.face_down[seat]) == 0

    def legal(self, seat: int, offer: Offer) -> None:
        if seat == self.too_low:
            for row in range(ROWS):
                offer.take(row)
        else:
            for card in self.hands[seat]:
                offer.play(card)

    @action(card=DECK.cards)
    def play(self, seat: int, card: int, chance: Chance) -> None:
        self.hands[seat].give(card, self.face_down[seat])
        if all(len(chosen) > 0 for chosen in self.face_down):
            for each in range(self.players):
                self.face_down[each].give_all(self.face_up[each])
            self.lay_cards()

    @action(row=range(ROWS))
    def take(self, seat: int, row: int, chance: Chance) -> None:
        self.collect(seat, row)
        self.face_up[seat].give_all(self.rows[row])
        self.too_low = NONE
        self.lay_cards()

    def lay_cards(self) -> None:
        """Lays the cards that are face up, from the lowest, until one fits no row."""
        while any(len(cards) > 0 for cards in self.face_up):
            seat = self.next_to_lay()
            row = self.row_for(min(self.face_up[seat]))
            if row == NONE:
                self.too_low = seat
                return
            if len(self.rows[row]) == ROW_LENGTH:
                self.collect(seat, row)
            self.face_up[seat].give_all(self.rows[row])
        self.over = len(self.hands[0]) == 0

    def next_to_lay(self) -> int:
        first, lowest = NONE, DECK.total + 1
        for seat in range(self.players):
            for card in self.face_up[seat]:
                if card < lowest:
                    first, lowest = seat, card
        return first

    def row_for(self, card: int) -> int:
        """The row that ends closest below the card."""
        best, closest = NONE, 0
        for row in range(ROWS):
            end = max(self.rows[row])
            if closest < end < card:
                best, closest = row, end
        return best

    def collect(self, seat: int, row: int) -> None:
        self.heads[seat] += sum(heads_on(card) for card in self.rows[row])
        self.rows[row].give_all(self.discards)

    def score(self, seat: int) -> int:
        return -self.heads[seat]
