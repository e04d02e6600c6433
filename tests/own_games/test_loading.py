"""The digest of a game's rules, and the machine code that is kept under it."""

import pickle

import pytest

import playout
from tests.helpers import run_python

GAME = '''\
from playout.rules import Int, Option, Rules, action
import gains

class Race(Rules):
    """First to the line."""
    line = Option(9, 1, 90)
    place = Int(0, 200)

    def legal(self, seat, offer):
        offer.step()

    @action()
    def step(self, seat, chance):
        self.place += gains.gain(1)
        self.over = self.place >= self.line

    def score(self, seat):
        return self.place

    def rate(self, seat, move):
        return 1
'''
GAINS = "STEPS = [0, 2]\n\ndef gain(index):\n    return STEPS[index]\n"
PLAY = """
import sys, playout
game = playout.load("race.py:Race", line=LINE)
print(playout.simulate(game, "random", 1).mean_score[0], "numba" in sys.modules)
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    (tmp_path / "race.py").write_text(GAME)
    (tmp_path / "gains.py").write_text(GAINS)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PLAYOUT_CACHE", str(tmp_path / "cache"))
    return tmp_path


def edit(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


def play_anew(line=9):
    """The score, and whether the compiler was needed."""
    return run_python("-c", PLAY.replace("LINE", str(line))).stdout.split()


def test_machine_code_is_kept_until_what_it_was_made_from_changes(folder):
    assert play_anew() == ["10.0", "True"]
    edit(folder / "race.py", "import gains", "import gains  # a remark\n")
    assert play_anew(line=11) == ["12.0", "False"]
    edit(folder / "gains.py", "[0, 2]", "[0, 7]")
    assert play_anew() == ["14.0", "True"]
    for file in (folder / "cache").iterdir():
        file.write_bytes(file.read_bytes()[:-40] + bytes(40))
        file.write_bytes(file.read_bytes().replace(b"\x48", b"\xcc"))
    assert play_anew() == ["14.0", "True"]


@pytest.mark.parametrize(
    ("file", "old", "new", "is_same"),
    [
        ("race.py", "import gains", "# A remark.\n\nimport gains", True),
        ("race.py", "First to the line.", "A race.", True),
        (
            "race.py",
            "def score(self, seat):",
            'def score(self, seat: int) -> int:\n        """Its place."""',
            True,
        ),
        ("race.py", "return 1", "return 2", True),
        ("race.py", ">= self.line", "> self.line", False),
        ("race.py", "Int(0, 200)", "Int(0, 201)", False),
        ("race.py", "Option(9,", "Option(8,", False),
        ("gains.py", "[0, 2]", "[0, 3]", False),
        ("gains.py", "STEPS[index]", "STEPS[index] + 1", False),
        ("gains.py", "STEPS = ", "UNUSED = 5\nSTEPS = ", True),
    ],
)
def test_the_version_is_a_digest_of_the_rules(folder, monkeypatch, file, old, new, is_same):
    monkeypatch.setenv("NUMBA_DISABLE_JIT", "1")
    before = playout.load("race.py:Race")
    edit(folder / file, old, new)
    after = playout.load("race.py:Race")
    assert (after.rules_version == before.rules_version) == is_same
    assert (after == before) == is_same
    assert playout.simulate(before, "random", 1).mean_score[0] == 10  # it never changes


@pytest.mark.parametrize(
    "constants",
    [
        ['IntEnum("Steps", "SHORT LONG")', 'IntEnum("Steps", "LONG SHORT")'],
        ["{0: 1}", "[(0, 1)]", "{(0, 1)}"],
    ],
)
def test_constants_that_look_alike_are_other_rules(folder, monkeypatch, constants):
    monkeypatch.setenv("NUMBA_DISABLE_JIT", "1")
    versions = set()
    for constant in constants:
        (folder / "gains.py").write_text(
            "from enum import IntEnum\n" + GAINS.replace("[0, 2]", constant)
        )
        versions.add(playout.load("race.py:Race").rules_version)
    assert len(versions) == len(constants)


def test_the_digest_is_the_same_in_every_release(folder, monkeypatch):
    monkeypatch.setenv("NUMBA_DISABLE_JIT", "1")
    assert playout.load("race.py:Race").rules_version == 72019754417264


def test_another_rate_makes_other_bots(folder, monkeypatch):
    monkeypatch.setenv("NUMBA_DISABLE_JIT", "1")
    before = playout.simulate("race.py:Race", ["greedy", "random"], 1).bot_versions
    edit(folder / "race.py", "return 1", "return 2")
    after = playout.simulate("race.py:Race", ["greedy", "random"], 1).bot_versions
    assert [one == other for one, other in zip(before, after, strict=True)] == [False, True]


def test_a_pickle_brings_its_rules_along(folder, monkeypatch):
    monkeypatch.setenv("NUMBA_DISABLE_JIT", "1")
    (folder / "state").write_bytes(pickle.dumps(playout.load("race.py:Race:line=3").start(1)))
    (folder / "race.py").unlink()
    (folder / "gains.py").unlink()
    code = (
        "import pickle; state = pickle.load(open('state', 'rb')); state.apply(0, 0);"
        " print(state.game, state.scores)"
    )
    assert run_python("-c", code).stdout == "Race:line=3 (2, 2)\n"


def test_without_numba_it_runs_plain_and_says_how_to_get_the_speed(folder):
    done = run_python("-c", "import sys; sys.modules['numba'] = None\n" + PLAY.replace("LINE", "9"))
    assert done.stdout.split()[0] == "10.0"
    assert "pip install numba" in done.stderr


def test_rules_without_source_compile_too():
    scope = {"__name__": "typed_in"}
    exec(
        GAME.replace("import gains", "").replace("gains.gain(1)", "self.gain()")
        + "    def gain(self): return 4",
        scope,
    )
    game = playout.load(scope["Race"])
    assert game._type.is_compiled
    assert playout.simulate(game, "random", 1).mean_score[0] == 12


def test_rules_may_print(folder):
    edit(folder / "race.py", "self.over =", "print('at', self.place)\n        self.over =")
    for _ in range(2):
        assert play_anew(line=3) == ["at", "2", "at", "4", "4.0", "True"]
