"""Tools that tests of all kinds share."""

import os
import subprocess
import sys
from collections import deque
from pathlib import Path

import numpy as np

import playout
from tests import warm

SAMPLES = Path(__file__).parent / "samples"
ROOT = Path(__file__).parents[1]

# They take turns, so that a command shares no hash seed and no address with the one before it.
# Elsewhere than on Linux, and under a sanitizer, libraries may not survive a fork.
_can_fork = sys.platform == "linux" and "LD_PRELOAD" not in os.environ
_idle_interpreters = deque(warm.Interpreter() for _ in range(2 if _can_fork else 0))


def run_python(*arguments, env=None, timeout=300, **options):
    return subprocess.run(
        [sys.executable, *map(str, arguments)],
        capture_output=True,
        text=True,
        timeout=timeout,
        env=os.environ | (env or {}),
        **options,
    )


def run_cli(*arguments, **options):
    """To test what the command imports, call `run_python("-m", "playout", ...)` instead."""
    if (
        not _idle_interpreters
        or options.keys() - {"cwd", "input", "timeout"}
        or warm.environment() != _idle_interpreters[0].environment
    ):
        return run_python("-m", "playout", *arguments, **options)
    interpreter = _idle_interpreters.popleft()
    try:
        return interpreter.run(list(map(str, arguments)), **options)
    finally:
        _idle_interpreters.append(interpreter)


def assert_one_line_error(finished, *words):
    assert finished.returncode == 2, finished.stderr
    assert len(finished.stderr.splitlines()) == 1, finished.stderr
    for word in words:
        assert word in finished.stderr


def play_out(state, rng):
    """Finishes a game with random moves through the checked API, and returns the state."""
    for _ in range(100_000):
        if state.is_over:
            return state
        seat = rng.choice(state.to_act)
        state.apply(seat, rng.choice(state.legal(seat)))
    raise AssertionError(f"the game does not end:\n{state}")


def games_of(game, bots, games=200, seed=1, **options):
    """All that a run says of each game, in a form that == compares."""
    result = playout.simulate(game, bots, games=games, seed=seed, per_game=True, **options)
    return result.scores.tolist(), result.ranks.tolist(), result.lengths.tolist()


def assert_kernels_keep_the_rules(game, bots, games, **options):
    """A Python bot in one seat turns the kernels off, so the ordinary rules play the same games."""
    game = playout.load(game) if isinstance(game, str) else game
    seated = [bots] * game.players if isinstance(bots, str) else list(bots)
    last = playout.bot(seated[-1])
    ordinary = [*seated[:-1], lambda view, legal, rng: last(view, legal, rng)]
    expected, plain, with_views = (
        playout.simulate(game, lineup, games, seed=1, per_game=True, final_views=views, **options)
        for lineup, views in ((ordinary, True), (seated, False), (seated, True))
    )
    for result in plain, with_views:
        for column in "scores", "ranks", "lengths", "mean_score":
            assert np.array_equal(getattr(result, column), getattr(expected, column)), bots
    assert with_views.final_views.tobytes() == expected.final_views.tobytes(), bots
