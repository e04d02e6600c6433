"""Long Shot in plain Python, written from the rules and sharing nothing with the core.

`Model.play` is a generator: it yields `(seat, names of the options)` and is sent the name chosen.
Triggers nest as ordinary calls, where the core keeps counts.
"""

import functools
from collections import Counter, defaultdict
from dataclasses import dataclass, field

HORSES = range(1, 9)
SIDE = range(1, 5)
GRID = {
    f"r{row}c{column}": int(number)
    for row, line in enumerate(["8356", "4712", "2863", "7145"], 1)
    for column, number in enumerate(line, 1)
}
CARDS = [
    ("r1c4 r2c2 r3c1 r4c3", {1: 3, 5: 3}),
    ("r1c1 r2c2 r3c4 r4c3", {2: 3, 6: 3}),
    ("r1c1 r2c4 r3c3 r4c2", {3: 2, 7: 4}),
    ("r1c2 r2c4 r3c3 r4c1", {4: 2, 8: 4}),
    ("r1c2 r2c1 r3c3 r4c4", {1: 2, 7: 4}),
    ("r1c3 r2c1 r3c4 r4c2", {2: 2, 8: 4}),
    ("r1c4 r2c3 r3c2 r4c1", {3: 3, 5: 3}),
    ("r1c2 r2c3 r3c1 r4c4", {4: 3, 6: 3}),
]
MOVING_BONUSES = {
    "two_forward": (2, 2),
    "two_back": (2, -2),
    "one_forward": (1, 3),
    "one_back": (1, -3),
}
BOXES = {"cash": 3, "free_bet": 2, "helmet": 1, "jersey": 1, "free_horse": 1}
BOXES |= dict.fromkeys(MOVING_BONUSES, 1)
ABILITIES = {
    "a": "chain_reaction too_lucky scatter_shot early_bird_special "
    "laundry_day miracle_worker sticky_fingers product_placement",
    "b": "golden_corral silver_spoon pay_it_forward double_crosser "
    "fancy_hat partner_in_crime fair_play donut_dollie",
    "c": "strung_along pie_in_the_sky receding_mare_line three_four_five "
    "charley_horse lone_ranger bread_line magic_hate_ball",
    "plain": "none " * 8,
}


def built_in(name):
    odds = [[5, 4, 3], [6, 5, 4], [7, 6, 5], [9, 8, 7]]
    marks = [[6], [5], [1], [2], [1, 4], [2, 3], [1, 3], [2, 4]]
    prices = [10, 4 if name == "c" else 10, 8, 8, 6, 6, 4, 4]
    return {
        index + 1: {
            "ability": ability,
            "price": prices[index],
            "odds": odds[index // 2],
            "marks": marks[index],
        }
        for index, ability in enumerate(ABILITIES[name].split())
    }


@functools.cache
def row_of(cell):
    return frozenset(other for other in GRID if other[:2] == cell[:2])


@functools.cache
def column_of(cell):
    return frozenset(other for other in GRID if other[2:] == cell[2:])


def named(prefix, targets):
    return {f"{prefix} {target}": target for target in targets}


@dataclass
class Player:
    seat: int
    crossed: set
    bets: Counter
    cash: int = 12
    wilds: int = 3
    owed: int = 0
    helmets: set = field(default_factory=set)
    jerseys: set = field(default_factory=set)
    horses: set = field(default_factory=set)
    bonuses: Counter = field(default_factory=Counter)


class Model:
    def __init__(self, players, stable, chance):
        self.stable = stable
        self.horses_with = defaultdict(set)
        for horse in HORSES:
            self.horses_with[stable[horse]["ability"]].add(horse)
        self.chance = iter(chance)
        self.positions = dict.fromkeys(HORSES, 0)
        self.marks = {horse: set(stable[horse]["marks"]) for horse in HORSES}
        self.podium = []
        self.rounds = 0
        self.used = Counter()  # the abilities that were triggered, for the tests' coverage
        deck = list(CARDS)
        dealt = [deck.pop(next(self.chance)) for _ in range(players)]
        self.players = [
            Player(seat, set(cells.split()), Counter(bets))
            for seat, (cells, bets) in enumerate(dealt)
        ]

    # The race.

    def play(self):
        while len(self.podium) < 3:
            roller = self.rounds % len(self.players)
            self.rounds += 1
            self.rolled = next(self.chance) + 1
            self.run(self.rolled, [1, 2, 2, 2, 3, 3][next(self.chance)])
            for horse in sorted(self.marks[self.rolled]):
                self.run(horse, 1)
            for player in self.players[roller:] + self.players[:roller]:
                yield from self.turn(player)

    def run(self, horse, steps):
        if horse in self.podium:
            return
        if self.positions[horse] + steps >= 16 and len(self.podium) < 3:
            self.positions[horse] = 16
            self.podium.append(horse)
        else:
            self.move(horse, steps)

    def move(self, horse, steps):
        assert horse not in self.podium
        self.positions[horse] = max(0, min(15, self.positions[horse] + steps))

    def racing(self):
        return [horse for horse in HORSES if horse not in self.podium]

    def for_sale(self):
        owned = set().union(*(one.horses for one in self.players))
        return [horse for horse in self.racing() if horse not in owned]

    def open_to_bets(self, player):
        return [h for h in self.racing() if self.positions[h] <= 11 or h in player.helmets]

    def has(self, player, ability):
        return not player.horses.isdisjoint(self.horses_with[ability])

    # Decisions. `options` maps each name to what is returned for it.

    def choose(self, player, options):
        if len(options) <= 1:
            return next(iter(options.values()), None)
        return options[(yield player.seat, set(options))]

    def may(self, player, options):
        return (yield from self.choose(player, options | {"skip": None}))

    # A turn.

    def turn(self, player):
        on_die = {2: "too_lucky", 7: "fair_play", 8: "magic_hate_ball"}
        yield from self.trigger(player, [on_die.get(self.rolled)])
        actions = {
            name: action
            for name, action in self.actions(player).items()
            if player.wilds > 0 or not self.needs_wild(player, *action[:2])
        }
        if not actions:
            player.wilds = min(3, player.wilds + 1)
            return
        kind, target, dollars = actions[(yield player.seat, set(actions))]
        player.wilds -= self.needs_wild(player, kind, target)
        if kind == "buy":
            player.cash -= self.stable[target]["price"]
            yield from self.gain(player, target)
        elif kind == "bet":
            player.cash -= self.cost_of_bet(player, target, dollars)
            by_size = {1: ["strung_along"], 2: [], 3: ["pay_it_forward"]}
            yield from self.bet(player, target, dollars, by_size[dollars])
        else:
            yield from getattr(self, kind)(player, target)
        while player.owed:
            yield from self.bonus(player)

    def boxes(self, player):
        empty = [("concession", cell) for cell in GRID if cell not in player.crossed]
        empty += [("helmet", horse) for horse in HORSES if horse not in player.helmets]
        empty += [("jersey", horse) for horse in HORSES if horse not in player.jerseys]
        return {f"{kind} {target}": (kind, target, 0) for kind, target in empty}

    def actions(self, player):
        actions = self.boxes(player)
        for horse in self.for_sale():
            if self.stable[horse]["price"] <= player.cash:
                actions[f"buy {horse}"] = ("buy", horse, 0)
        for horse in self.open_to_bets(player):
            for dollars in (1, 2, 3):
                if self.cost_of_bet(player, horse, dollars) <= player.cash:
                    actions[f"bet ${dollars} on {horse}"] = ("bet", horse, dollars)
        return actions

    def cost_of_bet(self, player, horse, dollars):
        return 0 if not player.bets[horse] and self.has(player, "early_bird_special") else dollars

    def needs_wild(self, player, kind, target):
        if kind != "concession":
            return target != self.rolled
        gap = abs(GRID[target] - self.rolled)
        return gap > 1 or (gap == 1 and not self.has(player, "scatter_shot"))

    # Effects, however they are gained.

    def concession(self, player, cell):
        player.crossed.add(cell)
        lines = {"charley_horse": row_of(cell), "chain_reaction": column_of(cell)}
        triggered = [ability for ability, line in lines.items() if line <= player.crossed]
        player.owed += len(triggered)
        yield from self.trigger(player, triggered)

    def helmet(self, player, horse):
        player.helmets.add(horse)
        if horse in player.jerseys:
            yield from self.trigger(player, ["product_placement"], horse)

    def jersey(self, player, horse):
        player.jerseys.add(horse)
        yield from self.mark(self.choose, player, horse)
        for_set = ["product_placement"] if horse in player.helmets else []
        yield from self.trigger(player, ["sticky_fingers", "double_crosser", *for_set], horse)

    def mark(self, ask, player, card):
        if marked := (yield from ask(player, named("mark", set(HORSES) - self.marks[card]))):
            self.marks[card].add(marked)

    def gain(self, player, horse):
        player.horses.add(horse)
        on_gain = {self.stable[horse]["ability"]} & {"miracle_worker", "partner_in_crime"}
        yield from self.trigger(player, on_gain, horse)

    def bet(self, player, horse, dollars, also=()):
        player.bets[horse] += dollars
        hat = ["fancy_hat"] if horse in player.helmets else []
        yield from self.trigger(player, [*hat, *also], horse)

    def bonus(self, player):
        targets = {
            "cash": {"": None},
            "free_bet": named("free bet", self.open_to_bets(player)),
            "helmet": named("helmet", set(HORSES) - player.helmets),
            "jersey": named("jersey", set(HORSES) - player.jerseys),
            "free_horse": named("free horse", self.for_sale()),
        } | dict.fromkeys(MOVING_BONUSES, self.racing())
        kinds = [kind for kind in BOXES if player.bonuses[kind] < BOXES[kind] and targets[kind]]
        kind = yield from self.choose(player, {"bonus " + k.replace("_", " "): k for k in kinds})
        player.owed -= 1
        player.bonuses[kind] += 1
        if kind in MOVING_BONUSES:
            yield from self.moving_bonus(player, *MOVING_BONUSES[kind])
            return
        target = yield from self.choose(player, targets[kind])
        if kind == "cash":
            player.cash += 9 if self.has(player, "silver_spoon") else 7
        elif kind == "free_bet":
            yield from self.bet(player, target, 5 if self.has(player, "three_four_five") else 3)
        else:
            yield from getattr(self, "gain" if kind == "free_horse" else kind)(player, target)

    def moving_bonus(self, player, horses, steps):
        self.further = 0
        backwards = ["receding_mare_line"] if steps < 0 else []
        yield from self.trigger(player, ["donut_dollie", *backwards])
        left = self.racing()
        for _ in range(horses):
            horse = yield from self.choose(player, named("back" if steps < 0 else "forward", left))
            left.remove(horse)
            self.move(horse, steps - self.further if steps < 0 else steps + self.further)

    # Abilities.

    def trigger(self, player, abilities, horse=None):
        for owned in sorted(player.horses):
            if (ability := self.stable[owned]["ability"]) in abilities:
                self.used[ability] += 1
                yield from getattr(self, ability)(player, horse) or ()

    def may_move(self, player, horses, steps, along=()):
        options = named("back" if steps < 0 else "forward", horses)
        if chosen := (yield from self.may(player, options)):
            for horse in {chosen, *along}:
                self.move(horse, steps)

    def rivals(self, player):
        return [other for other in self.players if other is not player]

    def too_lucky(self, player, _):
        player.cash += 2

    def fancy_hat(self, player, _):
        player.cash += 1

    def magic_hate_ball(self, player, _):
        for other in self.rivals(player):
            other.cash = max(0, other.cash - 2)

    def sticky_fingers(self, player, horse):
        for other in self.rivals(player):
            taken = min(2, other.cash) if horse in other.horses else 0
            other.cash -= taken
            player.cash += taken

    def chain_reaction(self, player, _):
        if cell := (yield from self.may(player, named("concession", set(GRID) - player.crossed))):
            yield from self.concession(player, cell)

    def miracle_worker(self, player, _):
        if box := (yield from self.may(player, self.boxes(player))):
            yield from getattr(self, box[0])(player, box[1])

    def product_placement(self, player, horse):
        if (yield from self.may(player, named("free bet", {horse} - set(self.podium)))):
            yield from self.bet(player, horse, 2)

    def pay_it_forward(self, player, horse):
        level = [h for h in self.racing() if self.positions[h] == self.positions[horse]]
        return self.may_move(player, [horse] if len(level) > 1 else [], 1, level)

    def double_crosser(self, player, horse):
        return self.mark(self.may, player, horse)

    def partner_in_crime(self, player, horse):
        return self.may_move(player, set(self.racing()) - {horse}, 2, [horse])

    def fair_play(self, player, _):
        lead = max(self.positions[horse] for horse in self.racing())
        return self.may_move(player, [h for h in self.racing() if self.positions[h] < lead], 2)

    def donut_dollie(self, player, _):
        self.further += (yield from self.may(player, {"further": 1})) or 0

    receding_mare_line = donut_dollie

    def strung_along(self, player, horse):
        return self.may_move(player, [horse], 1)

    def charley_horse(self, player, _):
        return self.may_move(player, self.racing(), -1)

    # Scoring.

    def payout(self, horse):
        if horse in self.podium:
            return self.stable[horse]["odds"][self.podium.index(horse)]
        return int(self.positions[horse] >= 12)

    def score_sheet(self, player):
        sets = len(player.helmets & player.jerseys)
        rows = sum(row_of(f"r{row}c1") <= player.crossed for row in SIDE)
        abilities = 0
        for horse in player.horses:
            abilities += {
                "laundry_day": 0 if sets else 10,
                "golden_corral": 10 if len(player.horses) >= 3 else 0,
                "pie_in_the_sky": 0 if horse in self.podium else -10,
                "lone_ranger": 2 * len(player.helmets ^ player.jerseys),
                "bread_line": 3 * rows,
            }.get(self.stable[horse]["ability"], 0)
        purses = zip(self.podium, [35, 25, 15], strict=False)
        return {
            "purse_money": sum(purse for horse, purse in purses if horse in player.horses),
            "bet_money": sum(bet * self.payout(horse) for horse, bet in player.bets.items()),
            "set_money": 5 * sets,
            "cash": player.cash,
            "ability_money": abilities,
        }

    def scores(self):
        return tuple(sum(self.score_sheet(player).values()) for player in self.players)

    def ranks(self):
        def placing(horse):
            if horse in self.podium:
                return 2, -self.podium.index(horse)
            return 1, self.positions[horse]

        merits = [
            (score, max(map(placing, player.horses), default=(0, 0)))
            for score, player in zip(self.scores(), self.players, strict=True)
        ]
        return tuple(1 + sum(other > merit for other in merits) for merit in merits)
