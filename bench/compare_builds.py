"""This build's speed as a ratio to another's, case by case.

    python -m bench.compare_builds OTHER/.venv/bin/python [REGEX]

The two take turns, each in a process of its own, on one thread unless a case has workers. A figure
is the median of the ratios of all rounds. The processes are started several times, since each has
its luck with memory.
"""

import functools
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import playout
from bench.peers import BOXED, playouts, simulation
from bench.test_python_bots import BOTS
from bench.test_search import PAST_ROUNDS, our_position, searches
from bench.test_solver import solves

STARTS = 4
ROUNDS = 10

Work = Callable[[], object]

STUDENT = "def bot(view, legal, rng):\n    return legal[-1] if {} else rng.choice(legal)"


def first_move(game: str, bot: str) -> Work:
    view = playout.load(game).start(1).view(0)
    player = playout.bot(bot)
    return lambda: [player(view, view.legal, playout.Rng(seed)) for seed in range(3)]


def steps(game: str, count: int) -> Work:
    envs = playout.rl.vector_env(game, num_envs=1024, threads=1)

    def work() -> None:
        info = envs.reset(seed=1)[1]
        for _ in range(count):
            info = envs.step(info["action_mask"].argmax(axis=1))[4]

    return work


def tournament(bots: list[Any], games: int) -> Work:
    return functools.partial(playout.tournament, "gops", bots, games, seed=1, workers=0)


def class_of(game: str, bots: int, games: int, workers: int) -> Work:
    test = "view.pot > {}" if game == "gops" else "len(legal) > 3 + {}"
    student = STUDENT.format(test)

    def work() -> None:
        with tempfile.TemporaryDirectory() as folder:
            for number in range(bots):
                Path(folder, f"student_{number}.py").write_text(student.format(number % 13))
            playout.tournament(game, [f"{folder}/*.py:bot"], games, seed=1, workers=workers)

    return work


def into_a_folder(run: Callable[..., object], *arguments: Any, **options: Any) -> Work:
    def work() -> None:
        with tempfile.TemporaryDirectory() as folder:
            run(*arguments, seed=1, out=folder, **options)

    return work


def bidder(view: Any, legal: list[int], rng: Any, above: float = 7.0) -> int:
    return legal[-1] if view.pot > above else legal[rng.below(len(legal))]


def commands() -> dict[str, Work]:
    """Those that take the road of tasks, other than `tournament`."""
    seeded = functools.partial(functools.partial, seed=1)
    pair, tuned = [bidder, "random"], ("gops", bidder, {"above": 5.0}, "random")
    collect = functools.partial(into_a_folder, playout.collect, threads=1)
    return {
        "simulate, 10 games": lambda: [simulation("gops", "random", 10)() for _ in range(500)],
        "simulate, 2 workers": seeded(playout.simulate, "gops", pair, "400k", workers=2),
        "collect, greedy": collect("longshot", "greedy", 4000),
        "collect, scores": collect("gops", "random", "1M", moves=False),
        "collect, per move": collect("gops", pair, "10k"),
        "collect, 2 workers": collect("gops", pair, "200k", workers=2),
        "compare, fixed": seeded(playout.compare, "gops", *pair, games="20k", workers=0),
        "compare, to a verdict": seeded(playout.compare, "gops", *pair, workers=0),
        "compare, equal bots": seeded(playout.compare, "gops", bidder, bidder, workers=0),
        "compare, 2 workers": seeded(playout.compare, "gops", bidder, bidder, workers=2),
        "review": seeded(playout.review, "gops", "match", games=40, judge="learned", threads=1),
        "tune": seeded(playout.tune, *tuned, "10k", workers=0),
        "tune, 2 workers": seeded(playout.tune, *tuned, "100k", workers=2),
        "train": seeded(playout.train, "gops:cards=7", 200, threads=1),
    }


def cases() -> dict[str, Work]:
    found = {
        "gops random": simulation("gops", "random", 3_000_000),
        "gops match": simulation("gops", ["match", "random"], 3_000_000),
        "gops greedy": simulation("gops", ["greedy", "random"], 80_000),
        "gops playouts": playouts("gops", 150_000),
        "copenhagen end_card": simulation(BOXED, "random", 15_000),
        "copenhagen race": simulation("copenhagen", "random", 4000),
        "copenhagen greedy": simulation("copenhagen", "greedy", 600),
        "longshot random": simulation("longshot", "random", 40_000),
        "longshot 8 players": simulation("longshot:players=8", "random", 15_000),
        "longshot playouts": playouts("longshot", 20_000),
        "longshot greedy": simulation("longshot", "greedy", 1000),
        "gops mcts, round 1": searches(our_position([]), 20_000, 10),
        "gops mcts, round 7": searches(our_position(PAST_ROUNDS), 20_000, 10),
        "copenhagen mcts": first_move("copenhagen", "mcts"),
        "longshot mcts": first_move("longshot", "mcts:iterations=1000"),
        "gops flat": first_move("gops", "flat:playouts=10000"),
        "copenhagen flat": first_move("copenhagen", "flat"),
        "longshot flat": first_move("longshot", "flat:playouts=200"),
        "gops vector_env": steps("gops", 200),
        "copenhagen vector_env": steps("copenhagen", 30),
        "longshot vector_env": steps("longshot", 50),
        "solve 6 cards, discard": solves("gops:cards=6,ties=discard", repeats=50),
        "solve 6 cards, carry": solves("gops:cards=6", repeats=30),
        "solve 8 cards": solves("gops:cards=8"),
        "tournament, built in": tournament(["match", "random"], 3_000_000),
        "tournament, per move": tournament([BOTS["per move"][0], "random"], 10_000),
        "pair, 1 worker": class_of("gops", 2, 100_000, workers=1),
        "pair, 2 workers": class_of("gops", 2, 200_000, workers=2),
        "copenhagen pair, 2 workers": class_of("copenhagen", 2, 20_000, workers=2),
        "class of 30, 2 workers": class_of("gops", 30, 1000, workers=2),
    }
    for form, (bot, games, _) in BOTS.items():
        found[f"gops {form}"] = simulation("gops", [bot, "random"], games // 5)
    return found | commands()


def serve() -> None:
    """Times each case that is named on a line of standard input."""
    works = cases()
    for line in sys.stdin:
        clock = time.perf_counter if "worker" in line else time.process_time
        began = clock()
        works[line.strip()]()
        print(clock() - began, flush=True)


def seconds(child: "subprocess.Popen[str]", case: str) -> float:
    assert child.stdin
    assert child.stdout
    print(case, file=child.stdin, flush=True)
    return float(child.stdout.readline())


def main(other_python: str, pattern: str = "") -> None:
    ratios: dict[str, list[float]] = {case: [] for case in cases() if re.search(pattern, case)}
    program = ["-c", "from bench.compare_builds import serve; serve()"]
    start = functools.partial(
        subprocess.Popen, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    )
    for _ in range(STARTS):
        with start([sys.executable, *program]) as ours, start([other_python, *program]) as theirs:
            for case, found in ratios.items():
                count = 1 if "worker" in case else ROUNDS  # these take seconds each
                rounds = [seconds(theirs, case) / seconds(ours, case) for _ in range(1 + count)]
                found += rounds[1:]  # the first compiles and imports
    for case, found in ratios.items():
        low, middle, high = statistics.quantiles(found)
        print(f"{case:<26}{middle:6.3f} x   (half of the rounds: {low:.2f} to {high:.2f})")


if __name__ == "__main__":
    main(*sys.argv[1:])
