"""Tiny games for the tests of files and commands, as the text of their own files."""

import contextlib
from pathlib import Path
from unittest import mock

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
