"""`learned` and `expert` against those of another build, such as release 2: strength and speed.

    OTHER_PYTHON=OTHER/.venv/bin/python pytest bench/test_release_2.py

The other build answers in a process of its own, with its own search and its own models.
"""

import functools
import os
import pickle
import statistics
import subprocess
import sys
import time

import numpy as np
import pytest

import playout
from bench.test_move_cost import moves_of

SEED = 2028  # no model or option was chosen on these deals
# The game, the bot, the number of games, and the win share and the speed that it should reach.
CASES = [
    ("copenhagen", "learned", 10_000, 0.55, 3),
    ("longshot", "learned", 10_000, 0.5, 4),
    ("gops", "learned", 20_000, 0.5, 5),
    ("gops:players=3", "learned", 3000, 0.5, 20),
    ("copenhagen", "expert", 600, 0.7, 1),
    ("longshot", "expert", 4000, 0.56, 1),
    ("gops", "expert", 3000, 0.5, 1),
]

pytestmark = pytest.mark.skipif("OTHER_PYTHON" not in os.environ, reason="needs another build")


def moves(spec, name, rows, seeds):
    game, bot = playout.load(spec), playout.bot(name)
    views = map(game.view_of, np.frombuffer(rows, game.view_dtype))
    return [bot(one, one.legal, playout.Rng(seed)) for one, seed in zip(views, seeds, strict=True)]


def seconds_a_move(spec, name, kept=functools.cache(moves_of)):  # noqa: B008
    work = kept(spec, name)
    began = time.process_time()
    count = work()
    return (time.process_time() - began) / count


def serve():
    while sys.stdin.buffer.peek():
        function, *arguments = pickle.load(sys.stdin.buffer)
        pickle.dump(globals()[function](*arguments), sys.stdout.buffer)
        sys.stdout.flush()


@functools.cache
def other_build():
    program = "from bench.test_release_2 import serve; serve()"
    command = [os.environ["OTHER_PYTHON"], "-E", "-c", program]  # a worker sets PYTHONPATH
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)


def theirs(function, *arguments):
    child = other_build()
    pickle.dump((function.__name__, *arguments), child.stdin)
    child.stdin.flush()
    return pickle.load(child.stdout)


@playout.batched
def their_bot(views, mask, rng, spec="", name=""):
    return theirs(moves, spec, name, views.tobytes(), rng.below(2**31).tolist())


@pytest.mark.parametrize(("spec", "name", "games", "share", "speed"), CASES)
def test_strength(note, spec, name, games, share, speed):
    rival = playout.bot(their_bot, spec=spec, name=name)
    found = playout.compare(spec, name, rival, games=games, seed=SEED, workers=2)
    assert found.forfeit_counts == (0, 0)
    low, high = found.interval
    note(
        f"{spec} {name}: {found.win_share:.1%} ({low:.1%} to {high:.1%}) of {found.games:,} "
        f"games; target {share:.0%}"
    )


@pytest.mark.parametrize(("spec", "name", "games", "share", "speed"), CASES)
def test_speed(note, spec, name, games, share, speed):
    rounds = [(theirs(seconds_a_move, spec, name), seconds_a_move(spec, name)) for _ in range(5)]
    ratio = statistics.median(other / own for other, own in rounds)
    own = statistics.median(own for _, own in rounds)
    note(f"{spec} {name}: {own * 1e6:,.1f} µs a move, {ratio:.2f} x as fast; target {speed}")
