"""Chance, an option, and a rating of moves."""

from typing import Any

from playout.rules import PLAYERS, Chance, Int, Move, Offer, Option, Rules, action


class Pig(Rules):
    """Roll the die as often as you dare: a 1 loses all that you have not banked."""

    players: Any = range(2, 7)
    target = Option(100, 10, 500, help="the points that win")
    banked = Int(0, 505)[PLAYERS]
    at_stake = Int(0, 505)

    def legal(self, seat: int, offer: Offer) -> None:
        offer.hold()
        if self.banked[seat] + self.at_stake < self.target:
            offer.roll()

    @action()
    def roll(self, seat: int, chance: Chance) -> None:
        pips = chance.below(6) + 1
        if pips > 1:
            self.at_stake += pips
        else:
            self.end_turn()

    @action()
    def hold(self, seat: int, chance: Chance) -> None:
        self.banked[seat] += self.at_stake
        self.over = self.banked[seat] >= self.target
        self.end_turn()

    def end_turn(self) -> None:
        self.at_stake = 0
        self.turn = (self.turn + 1) % self.players

    def score(self, seat: int) -> int:
        return self.banked[seat]

    def rate(self, seat: int, move: Move) -> float:
        """A roll gains 4 on average five times in six, and else loses the stake."""
        return (5 * 4 - self.at_stake) / 6 if move.kind == "roll" else 0.0
