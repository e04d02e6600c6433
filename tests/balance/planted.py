"""A sound little game, and its variants with one flaw planted in each."""

from playout.rules import PLAYERS, Int, Option, Rules, action

ROUNDS = 8


class Sound(Rules):
    """Each round a seat sees a die, and keeps it or rolls again. Lots decide who starts."""

    players = range(2, 5)
    head_start = Option(0, -20, 20)
    points = Int(-99, 999)[PLAYERS]
    die = Int(0, 6)
    turns = Int(0, 99)

    def setup(self, chance):
        self.points[0] = self.head_start
        self.turn = chance.below(self.players)
        self.die = chance.below(6) + 1

    def legal(self, seat, offer):
        offer.keep()
        offer.again()

    @action()
    def keep(self, seat, chance):
        self.gain(seat, self.die, chance)

    @action()
    def again(self, seat, chance):
        self.gain(seat, chance.below(6) + 1, chance)

    def gain(self, seat, points, chance):
        self.points[seat] += points + self.bonus(seat)
        self.turns += 1
        self.over = self.turns == ROUNDS * self.players
        self.turn = (seat + 1) % self.players
        self.die = chance.below(6) + 1

    def bonus(self, seat):
        return 0

    def score(self, seat):
        return self.points[seat]


class OnlyLoses(Sound):
    def legal(self, seat, offer):
        offer.keep()
        offer.again()
        offer.sulk()

    @action()
    def sulk(self, seat, chance):
        self.gain(seat, -2, chance)


class Dominant(Sound):
    def legal(self, seat, offer):
        offer.keep()
        offer.again()
        offer.cheat()

    @action()
    def cheat(self, seat, chance):
        self.gain(seat, 7 + chance.below(6), chance)


class Runaway(Sound):
    """Whoever has had a better first turn gains more in each later one."""

    def bonus(self, seat):
        rounds_done = self.turns // self.players
        rival = (seat + 1) % self.players
        even = 4 * (self.turns % self.players)  # the rival has already moved in this round
        return 3 if rounds_done > 0 and self.points[seat] + even > self.points[rival] else 0


class Lottery(Sound):
    @action()
    def keep(self, seat, chance):
        self.gain(seat, chance.below(6) + 1, chance)


class OnePoorValue(Sound):
    """Of one kind of action, a single one is useless."""

    def legal(self, seat, offer):
        for dice in range(3):
            offer.take(dice)

    @action(dice=range(3))
    def take(self, seat, dice, chance):
        self.gain(seat, self.die if dice == 1 else chance.below(6) + 1 if dice else -2, chance)


class Breaks(Sound):
    """With a head start of 1 at once, and with one of 2 only in the games of good players."""

    def bonus(self, seat):
        if self.head_start == 1 or (self.head_start == 2 and self.points[seat] > 41):
            return 1 // (self.turns - self.turns)
        return 0


class Deadlock(Rules):
    """Whoever opens the door loses, so sensible players wait for ever."""

    loser = Int(0, 2, start=2)
    weather = Int(0, 99)

    def setup(self, chance):
        self.weather = chance.below(100)
        self.turn = chance.below(2)

    def legal(self, seat, offer):
        offer.wait()
        offer.open()

    @action()
    def wait(self, seat, chance):
        self.turn = 1 - seat

    @action()
    def open(self, seat, chance):
        self.loser = seat
        self.over = True

    def score(self, seat):
        return 0 if seat == self.loser else 1


class Nim(Rules):
    """No chance. Take 1 to 3 of 12 stones, and win with the last: seat 1 can always do so."""

    stones = Int(0, 12, start=12)
    winner = Int(0, 2, start=2)

    def legal(self, seat, offer):
        for count in range(1, min(3, self.stones) + 1):
            offer.take(count)

    @action(count=range(1, 4))
    def take(self, seat, count, chance):
        self.stones -= count
        self.over = self.stones == 0
        self.winner = seat if self.over else 2
        self.turn = 1 - seat

    def score(self, seat):
        return 1 if seat == self.winner else 0


class Overlooked(Sound):
    def legal(self, seat, offer):
        for points in 0, 1, 2, 5, 6:
            offer.take(points)

    @action(points=[0, 1, 2, 5, 6])
    def take(self, seat, points, chance):
        self.gain(seat, points + chance.below(6), chance)
