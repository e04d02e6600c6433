"""Random play of the games in `playout.examples`, and the time until one is ready."""

import contextlib
import functools
import importlib.util
import os
import statistics
import subprocess
import sys
import time

import pyspiel
import pytest

import playout
from bench.peers import decisions_a_game, random_bots, simulation

# By example: the games of one round, and its names in OpenSpiel and in Pgx.
GAMES = {
    "pig:Pig": (200_000, "pig", None),
    "connect_four:ConnectFour": (500_000, "connect_four", "connect_four"),
    "tic_tac_toe:TicTacToe": (2_000_000, "tic_tac_toe", "tic_tac_toe"),
    "leduc:Leduc": (3_000_000, "leduc_poker", "leduc_holdem"),
    "kuhn:Kuhn": (5_000_000, "kuhn_poker", None),
    "liars_dice:LiarsDice": (3_000_000, "liars_dice", None),
    "six_nimmt:SixNimmt": (50_000, None, None),
    "love_letter:LoveLetter": (300_000, None, None),
    "gops:Gops": (200_000, None, None),
}
PIG, CONNECT_FOUR, TIC_TAC_TOE, LEDUC, *_ = GAMES
OVER_OPEN_SPIEL = {PIG: 8, CONNECT_FOUR: 8, TIC_TAC_TOE: 8}
OVER_PGX = {CONNECT_FOUR: 2, TIC_TAC_TOE: 2, LEDUC: 1}


def spec_of(example):
    return f"playout.examples.{example}"


def name_of(example):
    return example.partition(":")[2]


def random_play(example, threads=1):
    games = GAMES[example][0] * threads
    return simulation(playout.load(spec_of(example)), "random", games, threads)


@contextlib.contextmanager
def served(*arguments, **environment):
    """Work in another process. For each line of input, it prints how many games it played."""
    if os.environ.get("BENCH_CLOCK") == "cpu":
        pytest.skip("the processor time of another process is not counted")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
    command = [sys.executable, *arguments]
    with subprocess.Popen(command, env=os.environ | environment, **pipes) as process:

        def work():
            process.stdin.write("\n")
            return int(process.stdout.readline())

        work()  # which waits until it is ready
        yield work


def between_bots(game, games):
    """A call into C++ for each game, as in the other benchmarks."""
    bots = random_bots()
    for seed in range(games):
        pyspiel.evaluate_bots(game.new_initial_state(), bots, seed)
    return games


def as_rollouts(game, games):
    """One call for all games, which is the fastest that OpenSpiel offers to Python.

    A search of one simulation only has its root valued, by that many random games. The root
    cannot be a chance node, so the peer is spared the first deal.
    """
    state = game.new_initial_state()
    while state.is_chance_node():
        state.apply_action(state.legal_actions()[0])
    evaluator = pyspiel.RandomRolloutEvaluator(games, 1)
    root = pyspiel.MCTSBot(game, evaluator, 2.0, 1, 1000, False, 1, False).mcts_search(state)
    assert root.explore_count == 1
    return games


@pytest.mark.parametrize("way", [as_rollouts, between_bots])
@pytest.mark.parametrize("example", [one for one in GAMES if GAMES[one][1]])
def test_against_open_spiel(ratio, example, way):
    games, name, _ = GAMES[example]
    peer = functools.partial(way, pyspiel.load_game(name), games // 20)
    label = f"{name_of(example)}, to OpenSpiel {way.__name__.replace('_', ' ')}"
    each = decisions_a_game(spec_of(example), "random")
    ratio(label, random_play(example), peer, OVER_OPEN_SPIEL.get(example), decisions=each)


@pytest.mark.skipif(not importlib.util.find_spec("pgx"), reason="Pgx is not installed")
@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="Pgx cannot be held to one core")
@pytest.mark.parametrize("example", OVER_PGX)
def test_against_pgx(ratio, example):
    with served("-m", "bench.pgx_peer", GAMES[example][2]) as peer:
        label = f"{name_of(example)}, to Pgx on one core"
        ratio(label, random_play(example), peer, OVER_PGX[example])


@pytest.mark.parametrize("example", GAMES)
def test_two_threads(ratio, example):
    label = f"{name_of(example)}, two threads to one"
    ratio(label, random_play(example, threads=2), random_play(example), target=1.8)


@pytest.mark.parametrize("example", GAMES)
def test_compiled_against_plain(ratio, example):
    code = (
        "import sys, playout\n"
        f"game, games = playout.load({spec_of(example)!r}), {GAMES[example][0] // 2000}\n"
        "for _ in sys.stdin:\n"
        "    print(playout.simulate(game, games=games, seed=1, threads=1).games, flush=True)"
    )
    with served("-c", code, NUMBA_DISABLE_JIT="1") as plain:
        ratio(f"{name_of(example)}, compiled to plain", random_play(example), plain)


def seconds_until_ready(example, cache):
    """From the start of Python to its end, with one game in between."""
    code = f"import playout; playout.simulate({spec_of(example)!r}, games=1, seed=1)"
    environment = os.environ | {"PLAYOUT_CACHE": str(cache)}
    began = time.perf_counter()
    subprocess.run([sys.executable, "-c", code], env=environment, check=True)
    return time.perf_counter() - began


@pytest.mark.parametrize("example", GAMES)
def test_time_until_ready(note, tmp_path, example):
    run = functools.partial(seconds_until_ready, example)
    caches = [tmp_path / name for name in "abc"]
    figures = []
    for label, most in ("first run", 6), ("later run", 1):
        seconds = statistics.median(map(run, caches))
        verdict = "met" if seconds < most else "MISSED"
        figures.append(f"{label} {seconds:.2f} s (target {most}: {verdict})")
    note(f"{name_of(example) + ', until ready':<52}{', '.join(figures)}")
