"""Tiny games for the tests of files and commands, as the text of their own files."""

import contextlib
from pathlib import Path
from unittest import mock

import playout
from playout._model import registry
from playout.rules import _game_type

# Two of its fields have the names of keys in records and saved games.
RACE = '''
from playout.rules import PLAYERS, Int, Option, Rules, action

class Race(Rules):
    """First past the post."""

    goal = Option(6, 2, 20)
    place = Int(0, 30)[PLAYERS]
    moves = Int(0, 1000)
    played = Int(0, 1)

    def legal(self, seat, offer):
        offer.walk()
        offer.leap()

    @action()
    def walk(self, seat, chance):
        self.advance(seat, 1)

    @action()
    def leap(self, seat, chance):
        self.advance(seat, 3 * chance.below(2))

    def advance(self, seat, steps):
        self.place[seat] += steps
        self.moves += 1
        self.over = self.place[seat] >= self.goal
        self.turn = 1 - seat

    def score(self, seat):
        return self.place[seat]
'''
EDITED_RACE = RACE.replace("3 * chance", "4 * chance")
BOTS = "def bold(view, legal, rng, chance=0.5): return legal[rng.random() < chance]"
SPEC = "race.py:Race"
GAME = f"{SPEC}:goal=4"

_RIVALS = ["random", "flat:playouts=2"]
_HERE = {"seed": 1, "workers": 0}
WRITERS = {
    "record": lambda out="out": playout.replay(GAME, "random", seed=1).save(out),
    "data": lambda out="out": playout.collect(GAME, "random", 10, out, seed=1),
    "model": lambda out="out": playout.train(GAME, 20, seed=1, out=out),
    "tournament": lambda out="out": playout.tournament(GAME, _RIVALS, 10, out=out, **_HERE),
    "comparison": lambda out="out": playout.compare(GAME, *_RIVALS, games=10, out=out, **_HERE),
    "tuning": lambda out="out": playout.tune(
        GAME, "bots.py:bold", {"chance": 0.5}, games=16, out=out, **_HERE
    ),
    "study": lambda out="out": playout.balance(GAME, games=20, training=8, out=out, **_HERE),
}
OPENED = ["record", "data", "model", "tournament"]


def forget_rules():
    """As in a new process."""
    registry._own.clear()
    _game_type._made.clear()


@contextlib.contextmanager
def race_in(folder):
    """Plain, since compiling takes seconds, and apart from the games of other tests."""
    with (
        contextlib.chdir(folder),
        mock.patch.dict("os.environ", NUMBA_DISABLE_JIT="1"),
        mock.patch.object(registry, "_own", {}),
        mock.patch.object(_game_type, "_made", {}),
    ):
        Path("race.py").write_text(RACE)
        Path("bots.py").write_text(BOTS)
        yield
