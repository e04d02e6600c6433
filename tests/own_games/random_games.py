"""Writes the source of a small game from a seed: random fields, actions and hooks."""

import random
import textwrap

HEAD = """\
import math
from playout.rules import *

DECK = Deck({deck})
TABLE = {table}
PAIRS = {pairs}


def twisted(number, by=3):
    return number % by if number < by else 1 + twisted(number // 2 - 1, by)


class Random{seed}(Rules):
    players = {players}
    made = Int(0, 30)
    bias = Option(2, -5, 5)
    stock = {stock}(DECK, NOBODY, full=True)
    hands = Cards(DECK, OWNER)[PLAYERS]
    chosen = Cards(DECK, OWNER)[PLAYERS]
    middle = Cards(DECK)
    heap = Pile(DECK, {heap})
    dice = Die(4, OWNER)[PLAYERS]
    leader = Seat(start=-1)
"""
RANGES = [(0, 1), (0, 9), (-4, 4), (-128, 127), (0, 255), (100, 40_000), (-(10**9), 10**9)]
SHAPES = [(), (), (3,), ("PLAYERS",), (2, 3), ("PLAYERS", 2)]

# Each {n} is a number, {c} a condition, {z} a zone, {r} a row and {s} a seat.
# No number can pass 64 bits, which compiled rules refuse.
NUMBERS = """
({n} + {n}); ({n} - {n}); ({n} % 1000 * ({n} % 1000 - 500)); -{n}; ~int({n}); abs({n})
({n} // (abs({n}) + 1)); ({n} // -3); ({n} % -7); divmod({n}, 5)[0]; (({n} % 9 - 4) ** 3)
({n} & {n}); ({n} | {n}); ({n} ^ {n}); ({n} % 99 << {n} % 9); ({n} >> {n} % 70)
min({n}, {n}); max({n}, {n}, {n}); ({n} if {c} else {n}); ({c} + {c}); ({c} - {c}); ({n} or {n})
({n} and {n}); int({n} / 4); round({n} / 2); math.floor({n} / 3); math.gcd({n} + 0, 12)
TABLE[{n} % 4]; TABLE[-1 - {n} % 4]; PAIRS.get({n} % 5, {n}); twisted({n} % 50 + 0)
({n} + 0, {n} + 0)[{n} % 2]; sum({r}); max({r}); min({r}); {r}.count({n} % 3); sum({r}[1:])
sorted({r})[-1]; max({r}, key=lambda one: one % 3)
sum(place * one for place, one in enumerate({r}))
len([one for one in {r} if one > {n}]); len({{one % 3 for one in {r}}}); sum(reversed({r}))
sum(one - other for one, other in zip({r}, {r})); next((one for one in {r} if one > {n}), -1)
len({z}); sum({z}); max({z}, default=-1); {z}.count({n} % 6); sum(card % 3 for card in {z})
"""
CONDITIONS = """
({n} < {n}); ({n} == {n}); ({n} <= {n} < {n}); ({n} != {n}); (not {n}); bool({n}); ({c} and {c})
({c} or {c}); ({c} ^ {c}); ({n} in {r}); ({n} % 6 in {z}); ({n} not in TABLE); bool({z})
any(one > {n} for one in {r}); all({r}); ({n} in (1, 2, 3)); ({n} / 2 > {n})
"""
# These fail now and then, which both modes must do in the same game and in the same words.
RISKS = """
(99 // ({n} % 97)); TABLE[{n} % 97 // 24]; self.dice[-({c} and {c} and {c})]
"""
STATEMENTS = [
    "{set}",
    "{set}",
    "{set}",
    "kept = {n} % 97",
    "kept += {n} % 5",
    "kept = chance.below(1 + {n} % 6)",
    "self.dice[{s}] = 1 + chance.below(4)",
    "self.dice[0], self.dice[1] = self.dice[1], self.dice[0]",
    "self.dice[:] = 1 + {n} % 4",
    "self.leader = {s}",
    "for card in {z}:\n    kept += card\n    if {c}:\n        break\nelse:\n    kept = 1",
    "while kept > 3:\n    kept //= 2",
    "if self.stock:\n    kept = self.stock.deal(self.hands[{s}], chance)",
    "if self.hands[seat]:\n    self.hands[seat].give(max(self.hands[seat]), self.middle)",
    "if self.hands[seat]:\n    self.hands[seat].deal(self.heap, chance)",
    "if self.middle:\n    self.middle.tuck(min(self.middle), under=self.heap)",
    "if self.heap:\n    kept = self.heap.draw(self.hands[{s}])",
    "for card in self.hands[seat]:\n    self.hands[seat].give(card, self.heap)",
    "self.heap.shuffle(chance)",
    "self.heap.show_top(min(2, len(self.heap)), to={s})",
    "self.middle.give_all(self.stock)",
    "self.hands[0].swap(self.hands[{s}])",
    "self.chosen[{s}].swap(self.hands[seat])",
    "self.middle.swap(self.chosen[seat])",
    "self.chosen[{s}].give_all(self.middle)",
    "self.chosen[{s}].show_all(to={s})",
    *["if self.hands[seat]:\n    self.hands[seat].deal(self.chosen[{s}], chance)"] * 4,
    "self.hands[seat].show_all(to={s})",
]
COMPOUNDS = [
    "if {c}:\n{block}",
    "if {c}:\n{block}\nelif {c}:\n{block}\nelse:\n{block}",
    "for kept in range({n} % 4):\n{block}",
    "for kept in range(3, {n} % 3, -1):\n    if {c}:\n        continue\n{block}",
    "match {n} % 4:\n    case 0:\n{inner}\n    case 1 | 2:\n{inner}",
]


def forms(text):
    return [form.strip() for line in text.splitlines() for form in line.split(";") if form]


class Writer:
    def __init__(self, seed):
        self.rng = rng = random.Random(seed)
        shapes = [(3,), *rng.choices(SHAPES, k=rng.randint(1, 4))]
        self.fields = {f"f{n}": (*rng.choice(RANGES), shape) for n, shape in enumerate(shapes)}
        self.names, self.sees_all, self.depth = [], True, 0

    def begin(self, *names, sees_all=True):
        self.names = ["seat", "self.made", "self.bias", "self.leader", "self.dice[seat]", *names]
        self.sees_all = sees_all

    def fill(self, form):
        self.depth += 1
        text = form.format_map(self)
        self.depth -= 1
        return text

    def __getitem__(self, key):
        rng = self.rng
        match key:
            case "n" if self.depth > 3 or rng.random() < 0.45:
                return rng.choice([f"({rng.randint(-3, 6)})", rng.choice(self.names), self.place()])
            case "n":
                return self.fill(rng.choice(forms(RISKS if rng.random() < 0.004 else NUMBERS)))
            case "c":
                return self.fill(rng.choice(forms(CONDITIONS)[: 6 if self.depth > 2 else None]))
            case "s":
                return self.fill("({n} % self.players)")
            case "z":
                hidden = ["self.stock", "self.heap", "self.hands[0]"] * self.sees_all
                return rng.choice(["self.middle", "self.hands[seat]", *hidden])
            case "r":
                arrays = [name for name, (*_, shape) in self.fields.items() if shape]
                return self.place(rng.choice(arrays), axes=-1)
            case "set":
                low, high, _ = self.fields[name := rng.choice([*self.fields])]
                return f"{self.place(name)} = {low} + {self['n']} % {high - low + 1}"
            case "block" | "inner":
                return textwrap.indent(self.block(2), " " * (4 if key == "block" else 8))

    def place(self, name=None, axes=None):
        name = name or self.rng.choice([*self.fields])
        sizes = ["self.players" if one == "PLAYERS" else one for one in self.fields[name][2]]
        indices = [f"{self.rng.choice(self.names)} % {size}" for size in sizes[:axes]]
        joint = self.rng.choice(["][", ", "])
        return f"self.{name}" + f"[{joint.join(indices)}]" * bool(indices)

    def block(self, most):
        allowed = STATEMENTS + COMPOUNDS * (self.depth < 2)
        return "\n".join(map(self.fill, self.rng.choices(allowed, k=self.rng.randint(1, most))))


def method(head, *lines):
    return (
        "\n"
        + textwrap.indent(f"{head}\n" + textwrap.indent("\n".join(lines), " " * 4), " " * 4)
        + "\n"
    )


def source_of(seed):
    """Of the class `Random{seed}`."""
    writer = Writer(seed)
    rng = writer.rng
    source = HEAD.format(
        seed=seed,
        deck=rng.choices([0, 1, 2, 3, 5, 70], k=rng.randint(10, 16)),
        table=rng.choice([list, tuple])(rng.sample(range(-9, 9), 4)),
        pairs={key: rng.randint(-9, 9) for key in rng.sample(range(5), 3)},
        players=(rng.randint(2, 4), 5),
        stock=rng.choice(["Cards", "Pile"]),
        heap=rng.choice(["EVERYONE", "NOBODY"]),
    )
    for name, (low, high, shape) in writer.fields.items():
        axes = f"[{', '.join(map(str, shape))}]" * bool(shape)
        source += f"    {name} = Int({low}, {high}){axes}\n"

    writer.begin("kept")
    deal = "for hand in self.hands:\n    for _ in range(2):\n        self.stock.deal(hand, chance)"
    shown = "self.hands[0].show_all()"
    source += method("def setup(self, chance):", "seat, kept = 0, 0", deal, shown, writer.block(4))
    if seed % 2:
        source += method("def acts(self, seat):", "return seat == self.turn")
    values = [rng.choice([range(3), range(-2, 2), [1, 5, 70]]) for _ in range(rng.randint(1, 3))]
    offers = [f"offer.move0({values[0][0]})"]
    for number, allowed in enumerate(values):
        writer.begin("kept", "value")
        source += method(
            f"@action(value={allowed})\ndef move{number}(self, seat, value, chance):",
            "kept = 0",
            writer.block(5),
            "self.made += 1",
            writer.fill("self.over = self.made == 30 or (self.made > 5 and {c})"),
            writer.fill("self.turn = (seat + 1) % self.players if {c} else {s}"),
        )
        writer.begin("value", sees_all=False)
        offers.append(
            writer.fill(
                f"for value in {allowed}:\n    if {{c}}:\n        offer.move{number}(value)"
            )
        )
    source += method("def legal(self, seat, offer):", *offers)
    writer.begin("move.value", sees_all=False)
    source += method("def rate(self, seat, move):", writer.fill("return {n} % 50 / 4"))
    writer.begin()
    source += method(
        "def score(self, seat):", writer.fill("return ({n} + self.dice[seat]) % 999 - 9")
    )
    return source + method("def tie_break(self, seat):", writer.fill("return {n} % 999"))
