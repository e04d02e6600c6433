"""The Python that rules may use means the same in both modes."""

import dataclasses
import enum
import itertools
import math
from typing import NamedTuple

import numpy as np
import pytest

import playout
from playout.rules import PLAYERS, Cards, Deck, Int, Named, Rules, Seat, action
from tests.own_games.modes import both_modes, play


class Colour(enum.IntEnum):
    RED = 1
    BLUE = 2
    GREEN = 5


class Tile(NamedTuple):
    name: str
    cost: int
    neighbours: list[int]


@dataclasses.dataclass(frozen=True)
class Prices:
    low: int
    high: int


DECK = Deck([1, 2, 2, 70, 130])
PRIMES = [2, 3, 5, 7]
ROADS = [[1], [0, 2, 3], [], [1]]
RAGGED = ((1,), (2, 3))
WORTH = {Colour.RED: 10, Colour.GREEN: 50, Colour.BLUE: 20}
BY_NAME = {"wood": 3, "ore": 4}
BY_SQUARE = {(0, 1): [5, 6], (2, 2): [7]}
TILES = [Tile("farm", 2, [1]), Tile("mine", 6, [0, 1])]
PRICES = Prices(3, 9)
CORNERS = {0, 2, 6, 8}
WEIGHTS = np.array([[1, 2], [3, 4]])
SMALL = np.array([4], np.int8)
HALVES = [0.5, 1]


def doubled(number, times=2):
    return number * times


def first_of(game):
    return game.row[0] + game.bonus(1)


class Base(Rules):
    players = (3, 2)
    LIMIT = 11

    def bonus(self, extra):
        return 100 + extra


class Language(Base):
    row = Int(-9, 9)[4]
    other = Int(-9, 9)[4]
    grid = Int(0, 300)[2, PLAYERS]
    hand = Cards(DECK, full=True)
    rest = Cards(DECK)
    colour = Named(Colour)
    owner = Seat(start=-1)
    found = Int(-10_000, 10_000)[14]

    def setup(self, chance):
        self.row[:] = [3, -1, 4, 1]
        self.other[1:3] = 7

    def legal(self, seat, offer):
        offer.constants()
        offer.rows()
        offer.builtins()
        offer.cards()
        offer.methods()
        offer.idioms()
        for colour in Colour:
            offer.paint(target=seat, colour=colour)

    def note(self, numbers):
        for place, number in enumerate(numbers):
            self.found[place] = number

    @action()
    def constants(self, seat, chance):
        one, steps = seat + 1, 0
        for start, roads in enumerate(ROADS):
            for end in roads:
                steps += start * end
        self.note(
            [
                PRIMES[one] + PRIMES[-one] + sum(PRIMES[1:3]),
                steps + len(RAGGED[one]),
                WORTH[Colour.GREEN] + WORTH[one] + WORTH.get(4, -1),
                sum(key * value for key, value in WORTH.items()),
                BY_NAME["ore"] + ("wood" in BY_NAME) + max(BY_NAME.values()),
                BY_SQUARE[seat, one][1],
                TILES[one].cost + len(TILES[one].neighbours) + (TILES[seat].name == "farm"),
                PRICES.high + DECK.total + DECK.counts[2],
                (2 in CORNERS) + (one in CORNERS) + (one in {1, 3}),
                WEIGHTS[one, seat] + int(HALVES[seat] * 4) + int(math.sqrt(16)),
                PRIMES.index(5) + PRIMES.count(7),
            ]
        )

    @action()
    def rows(self, seat, chance):
        before = self.row[:]
        self.row[0] = 0
        self.grid[1, 2] = 300
        either = self.row if seat else self.other
        self.note(
            [
                before[0] + sum(self.row[1:]) + len(self.row[::2]) + self.row[::-1][0],
                self.grid[1][2] + len(self.grid[0]) + len(self.grid),
                either.count(7) + either.index(7) + (4 in self.row) + (5 in self.row),
                (self.row == self.other) + 2 * (self.row != before) + 4 * (self.row == self.row[:]),
                min(self.row) + max(self.other),
                sum([a * b for a, b in zip(self.row, self.other)]),  # noqa: B905
                -7 % self.players + (seat + 4) % self.players + 7 % -self.players,
            ]
        )

    @action()
    def builtins(self, seat, chance):
        self.note(
            [
                int(any(self.row[at] > 3 for at in range(99))),  # it must stop early
                int(all(x > 0 for x in self.row)) + 2 * all(self.row) + 4 * any(self.other),
                sum(x * y for x in self.row if x > 1 for y in PRIMES if y > x + seat),
                max(x % 4 for x in self.row),
                max(range(4), key=lambda at: self.row[at]),
                min(self.row, key=abs) + max([x for x in self.row if x > 50], default=-7),
                sorted(self.row)[1] + 10 * sorted(self.row, key=doubled, reverse=True)[0],
                next((at for at in range(4) if self.row[at] == 4), -1),
                next(x for x in reversed(self.row) if x > 1),
                sum(sum(y for y in range(x)) for x in self.row),
                len(set(PRIMES[:])),
                sum([at for at in reversed(range(3))][:2]),  # noqa: C416
            ]
        )

    @action()
    def cards(self, seat, chance):
        counted = self.hand.count(2) + self.hand.count(-1) + self.hand.count(500)
        extremes = min(self.hand) + max(self.hand)
        for card in self.hand:
            self.hand.give(card, to=self.rest)
            self.rest.give_all(self.rest)
        self.note([counted, extremes, sum(self.rest), int(not self.hand), int(70 in self.rest)])

    @action()
    def methods(self, seat, chance):
        self.note(
            [
                self.factorial(5),
                self.bonus(extra=2),
                self.total,
                first_of(self),
                self.LIMIT,
                doubled(4, times=3),
                self.even(7),
            ]
        )

    @action()
    def idioms(self, seat, chance):
        def scaled(number, times=2, plus=0):
            return number * times + plus + self.row[0]

        assert seat == 0, f"seat {seat:02d} is to act"
        self.note(
            [
                sum(map(abs, self.row)) + sum(map(doubled, self.hand)),
                sum(filter(lambda x: x > self.row[3], self.row)),
                scaled(2, plus=1) + scaled(times=3, number=1),
                int(any(scaled(x) > 10 for x in self.row)),
                Colour(seat + 5) + len({x % 2 for x in self.row}),
                sum(at * x for at, x in enumerate(self.row, start=1)),
                sum(a * b for a, b in zip(self.row, self.other, strict=True)),
                SMALL[0] * 100,
            ]
        )

    @action(colour=Colour, target=PLAYERS)
    def paint(self, seat, colour, target, chance):
        self.colour, self.owner = colour, target

    def bonus(self, extra):
        return super().bonus(extra) + 1

    def factorial(self, n):
        return 1 if (less := n - 1) < 0 else n * self.factorial(less)

    def even(self, n):
        return 1 if n == 0 else self.odd(n - 1)

    def odd(self, n):
        return 0 if n == 0 else self.even(n - 1)

    @property
    def total(self):
        return sum(self.row)

    def rate(self, seat, move):
        if move.kind in ("rows", "cards"):
            return 0.5
        return move.colour if move.kind == "paint" else -1

    def score(self, seat):
        return 0


@pytest.mark.early
@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("constants", [18, 10, 59, 300, 9, 6, 9, 16, 2, 9, 3]),
        ("rows", [10, 305, 4, 6, 6, 21, 1]),
        ("builtins", [1, 6, 84, 3, 2, -8, 41, 2, 4, 9, 4, 3]),
        ("cards", [2, 131, 205, 1, 1]),
        ("idioms", [419, 7, 14, 1, 7, 17, 21, 400]),
        ("methods", [120, 103, 7, 105, 11, 12, 0]),
    ],
)
def test_both_modes_give_what_python_does(name, expected):
    for game in both_modes(Language):
        assert play(game.start(0), name).to_dict()["found"][: len(expected)] == expected
    assert playout.load(Language)._type.is_compiled


def test_choices_have_names():
    for game in both_modes(Language):
        state = play(game.start(0), "paint green 0")
        assert (state.to_dict()["colour"], state.view(0).colour) == ("green", Colour.GREEN)
        assert [state.view(seat).owner for seat in range(3)] == [0, 2, 1]
        assert game.labels["colour"][5] == "green"
        assert game.actions[game.action("paint blue 2")].tolist() == (6, 2, 2)


def test_actions_count_the_seats_in_play():
    assert [len(playout.load(Language, players=count).actions) for count in (2, 3)] == [12, 15]
    two = playout.load(Language, players=2)
    assert [two.action_name(one) for one in two.start(0).legal(0)[6:]] == [
        "paint red 0",
        "paint blue 0",
        "paint green 0",
    ]


def test_rate_makes_a_greedy_bot():
    for game in both_modes(Language):
        opinions = playout.advise(game.start(0).view(0), "greedy", seed=0).opinions
        assert [one.rating for one in opinions] == [5, 2, 1, 0.5, 0.5, -1, -1, -1, -1]


class Arithmetic(Rules):
    players = 2
    left = Int(-9, 9)
    right = Int(0, 999)
    found = Int(0, 999)

    def legal(self, seat, offer):
        for sign in range(8):
            offer.work_out(sign)

    @action(sign=range(8))
    def work_out(self, seat, sign, chance):
        left, right = self.left, self.right
        match sign:
            case 0:
                left >>= right
            case 1:
                left <<= right
            case 2:
                left **= right
            case 3:
                left = math.floor(left * 1e18) * right
            case 4:
                for _ in range(right):
                    left += left
            case 5:
                for _ in range(right):
                    left -= -left
            case 6:
                left = pow(left, right)
            case 7:
                left = int(left * 2.0**right)
        self.found = left % 997

    def score(self, seat):
        return 0


@pytest.mark.parametrize("sign", range(8))
def test_a_whole_number_is_right_or_is_refused_past_64_bits(sign):
    game = playout.load(Arithmetic)
    for left, right in itertools.product([-3, -1, 0, 1, 2, 5], [0, 1, 9, 39, 62, 63, 64, 65, 999]):
        exact = [left >> right, left << right, left**right, left * 10**18 * right]
        exact = [*exact, left << right, left << right, left**right, left << right][sign]
        state = game.from_dict({"left": left, "right": right})
        if -(2**63) <= exact < 2**63:
            assert play(state, f"work_out {sign}").to_dict()["found"] == exact % 997
        else:
            with pytest.raises(playout.RulesError, match="beyond 64 bits"):
                play(state, f"work_out {sign}")
