"""The machine code of a compiled bot is kept on disk, until what it was made from changes."""

import pytest

from tests.helpers import run_python

BOTS = """\
import enum, math
from typing import NamedTuple
import numpy as np
import playout
import tables

class Side(enum.IntEnum):
    LOW = 0
    HIGH = 1

class Plan(NamedTuple):
    skip: int

PLAN = Plan(0)
OTHER = playout.bot("greedy")

@playout.compiled
def simple(view, legal, rng, shift=0):
    return legal[(tables.PLACES[0] + shift + PLAN.skip + Side.LOW.value) % len(legal)]

@playout.compiled
def thorough(view, legal, rng, column=1):
    worths = view.evaluate(2, rng, "match") + view.after(rng).scores[:, 0] + ("a", 1.0)[1]
    worths[np.random.randint(len(legal))] += math.exp(view.round)
    return OTHER(view, legal, rng) if view.round % 2 else legal[worths.argmax()]

@playout.compiled
def large(view, legal, rng):
    return legal[tables.LARGE[view.round] % len(legal)]
"""
TABLES = "import numpy as np\nPLACES = np.array([0, 5])\nLARGE = np.zeros(10**6, np.int64)\n"
PLAY = """
import sys, playout
print(playout.simulate("gops", [sys.argv[1], "match"], 40, seed=1).mean_score[0])
print(*{"numba", "playout._jit.compiling"} & sys.modules.keys())
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    (tmp_path / "bots.py").write_text(BOTS)
    (tmp_path / "tables.py").write_text(TABLES)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PLAYOUT_CACHE", str(tmp_path / "cache"))
    return tmp_path


def play_anew(bot, **environment):
    """The score, and the slow modules that were needed."""
    done = run_python("-c", PLAY, f"bots.py:{bot}", env=environment)
    assert done.returncode == 0, done.stderr
    score, *modules = done.stdout.split()
    return score, set(modules)


def edit(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


def test_an_unchanged_bot_needs_no_compiler(folder):
    score, needed = play_anew("simple")
    assert "playout._jit.compiling" in needed
    edit(folder / "bots.py", "import tables", "import tables  # a remark\n")
    assert play_anew("simple") == (score, set())
    shifted, needed = play_anew("simple:shift=3")
    assert (shifted != score, needed) == (True, set())


def test_one_with_arrays_draws_and_other_bots_is_kept_too(folder):
    score, _ = play_anew("thorough")
    assert play_anew("thorough") == (score, {"numba"})
    edit(folder / "bots.py", '"greedy"', '"random"')
    other, needed = play_anew("thorough")
    assert (other != score, needed) == (True, {"numba"})
    assert play_anew("thorough", PLAYOUT_CACHE=str(folder / "empty"))[0] == other


@pytest.mark.slow
@pytest.mark.parametrize(
    ("bot", "file", "old", "new"),
    [
        ("simple", "tables.py", "[0, 5]", "[3, 5]"),
        ("simple", "bots.py", "LOW = 0", "LOW = 3"),
        ("simple", "bots.py", "Plan(0)", "Plan(3)"),
        ("simple", "bots.py", "+ shift", "+ 3 + shift"),
        ("large", "tables.py", "np.int64)", "np.int64) + 3"),
    ],
)
def test_a_change_is_never_missed(folder, bot, file, old, new):
    before, _ = play_anew(bot)
    edit(folder / file, old, new)
    assert before != play_anew(bot)[0] == play_anew(bot, NUMBA_DISABLE_JIT="1")[0]


def test_code_that_holds_an_address_is_not_kept(folder):
    assert play_anew("large") == play_anew("large")
    assert not list((folder / "cache").glob("*"))
