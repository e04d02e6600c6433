"""The option sets and bots that the suite covers. They are derived from the registry, so that a
new game, option or bot is covered without a word here."""

import functools

import playout

SMALL_BUDGET = 12
BUDGETS = ("iterations", "playouts", "positions")


def _is_house_rule(option):
    return option["help"].startswith("a house rule")


def _values(option):
    if option["kind"] == "choice":
        return option["choices"]
    if option["kind"] != "integer":
        return [option["default"]]
    least, most = int(option["least"]), int(option["most"])
    return list(range(least, most + 1)) if most - least < 8 else [least, least + 2]


def _first_option_sets(options):
    """The defaults, each other value of each option alone, and some mixtures."""
    values = {one["name"]: _values(one) for one in options if not _is_house_rule(one)}
    yield {}
    for name, choices in values.items():
        yield from ({name: choice} for choice in choices)
    rng = playout.Rng(1)
    for _ in range(4):
        yield {name: rng.choice(choices) for name, choices in values.items()}
    yield {name: choices[-1] for name, choices in values.items()}


def _house_rule_sets(options):
    """The house rules at their lowest, and all options at their highest."""
    if rules := [one for one in options if _is_house_rule(one)]:
        yield {one["name"]: _values(one)[0] for one in rules}
        yield {
            one["name"]: int(one["most"]) if one["kind"] == "integer" else _values(one)[-1]
            for one in options
        }


def _specs(option_sets):
    return list(
        dict.fromkeys(
            str(playout.load(name, **options))
            for name in playout.games()
            for options in option_sets(playout.load(name)._info["options"])
        )
    )


# Apart, so that a new house rule leaves the recorded signatures of the others as they are.
FIRST_SPECS = _specs(_first_option_sets)
LATER_SPECS = _specs(_house_rule_sets)
# Games in Python: with dice and a `rate`, with cards that are shown, and with moves made at once.
# conftest.py loads them, and then they too are known by name.
SOURCES = {
    "Pig": "playout.examples.pig:Pig",
    "LoveLetter": "playout.examples.love_letter:LoveLetter",
    "SixNimmt": "playout.examples.six_nimmt:SixNimmt",
}
OWN_SPECS = [
    "Pig",
    "Pig:players=5,target=20",
    "LoveLetter",
    "LoveLetter:players=2",
    "SixNimmt:players=3",
]
NAMES = [*playout.games(), *SOURCES]
SPECS = FIRST_SPECS + LATER_SPECS + OWN_SPECS


def quick_bots(game):
    """The built-in bots that can play this game, with searches cut short."""
    specs = []
    for bot in game._info["bots"]:
        budgets = [one["name"] for one in bot["options"] if one["name"] in BUDGETS]
        if bot["name"] not in game.bots:
            continue  # no model ships for it
        if any(one["kind"] == "text" for one in bot["options"]):
            continue  # it plays from a file, and has tests of its own
        specs.append(bot["name"] + "".join(f":{name}={SMALL_BUDGET}" for name in budgets))
    return specs


@functools.cache
def records(spec):
    """A random game, and one by the game's own heuristic, which reaches other corners."""
    game = playout.load(spec)
    bots = ["random", "greedy" if "greedy" in game.bots else "random"]
    return [playout.replay(game, bot, seed=11, index=index) for index, bot in enumerate(bots)]


def states(spec, most=None):
    """The states of those games: all, or about `most` from each, always with both ends."""
    for record in records(spec):
        every = record.states()
        step = 1 if most is None else max(1, len(every) // most) | 1
        yield from every[:-1:step]
        yield every[-1]
