"""Programs for the tests, in plain Python."""

import json
import sys
import textwrap
from pathlib import Path

import playout
from tests.arena.tools import is_running

PROGRAM = """
import json, os, signal, subprocess, sys, time
from pathlib import Path

def say(value):
    print(json.dumps(value), flush=True)

def note_pid(pid):
    with Path(__file__).with_name("pids").open("a") as file:
        file.write(f"{{pid}}\\n")

note_pid(os.getpid())
heard = Path(__file__).with_name(f"heard-{{os.getpid()}}").open("a", buffering=1)
{setup}
for line in sys.stdin:
    heard.write(line)
    message = json.loads(line)
    if message["type"] == "hello":
        names = message["actions"]
{hello}
    elif message["type"] == "move":
        view, legal = message["view"], message["legal"]
        action = legal[message["seed"] % len(legal)]
{move}
    else:
{other}
{parting}
"""


def program(folder, move="say(action)", hello="say({})", other="pass", setup="", parting=""):
    """It plays as `by_seed` does, unless it is given other lines."""
    path = Path(folder, "entry.py")
    path.parent.mkdir(parents=True, exist_ok=True)
    inner = {"move": move, "hello": hello, "other": other}
    parts = {key: textwrap.indent(text, " " * 8) for key, text in inner.items()}
    path.write_text(PROGRAM.format(setup=setup, parting=parting, **parts), encoding="utf-8")
    return playout.bot("program", command=[sys.executable, "-S", path])


def at_13(mistake):
    """A `move` that goes wrong in the deals that open with the 13."""
    return f"if view['prize'] == 13 and len(legal) == 13:\n    {mistake}\nelse:\n    say(action)"


def by_seed(view, legal, rng):
    return legal[seed_of(rng) % len(legal)]


def seed_of(rng):
    """The 32 bits of its next draw, which the largest range gives less one."""
    return rng.below(2**32 - 1) + 1


def pids_in(folder):
    path = Path(folder, "pids")
    return list(map(int, path.read_text().split())) if path.exists() else []


def alive_in(folder):
    return list(filter(is_running, pids_in(folder)))


def heard_in(folder):
    """The messages of each process."""
    files = (Path(folder, f"heard-{pid}") for pid in pids_in(folder))
    return [list(map(json.loads, file.read_text().splitlines())) for file in files if file.exists()]
