"""An author's mistakes: each is one short error, and `check` finds those that raise none."""

import pickle
import textwrap

import pytest

import playout
from playout import RulesError
from tests.helpers import run_python
from tests.own_games.modes import both_modes

TEMPLATE = """\
import random
from playout.rules import *

DECK, OTHER, SEEN, calls = Deck([1, 2, 3]), Deck([1]), [], 0

class Mine(Rules):
    max_moves = 50
    coins = Int(0, 100)
    row = Int(0, 100)[3]
    goal = Option(3, 1, 9)
    pile = Cards(DECK, NOBODY, full=True)
    hands = Cards(DECK, OWNER)[PLAYERS]
    aside = Cards(OTHER, full=True)

    def setup(self, chance):
        self.pile.deal(self.hands[1], chance)

    def legal(self, seat, offer):
        offer.wait()
        offer.go(1)

    def score(self, seat):
        return self.coins

    @action()
    def wait(self, seat, chance):
        self.turn = 1 - seat

    @action(far=range(1, 3))
    def go(self, seat, far, chance):
        self.over = True
        {step}
{more}
"""
STEP_LINE = 32


@pytest.fixture
def write(tmp_path):
    def write(step="pass", more=""):
        body = textwrap.indent(textwrap.dedent(more), "    ")
        (tmp_path / "mine.py").write_text(TEMPLATE.format(step=step, more=body))
        return f"{tmp_path / 'mine.py'}:Mine"

    return write


def failure_of(game, bots="random"):
    with pytest.raises(RulesError) as caught:
        playout.simulate(game, bots, 200, seed=5)
    assert "\n" not in str(caught.value)
    assert len(str(caught.value)) < 400
    return caught.value


FAILURES = [
    ("self.coins += 300", "self.coins = 300, but it is declared as a whole number from 0 to 100"),
    ("self.row[seat - 2] = 1", "the index must be a whole number from 0 to 2"),
    (
        "self.coins = len(self.hands[2])",
        "self.hands[2]: the index must be a whole number from 0 to 1",
    ),
    ("self.turn = 2", "self.turn = 2, but"),
    ("self.hands[0].give(2, self.pile)", "self.hands[0] has no card 2"),
    ("self.hands[0].deal(self.pile, chance)", "self.hands[0] is empty"),
    ("self.pile.show(min(self.pile), to=2)", "cannot be shown to 2"),
    ("self.coins = max(self.hands[0])", "ValueError"),
    ("self.coins = 1 // self.coins", "ZeroDivisionError"),
    ("self.coins = chance.below(0)", "chance.below(0)"),
    ("raise KeyError('mine')", "KeyError: 'mine'"),
    ("self.row[:] = [1, 2]", "has 3 items, but was given 2"),
    ("self.go(seat, far, chance) if self.over else None", "RecursionError"),
    ("self.coins = len(hand)", "UnboundLocalError"),
]


def test_a_failure_names_the_line_and_the_field(write):
    choices = "if self.coins: hand = self.pile\n        " + "\n        ".join(
        f"if self.goal == {at}: {step}" for at, (step, _) in enumerate(FAILURES)
    )
    spec = write(choices, "goal = Option(0, 0, 99)")
    for at, (_, message) in enumerate(FAILURES):
        for game in both_modes(spec, goal=at):
            error = failure_of(game)
            assert str(error).startswith(f"mine.py:{STEP_LINE + 1 + at}, in go: ")
            assert message in str(error)
    assert playout.load(spec)._type.is_compiled


@pytest.mark.parametrize(
    ("step", "message"),
    [
        ("self.coins = 7 / 2", "self.coins = 3.5, but"),
        ("self.coins = self.coin", "no attribute 'coin'"),
        ("self.money = 1", "self.money is no number of the state"),
        ("self.goal = 1", "self.goal is an Option"),
        ("self.pile.give_all(self.aside)", "self.aside, which is no place for their deck"),
        ("self.coins = len({1: [], 'a': 2})", "numba cannot compile this"),
        ("x = 1 if seat else 'a'; print(x)", "must keep one type"),
        ("self.coins = self.row[0] is self.goal", "compare with =="),
        ("self.coins = [x for x in {seat, 9}][0]", "loop over sorted"),
        ("self.coins, *rest = self.row", "starred name"),
        ("self.coins = chance.choice(self.row)", "no attribute 'choice'; it has below"),
        ("self.coins = int(open.__name__)", "ValueError"),
    ],
)
def test_what_does_not_compile_gets_its_line_and_the_cause(write, step, message):
    error = failure_of(write(step))
    assert (error.line, error.function) == (STEP_LINE, "go")
    assert message in str(error)


def test_a_failure_inside_a_search_can_be_replayed(write):
    game = playout.load(write("self.coins = 96 + chance.below(6)"))
    error = pickle.loads(pickle.dumps(failure_of(game, "mcts")))
    assert (error.seed, error.action, error.kind) == (5, "go 1", "error")
    assert game.from_dict(error.position).to_act == (error.seat,)
    with pytest.raises(RulesError, match=r"self\.coins = 101"):
        error.replay()
    with pytest.raises(RulesError, match=r"self\.coins = 101"):
        playout.replay(game, "mcts", seed=error.seed, index=error.game_index)


PROBLEMS = {
    "random": ("self.coins = random.randrange(9)", "", "would not repeat"),
    "global": ("global calls; calls += 1", "", "calls outlives the game"),
    "list": ("SEEN.append(1)", "", "is a constant"),
    "no move": (
        "pass",
        "def legal(self, seat, offer):\n    if not seat: offer.wait()",
        "legal offers it no move",
    ),
    "no seat": ("pass", "def acts(self, seat): return False", "no seat is to act"),
    "endless": ("self.over = False", "", "has not ended after max_moves = 50"),
    "hanging": (
        "while self.over: pass",
        "",
        f"mine.py:{STEP_LINE}, in go: a move has not ended after",
    ),
    "legal": (
        "pass",
        "def legal(self, seat, offer):\n    offer.go(2 if 3 in self.hands[1] else 1)",
        "in legal: it reads a secret: whether seat 0 may play 'go 1'",
    ),
    "rate": (
        "pass",
        "def rate(self, seat, move): return max(self.pile)",
        "in rate: it reads a secret",
    ),
    "imagine": (
        "pass",
        "def imagine(self, seat, chance): self.coins = 9",
        "imagine has changed coins",
    ),
    "modes": (
        "self.coins = (2**53 + 1 + self.coins) == 2.0**53",
        "",
        "the two modes differ: after",
    ),
    "store": (
        "pass",
        "def score(self, seat):\n    self.coins += 1\n    return 0",
        "score has changed self.coins",
    ),
    "slice": ("self.coins = len(self.heap[:1])", "heap = Pile(DECK)", "a pile cannot be sliced"),
    "fraction": ("pass", "def score(self, seat): return 0.5", "score must return a whole number"),
}


@pytest.mark.parametrize("name", PROBLEMS)
def test_check_finds(write, name):
    step, more, message = PROBLEMS[name]
    problems = playout.check(
        write(step, more), games=30, seed=1, time_limit=0.5 if name == "hanging" else 60
    ).problems
    assert [message in problem for problem in problems] == [True], problems


@pytest.mark.parametrize(
    "step",
    [
        "many = [seat]\n        while many: many.append(1)",
        "self.coins = len([[seat] * 10**6 for _ in range(10**6)]) % 2",
    ],
)
def test_lists_that_grow_without_end_are_refused_by_their_limit(write, step):
    with pytest.raises(playout.RulesError, match="limit of 256 MiB"):
        playout.simulate(write(step), games=9, seed=1, threads=1)


@pytest.mark.parametrize(
    "constant", ["[[0] * 10**5] * 10**5", "__import__('numpy').zeros(2**25, 'i1')"]
)
def test_huge_constants_are_refused(write, constant):
    with pytest.raises(playout.RulesError, match="constants have more than the limit"):
        playout.load(write("self.coins = len(self.HUGE)", f"HUGE = {constant}"))


def test_check_passes_a_very_long_game(write):
    more = """
        max_moves = 10**4
        made = Int(0, 10**4)
        @action()
        def wait(self, seat, chance):
            self.made += 1
            self.over = self.made == 5000
        def legal(self, seat, offer): offer.wait()
    """
    assert playout.check(write(more=more), games=1, seed=1, time_limit=0.25).problems == []


def test_a_game_that_cannot_be_scored_before_its_end_has_no_points_until_then(write):
    for game in both_modes(write(more="def score(self, seat): return 1 // self.over")):
        assert game.start(0).scores == (0, 0)
        assert playout.simulate(game, "lookahead", 2).mean_score.tolist() == [1, 1]


def test_check_passes_rules_that_try_a_move_and_undo_it(write):
    more = (
        "def legal(self, seat, offer):\n    self.coins += 1\n    offer.go(self.coins)\n   "
        " self.coins -= 1"
    )
    found = playout.check(write(more=more), games=20)
    assert (found.problems, found.games, found.bot) == ([], 20, None)


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ("bid = Int(0, 3, seen_by=NOBODY)", "bid is a secret .* write imagine"),
        ("mine = Die(6, OWNER)", "its first axis must be PLAYERS"),
        ("more = Cards(DECK, full=True)", "must start in exactly one place"),
        ("sample = Int(0, 1)", "cannot be called sample"),
        ("pile_size = Int(0, 1)", "two fields called pile_size"),
        ("players = range(1, 3)", "players must be .*2"),
        (
            "big = Int(0, 1)[10**9, 10**9]",
            "with the field big, a state is larger than the limit of 32 KiB",
        ),
        ("def __init__(self): pass", "__init__ would never run"),
        ("max_moves = 10**7", "max_moves must be"),
        ("low = Int(5, 1)", "mine.py:33: high must be"),
        ("def score(self): return 0", r"written score\(self, seat\)"),
        ("@action\ndef bare(self, seat, chance): pass", r"mine.py:33: write @action\(\)"),
        (
            "@action(a=range(99), b=range(99))\ndef many(self, seat, a, b, chance): pass",
            "9,804 actions, and the limit is 4,096",
        ),
        (
            "@action(a=range(10**12))\ndef many(self, seat, a, chance): pass",
            "from 1 to 4,096 values",
        ),
        (
            "@action(a=range(2), b=range(3))\ndef swap(self, seat, b, a, chance): pass",
            "in the order of @action",
        ),
    ],
)
def test_a_wrong_declaration_is_refused(write, more, message):
    with pytest.raises(playout.InputError, match=message):
        playout.load(write(more=more))


INTERRUPTED = """
import os, signal, sys, threading, playout
game = playout.load(sys.argv[1])
state = game.start(0)
signal.signal(signal.SIGALRM, signal.default_int_handler)
for plain in (game, playout.Game(game._type.as_plain)):
    run = lambda: playout.simulate(plain, "mcts", 99, threads=2)
    for call in (run, lambda: plain.start(0).apply(0, 1)):
        signal.setitimer(signal.ITIMER_REAL, 0.1)
        try:
            call()
        except KeyboardInterrupt:
            print("stopped")
"""


def test_ctrl_c_stops_rules_that_never_return(write):
    spec = write("while self.over: self.coins = len([seat])")
    assert (
        run_python("-c", INTERRUPTED.replace("sys.argv[1]", repr(spec))).stdout.split()
        == ["stopped"] * 4
    )
