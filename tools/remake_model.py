"""Remakes a model that ships with playout, bit for bit: `python tools/remake_model.py GAME`.

It keeps a checkpoint in runs/, and goes on from there if it was stopped.
"""

import argparse
import itertools
from pathlib import Path
from typing import NamedTuple

import playout

ROOT = Path(__file__).parents[1]


class Recipe(NamedTuple):
    turns: dict[str, int]  # by options: how many of each round of games are played under them
    games: int
    units: int
    rate: float


def copenhagen() -> Recipe:
    tables = [f"players={n},rules={rules}" for rules in ("race", "end_card") for n in (2, 3, 4)]
    house_rules = [f"target={points}" for points in range(6, 21) if points != 12]
    house_rules += [f"hand_limit={cards}" for cards in range(5, 11) if cards != 7]
    turns = dict(zip(tables, (30, 6, 5, 8, 4, 4), strict=True))
    turns |= {f"{table},{rule}": 1 for table, rule in zip(itertools.cycle(tables), house_rules)}
    return Recipe(turns, games=160_000, units=128, rate=2e-4)


def longshot() -> Recipe:
    turns = {"stable=a": 36, "stable=b": 9, "stable=c": 9, "stable=plain": 4}
    for players, stable in itertools.product(range(3, 9), ("a", "b", "c", "plain")):
        turns[f"players={players},stable={stable}"] = 2 if players <= 4 and stable != "plain" else 1
    return Recipe(turns, games=240_000, units=128, rate=2e-4)


def gops() -> Recipe:
    orders = ("shuffled", "ascending", "descending")
    turns = {f"ties={ties},prizes={order}": 4 for ties in ("carry", "discard") for order in orders}
    turns["ties=carry,prizes=shuffled"] = 80
    turns |= {f"cards={cards}": 1 for cards in range(1, 13)}
    for winner in "highest", "highest_unique":
        others = (
            "ties=carry",
            "ties=discard",
            "cards=9,prizes=ascending",
            "cards=9,prizes=descending",
        )
        turns |= {f"players=3,winner={winner},{other}": 1 for other in others}
    turns |= {f"series=wins,deals={deals}": 2 for deals in (1, 2, 3)}
    turns |= {f"deals={deals},extra_deals={deals - 2}": 1 for deals in (2, 3, 4, 5)}
    return Recipe(turns, games=300_000, units=128, rate=2e-4)


RECIPES = {recipe.__name__: recipe for recipe in (copenhagen, gops, longshot)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", choices=RECIPES)
    parser.add_argument("--threads", type=int)
    given = parser.parse_args()
    recipe = RECIPES[given.game]()
    model = playout.train(
        [
            f"{given.game}:{options}"
            for options, turns in recipe.turns.items()
            for _ in range(turns)
        ],
        recipe.games,
        seed=1,
        out=ROOT / "runs" / f"{given.game}.model",
        units=recipe.units,
        rate=recipe.rate,
        threads=given.threads,
        progress=lambda done, _: print(f"{done:,} of {recipe.games:,} games", end="\r", flush=True),
    )
    model.save(ROOT / "python" / "playout" / "_games" / given.game / "learned.model")
    print(f"\n{model!r}: {model.history[-1]}")


if __name__ == "__main__":
    main()
