import subprocess
import sys

import pytest

from bench.peers import evaluation, playouts, simulation


@pytest.mark.parametrize(
    ("game", "bots", "target"),
    [
        ("gops:ties=discard", ["random"], None),
        ("gops:deals=2", ["random"], 500),
        ("gops", ["greedy", "random"], 250),
    ],
)
def test_in_lanes(ratio, game, bots, target):
    ratio(f"{game}, {' against '.join(bots)}", simulation(game, bots, 20_000_000), target=target)


def test_playouts(ratio):
    ratio("GOPS state.playouts", playouts("gops", 20_000_000), target=600)


def test_evaluate(ratio):
    ratio("GOPS view.evaluate", evaluation("gops", 10**6))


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
