"""Bots and helpers for the arena's tests."""

import os
import subprocess
import sys
import textwrap
import time
from pathlib import Path

import playout

BOLD = """
def bot(view, legal, rng):
    return legal[-1] if view.pot > 7 else rng.choice(legal)
"""


def bold(view, legal, rng):
    return legal[-1] if view.pot > 7 else rng.choice(legal)


def shifted(by):
    """Bids `by` above the prize, around the corner."""
    return playout.batched(lambda views, mask, rng: (views["prize"] - 1 + by) % 13)


def failing(how, when="view.prize == 13 and len(legal) == 13"):
    """The source of a bot that plays at random, but runs `how` if the first prize is the 13."""
    return f"""
import ctypes, os, signal, sys, time

def bot(view, legal, rng):
    if {when}:
        {how}
    return rng.choice(legal)
"""


def deals_that_open_with_13(seed, blocks):
    game = playout.load("gops")
    return [index for index in range(blocks) if game.start(seed, index).view(0).prize == 13]


def write_bot(folder, name, source):
    path = Path(folder, f"{name}.py")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(textwrap.dedent(source), encoding="utf-8")
    return f"{path}:bot"


def start_python(*arguments, **options):
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    return subprocess.Popen([sys.executable, *map(str, arguments)], **quiet | options)


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.01)


def jobs_in(folder):
    journal = Path(folder, "journal.log")
    return journal.read_bytes().count(b'"kind":"games"') if journal.exists() else 0


def is_running(pid):
    try:
        os.kill(pid, 0)
        stat = Path(f"/proc/{pid}/stat")
        return not (stat.exists() and stat.read_text().rpartition(")")[2].split()[0] == "Z")
    except (ProcessLookupError, FileNotFoundError):
        return False


def run(bots, out=None, games=200, game="gops", **options):
    return playout.tournament(game, bots, games, **{"seed": 1, "workers": 0, "out": out} | options)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
