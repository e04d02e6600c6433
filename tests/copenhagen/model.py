"""Copenhagen in plain Python, on sets of cells. It shares no code or table with the core.

A game is a generator: it yields the options of each decision, and is sent the one chosen.
"""

import functools
import itertools
from collections import Counter

COLOURS = ["red", "yellow", "green", "blue", "purple"]
ABILITIES = ["any_cards", "additional_card", "discount", "change_of_colours", "both_actions"]
DRAWINGS = {
    "red": ["#W", "WW/#.", "WW/#W", ".WW/#WW"],
    "yellow": ["#W", "WW/#.", ".WW/W#.", "W../WWW/..#"],
    "green": ["#W", "#WW", "WWW/.#.", ".W./#WW/.W."],
    "blue": ["#W", "WW/#.", "..W/#WW", "..W/#WW/..W"],
    "purple": ["#W", "#WW", "#WWW", "#WWWW"],
}
COPIES = {2: [2, 2, 2, 1], 3: [2, 3, 2, 1], 4: [3, 3, 3, 1]}
BOARD = {(x, y) for x in range(5) for y in range(9)}
ROWS = [frozenset((x, y) for x in range(5)) for y in range(9)]
COLUMNS = [frozenset((x, y) for y in range(9)) for x in range(5)]
# A bonus is earned when all the cells of one of these sets are filled.
COATS = {
    "race": [ROWS[y] for y in (1, 2, 3, 4, 5, 6, 8)] + COLUMNS[1:],
    "end_card": [{(2, 2)}, {(4, 4)}, {(1, 6)}, {(3, 8)}, ROWS[1], ROWS[3], ROWS[5]],
}


def placements(drawing):
    """Every (cells, brick) inside the facade."""
    marks = {(x, y): m for y, row in enumerate(drawing.split("/")) for x, m in enumerate(row)}
    brick_x, brick_y = next(at for at, mark in marks.items() if mark == "#")
    squares = [(x - brick_x, y - brick_y) for (x, y), mark in marks.items() if mark != "."]
    found = set()
    for _mirrored in range(2):
        squares = [(-x, y) for x, y in squares]
        for _turned in range(4):
            squares = [(y, -x) for x, y in squares]
            for brick in BOARD:
                cells = frozenset((brick[0] + x, brick[1] + y) for x, y in squares)
                if cells <= BOARD:
                    found.add((cells, brick))
    return found


PLACEMENTS = {
    (colour, size): placements(drawing)
    for colour, drawings in DRAWINGS.items()
    for size, drawing in enumerate(drawings, start=2)
}


@functools.cache
def around(cells):
    return {(x + i, y + j) for x, y in cells for i, j in ((1, 0), (-1, 0), (0, 1), (0, -1))}


# A facade stays the same for many decisions, so what follows from it alone is kept.
@functools.lru_cache(64)
def supported_by(filled):
    return frozenset((x, y) for x, y in BOARD - filled if y == 0 or (x, y - 1) in filled)


@functools.lru_cache(1024)
def places_beside(filled, tile):
    supported = supported_by(filled)
    return [
        (cells, brick)
        for cells, brick in PLACEMENTS[tile]
        if cells.isdisjoint(filled) and not cells.isdisjoint(supported)
    ]


@functools.lru_cache(64)
def drawing_of(coloured_cells, bricks):
    colours = dict(coloured_cells)

    def letter(cell):
        initial = colours.get(cell, ".")[0]
        return initial.upper() if cell in bricks else initial

    height = max((y + 1 for _, y in colours), default=0)
    return ["".join(letter((x, y)) for x in range(5)) for y in reversed(range(height))]


class GameOverError(Exception):
    pass


class Player:
    def __init__(self):
        self.hand, self.known = Counter(), Counter()
        self.abilities = {"any_cards": "ready"}
        self.used_ready_all = False
        self.colours, self.bricks = {}, set()
        self.score = 0

    def ready(self, ability):
        return self.abilities.get(ability) == "ready"

    def spend(self, ability):
        assert self.ready(ability)
        self.abilities[ability] = "spent"

    def supported(self):
        return supported_by(frozenset(self.colours))

    def places(self, tile):
        return places_beside(frozenset(self.colours), tile)

    def price(self, colour, cells):
        return len(cells) - (colour in map(self.colours.get, around(cells)))

    def payments(self, colour, price):
        """Each as ("pay", discount, other colour, cards of that colour)."""
        for discount in [False, True] if self.ready("discount") else [False]:
            due = price - discount
            if self.hand[colour] >= due:
                yield ("pay", discount, None, 0)
            if self.ready("change_of_colours"):
                for other, n in itertools.product(set(COLOURS) - {colour}, range(1, due + 1)):
                    if self.hand[other] >= n and self.hand[colour] >= due - n:
                        yield ("pay", discount, other, n)

    def drawing(self):
        return drawing_of(*self.facade())

    def facade(self):
        return tuple(self.colours.items()), frozenset(self.bricks)


def has_neighbours(slots):
    return any(slot + 1 in slots for slot in slots)


class Model:
    def __init__(self, players, rules, outcomes, target=12, hand_limit=7):
        self.target, self.hand_limit = target, hand_limit
        self.rules, self.outcomes = rules, iter(outcomes)
        self.players = [Player() for _ in range(players)]
        self.supply = {(colour, size): COPIES[players][size - 2] for colour, size in PLACEMENTS}
        self.white_tiles = 12
        self.pile = [colour for colour in COLOURS for _ in range(12 if players == 3 else 14)]
        self.discards, self.harbour = [], [None] * 7
        self.reshuffled = self.has_end_card = False
        self.turn, self.seat, self.phase, self.ending = 0, None, None, "none"
        self.bonuses, self.owed = 0, (None, None)
        for player, cards in zip(self.players, [2, 3, 3, 4], strict=False):
            player.hand.update(self.draw() for _ in range(cards))
        self.refill()
        self.has_end_card = rules == "end_card" and players == 2

    def draw(self):
        if not self.pile and not self.has_end_card:
            self.pile, self.discards = sorted(self.discards, key=COLOURS.index), []
            self.reshuffled, self.has_end_card = True, self.rules == "end_card"
        if self.has_end_card and len(self.pile) <= 9 and next(self.outcomes) == 0:
            raise GameOverError("end_card")
        return self.pile.pop(next(self.outcomes))

    def refill(self):
        for slot in range(7):
            self.harbour[slot] = self.harbour[slot] or self.draw()

    def play(self):
        try:
            for self.turn in itertools.count(1):
                self.seat = (self.turn - 1) % len(self.players)
                yield from self.play_turn(self.players[self.seat])
                if self.rules == "end_card":
                    self.refill()
                elif not self.has_room():
                    raise GameOverError("no_place")
                elif self.turn == 400:
                    raise GameOverError("turn_limit")
        except GameOverError as over:
            self.seat, self.phase, self.ending, self.bonuses = None, "over", str(over), 0
        yield []

    def has_room(self):
        tiles = [tile for tile, left in self.supply.items() if left]
        return any(any(player.places(tile)) for tile in tiles for player in self.players)

    def ask(self, phase, options):
        if len(options) == 1 and phase != "turn":
            return options[0]
        self.phase = phase
        return (yield options)

    def takes(self, player):
        for count in [2, 3] if player.ready("additional_card") else [2]:
            for slots in itertools.combinations(range(7), count):
                if has_neighbours(slots) or player.ready("any_cards"):
                    yield ("take", slots)

    def builds(self, player):
        for (colour, size), left in self.supply.items():
            payable = [price for price in (size - 1, size) if any(player.payments(colour, price))]
            for cells, brick in player.places((colour, size)) if left and payable else []:
                if player.price(colour, cells) in payable:
                    yield ("build", colour, cells, brick)

    def play_turn(self, player):
        kind, *details = yield from self.ask("turn", [*self.takes(player), *self.builds(player)])
        if kind == "take":
            self.take(player, *details)
            while player.hand.total() > self.hand_limit:
                _, colour = yield from self.ask("discard", [("discard", c) for c in +player.hand])
                self.give_up(player, [colour])
            if player.ready("both_actions"):
                options = [*self.builds(player), ("end_turn",)]
                kind, *details = yield from self.ask("second_action", options)
                if kind == "build":
                    player.spend("both_actions")
        if kind == "build":
            yield from self.build(player, *details)

    def take(self, player, slots):
        if len(slots) == 3:
            player.spend("additional_card")
        if not has_neighbours(slots):
            player.spend("any_cards")
        for slot in slots:
            player.hand[self.harbour[slot]] += 1
            player.known[self.harbour[slot]] += 1
            self.harbour[slot] = None
        if self.rules == "race":
            self.refill()

    def give_up(self, player, cards):
        player.hand -= Counter(cards)
        player.known -= Counter(cards)  # a Counter stops at zero
        self.discards += cards

    def build(self, player, colour, cells, brick):
        price = player.price(colour, cells)
        self.supply[colour, len(cells)] -= 1
        player.bricks.add(brick)
        self.place(player, colour, cells)
        self.owed = (colour, price)
        _, discount, other, n = yield from self.ask("pay", list(player.payments(colour, price)))
        self.owed = (None, None)
        if discount:
            player.spend("discount")
        if n:
            player.spend("change_of_colours")
        self.give_up(player, [colour] * (price - discount - n) + [other] * n)
        while self.bonuses and player.score < self.target:
            options = list(self.bonus_options(player))
            chosen = (yield from self.ask("bonus", options)) if options else ("skip_bonus",)
            self.bonuses -= 1
            self.take_bonus(player, *chosen)
        if player.score >= self.target:
            raise GameOverError("points")

    def place(self, player, colour, cells):
        player.colours |= dict.fromkeys(cells, colour)

        def completes(group):
            return group & cells and group <= player.colours.keys()

        for lines, points in ((ROWS, 1), (COLUMNS, 2)):
            for line in filter(completes, lines):
                player.score += points if line & player.bricks else 2 * points
        self.bonuses += len(list(filter(completes, COATS[self.rules])))

    def bonus_options(self, player):
        if self.white_tiles:
            yield from (("white", cell) for cell in player.supported())
        yield from (("gain", one) for one in ABILITIES if one not in player.abilities)
        if "spent" in player.abilities.values() and not player.used_ready_all:
            yield ("ready_all",)
        if self.rules == "race":
            yield ("skip_bonus",)

    def take_bonus(self, player, kind, which=None):
        if kind == "white":
            self.white_tiles -= 1
            self.place(player, "white", {which})
        elif kind == "gain":
            player.abilities[which] = "ready"
        elif kind == "ready_all":
            player.abilities = dict.fromkeys(player.abilities, "ready")
            player.used_ready_all = self.rules == "race"

    def ranks(self):
        merits = [(one.score, -len(BOARD - one.colours.keys())) for one in self.players]
        return tuple(1 + sum(other > merit for other in merits) for merit in merits)

    def to_dict(self):
        return {
            "turn": self.turn,
            "to_act": self.seat,
            "phase": self.phase,
            "colour_to_pay": self.owed[0],
            "price": self.owed[1],
            "bonuses": self.bonuses,
            "ending": self.ending,
            "facades": [one.drawing() for one in self.players],
            "scores": [one.score for one in self.players],
            "hands": [dict(one.hand) for one in self.players],
            "hidden": [dict(one.hand - one.known) for one in self.players],
            "abilities": [one.abilities for one in self.players],
            "used_ready_all": [one.used_ready_all for one in self.players],
            "harbour": [card or "empty" for card in self.harbour],
            "pile": dict(Counter(self.pile)),
            "discards": dict(Counter(self.discards)),
            "reshuffled": self.reshuffled,
            "supply": {c: [self.supply[c, size] for size in range(2, 6)] for c in COLOURS},
            "white_tiles": self.white_tiles,
        }
