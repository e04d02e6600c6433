"""Remakes the weights of a model that ships, bit for bit: `python tools/remake_model.py GAME`.

It goes on from the model of release 2, which it takes from git, and which that release's copy of
this file remakes. It keeps a checkpoint in runs/, and goes on from there if it was stopped.
"""

import argparse
import itertools
import subprocess
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import playout

ROOT = Path(__file__).parents[1]
RELEASE_2 = "04325de"


class Course(NamedTuple):
    turns: list[str]  # the options of each game, over and over
    games: int
    rate: float


def repeated(counts: dict[str, int]) -> list[str]:
    return list(Counter(counts).elements())


def copenhagen() -> list[Course]:
    tables = [f"players={n},rules={rules}" for rules in ("race", "end_card") for n in (2, 3, 4)]
    usual, limits = tables[0], itertools.cycle([7, 5, 7, 6, 7, 8, 7, 9, 7, 10, 7])
    # Each target has as many games, and half of those are between two under the usual rules.
    others = [
        f"{table},target={target},hand_limit={next(limits)}"
        for target in range(6, 21)
        for table in (*tables[1:], *[usual] * 5)
    ]
    others += tables[1:] * 10
    return [
        Course(
            [one for other in others for one in (usual, usual, other)], games=800_000, rate=1.2e-4
        ),
    ]


def longshot() -> list[Course]:
    stables = ("a", "b", "c", "plain")
    large = [f"players={n},stable={one}" for n in (3, 3, 4, 4, 5, 6, 7, 8) for one in stables]
    # A large table gives many lessons, so two players get most of the games.
    others = itertools.cycle(["stable=b", "stable=c", "stable=b", "stable=c", "stable=plain"])
    turns = [
        one for table in large for one in (*["stable=a"] * 12, next(others), next(others), table)
    ]
    return [Course(turns, games=300_000, rate=8e-5), Course(turns, games=1_000_000, rate=8e-5)]


def gops() -> list[Course]:
    orders = ("shuffled", "ascending", "descending")
    turns = {f"ties={ties},prizes={order}": 3 for ties in ("carry", "discard") for order in orders}
    turns["ties=carry,prizes=shuffled"] = 60
    # A small deck is quickly played, and each of its few positions counts for much.
    turns |= {f"cards={cards}": 1 for cards in range(1, 13)}
    turns |= {"cards=4": 10, "cards=5": 24, "cards=6": 60, "cards=7": 20, "cards=8": 6}
    for winner in "highest", "highest_unique":
        others = ("ties=discard", "cards=9,prizes=ascending", "cards=9,prizes=descending")
        turns |= {f"players=3,winner={winner},{other}": 1 for other in others}
        turns[f"players=3,winner={winner}"] = 4
    turns |= {f"series=wins,deals={deals}": 2 for deals in (1, 2, 3)}
    turns |= {f"deals={deals},extra_deals={deals - 2}": 1 for deals in (2, 3, 4, 5)}
    return [Course(repeated(turns), games=600_000, rate=1.5e-4)]


RECIPES = {recipe.__name__: recipe for recipe in (copenhagen, gops, longshot)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", choices=RECIPES)
    parser.add_argument("--threads", type=int)
    given = parser.parse_args()
    path = f"python/playout/_games/{given.game}/learned.model"
    shown = subprocess.run(
        ["git", "show", f"{RELEASE_2}:{path}"], cwd=ROOT, check=True, stdout=subprocess.PIPE
    )
    model = playout.Model(shown.stdout)
    for number, course in enumerate(RECIPES[given.game](), start=1):
        model = playout.train(
            [f"{given.game}:{options}" for options in course.turns],
            course.games,
            seed=number,
            out=ROOT / "runs" / f"{given.game}-{number}.model",
            from_model=model,
            rate=course.rate,
            threads=given.threads,
            progress=lambda done, _: print(f"{done:>9,} games", end="\r", flush=True),
        )
    model.save(ROOT / path)
    print(f"\n{model!r}: {model.history[-1]}")


if __name__ == "__main__":
    main()
