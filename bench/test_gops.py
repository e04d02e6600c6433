import os
import subprocess
import sys

import pytest

import playout
from bench.peers import simulation

IS_TUNED = playout.build_info()["cpu"] != "baseline"
PATH = playout.build_info()["cpu"]


@pytest.mark.parametrize("ties", ["carry", "discard"])
def test_random(ratio, ties):
    work = simulation(f"gops:ties={ties}", "random", 20_000_000)
    ratio(f"GOPS random, ties={ties}, {PATH} path", work, target=1200 if IS_TUNED else 150)


def test_match_against_random(ratio):
    work = simulation("gops", ["match", "random"], 20_000_000)
    ratio(f"GOPS match against random, {PATH} path", work, target=150)


@pytest.mark.parametrize(
    ("game", "bots", "games", "target"),
    [
        ("gops", ["random"], 5_000_000, 150),
        ("gops", ["match", "random"], 5_000_000, 150),
        ("copenhagen:rules=end_card", ["random"], 50_000, None),
        ("longshot", ["random"], 100_000, None),
    ],
)
def test_baseline_path(ratio, game, bots, games, target):
    # A process imports one path only, so a child plays each time that it is sent a line.
    code = (
        "import playout, sys\n"
        f"for _ in sys.stdin: print(playout.simulate({game!r}, {bots}, {games}, threads=1).games)"
    )
    with subprocess.Popen(
        [sys.executable, "-uc", code],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | {"PLAYOUT_CPU": "baseline"},
        bufsize=0,
    ) as child:

        def work():
            child.stdin.write(b"\n")
            return int(child.stdout.readline())

        ratio(f"{game} {' against '.join(bots)}, baseline path", work, target=target)


def test_playouts(ratio):
    start = playout.load("gops").start(seed=1)
    ratio("GOPS state.playouts", lambda: start.playouts("20M", seed=1, threads=1).games)


def test_two_threads(ratio):
    two, one = (simulation("gops", "random", 50_000_000, threads) for threads in (2, 1))
    ratio("GOPS random, two threads to one", two, one, target=1.8)


def test_memory(note):
    def peak_megabytes(games):
        code = (
            f"import playout; playout.simulate('gops', games={games});"
            "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
        )
        return int(subprocess.check_output([sys.executable, "-c", code])) / 1024

    note(
        f"GOPS peak memory: {peak_megabytes(10**6):.1f} MiB for a million games, "
        f"{peak_megabytes(10**9):.1f} MiB for a billion"
    )
