"""No instruction of a tuned path runs on a processor that has only the baseline."""

import platform
import subprocess
import sys

import pytest

from tests.helpers import ROOT, run_python

# All that has hot code: rules, lanes, bots, totals, tensors and the solver.
PROGRAM = """
import playout
from tests.conformance.cases import quick_bots
print(playout.build_info()["cpu"])
for game in map(playout.load, playout.games()):
    for bot in quick_bots(game):
        print(playout.simulate(game, bot, 2, seed=1, threads=1).mean_score)
    record = playout.replay(game, "random", seed=1)
    state = game.from_dict(record.states()[5].to_dict())
    print(state, state.view(0).tensor().tolist())
print(playout.gops.solve("gops:cards=4").opening.tolist())
"""


@pytest.mark.slow
@pytest.mark.skipif(platform.machine() != "x86_64", reason="only x86-64 has tuned paths")
def test_a_processor_without_avx_plays_the_same_games():
    emulated = ["qemu-x86_64", "-cpu", "Nehalem", sys.executable, "-c", PROGRAM]
    # Some machines pin OpenBLAS to their own processor.
    emulated[:0] = ["env", "-u", "OPENBLAS_CORETYPE", "-u", "PLAYOUT_CPU"]
    old = subprocess.run(emulated, capture_output=True, text=True, cwd=ROOT, timeout=600)
    assert old.returncode == 0, old.stderr
    path, *games = old.stdout.splitlines()
    assert path == "baseline"
    assert games == run_python("-c", PROGRAM, cwd=ROOT).stdout.splitlines()[1:]
