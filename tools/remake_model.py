"""Remakes a model that ships with playout, bit for bit: `python tools/remake_model.py GAME`.

It keeps a checkpoint in runs/, and goes on from there if it was stopped.
"""

import argparse
import itertools
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import playout

ROOT = Path(__file__).parents[1]
UNITS = 128


class Course(NamedTuple):
    turns: list[str]  # the options of each game, over and over
    games: int
    rate: float


def repeated(counts: dict[str, int]) -> list[str]:
    return list(Counter(counts).elements())


def copenhagen() -> list[Course]:
    tables = [f"players={n},rules={rules}" for rules in ("race", "end_card") for n in (2, 3, 4)]
    house_rules = [f"target={points}" for points in range(6, 21) if points != 12]
    house_rules += [f"hand_limit={cards}" for cards in range(5, 11) if cards != 7]
    turns = dict(zip(tables, (30, 6, 5, 8, 4, 4), strict=True))
    turns |= {f"{table},{rule}": 1 for table, rule in zip(itertools.cycle(tables), house_rules)}
    usual = tables[0]
    mostly_usual = [one for table in turns for one in (usual, usual, table)]
    return [
        Course(repeated(turns), games=160_000, rate=2e-4),
        Course(mostly_usual, games=260_000, rate=1e-4),
        Course([one for table in turns for one in (*[usual] * 5, table)], games=200_000, rate=5e-5),
    ]


def longshot() -> list[Course]:
    turns = {"stable=a": 36, "stable=b": 9, "stable=c": 9, "stable=plain": 4}
    for players, stable in itertools.product(range(3, 9), ("a", "b", "c", "plain")):
        turns[f"players={players},stable={stable}"] = 2 if players <= 4 and stable != "plain" else 1
    # A large table gives many lessons, so two players get more of the later, gentler courses.
    large = [options for options in turns if options.startswith("players")]
    others = itertools.cycle(["stable=b", "stable=c", "stable=b", "stable=c", "stable=plain"])
    mostly_two = [one for table in large for one in (table, next(others), *["stable=a"] * 6)]
    return [
        Course(repeated(turns), games=240_000, rate=2e-4),
        Course(mostly_two, games=50_000, rate=5e-5),
        Course(["stable=a"], games=4000, rate=1e-5),  # the last course gives `model.game`
    ]


def gops() -> list[Course]:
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
    return [Course(repeated(turns), games=300_000, rate=2e-4)]


RECIPES = {recipe.__name__: recipe for recipe in (copenhagen, gops, longshot)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", choices=RECIPES)
    parser.add_argument("--threads", type=int)
    given = parser.parse_args()
    model = None
    for number, course in enumerate(RECIPES[given.game](), start=1):
        model = playout.train(
            [f"{given.game}:{options}" for options in course.turns],
            course.games,
            seed=1,
            out=ROOT / "runs" / f"{given.game}-{number}.model",
            from_model=model,
            units=UNITS,
            rate=course.rate,
            threads=given.threads,
            progress=lambda done, _: print(f"{done:>9,} games", end="\r", flush=True),
        )
    assert model is not None
    model.save(ROOT / "python" / "playout" / "_games" / given.game / "learned.model")
    print(f"\n{model!r}: {model.history[-1]}")


if __name__ == "__main__":
    main()
