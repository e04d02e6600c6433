"""The command keeps its streams clean, and does without those that are closed or full."""

import json
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from tests.helpers import assert_one_line_error

BOTS = r"""
import atexit, ctypes, io, os, sys, threading, time, warnings

def shout():
    print("noise")
    print("noise", file=sys.__stdout__)
    os.write(1, b"noise\n")
    ctypes.CDLL(None).puts(b"noise")

def loud(view, legal, rng):
    shout()
    return legal[0]

def loud_value(view):
    shout()
    return 0

def chatter():
    while True:
        print("noise")
        os.write(1, b"noise\n")
        time.sleep(0.0002)

def late(view, legal, rng):
    if threading.active_count() == 1:
        threading.Thread(target=chatter, daemon=True).start()
        atexit.register(shout)
    return legal[0]

def closes(view, legal, rng):
    sys.stdout.close()
    raise ValueError("done")

def raises(view, legal, rng):
    warnings.warn("\x1b[2J")
    raise ValueError("\x1b[2J\x9b")

def opens(view, legal, rng):
    with open(__file__) as file:
        return legal[0] if file.fileno() > 2 else None
"""

needs_dev_full = pytest.mark.skipif(not Path("/dev/full").exists(), reason="no /dev/full")


@pytest.fixture
def shell(tmp_path):
    (tmp_path / "b.py").write_text(BOTS)
    (tmp_path / "at.toml").write_text("prize = 2")
    (tmp_path / "cup.toml").write_text(
        "game = 'gops:cards=2'\ngames = 2\nworkers = 0\nbots = ['b.py:loud', 'match']"
    )

    def run(line, typed=""):
        return subprocess.run(
            f"{shlex.quote(sys.executable)} -m playout {line}",
            shell=True,
            cwd=tmp_path,
            input=typed,
            capture_output=True,
            text=True,
            timeout=300,
        )

    return run


@pytest.mark.parametrize(
    "line",
    [
        "simulate gops:cards=2 b.py:loud --games 1 --json",
        "simulate gops:cards=2 b.py:late --games 1 --json",
        "replay gops:cards=2 b.py:loud --json",
        "advise gops:cards=3 at.toml lookahead:value=b.py:loud_value --json",
        "compare gops:cards=2 b.py:loud match --games 2 --workers 0 --json",
        "tournament cup.toml --json",
    ],
)
def test_no_output_of_a_bot_gets_into_the_json(shell, line):
    finished = shell(line)
    assert json.loads(finished.stdout)
    assert "noise" in finished.stderr


def test_no_output_of_a_bot_gets_into_a_game_with_a_person(shell):
    typed = "hint lookahead:value=b.py:loud_value\n1\n2\n"
    finished = shell("play gops:cards=3 b.py:loud", typed)
    assert "thinks" in finished.stdout
    assert "After 6 moves" in finished.stdout
    assert "> " in finished.stdout
    assert "noise" not in finished.stdout


def test_a_file_can_still_be_written_to_stdout(shell):
    finished = shell("replay gops:cards=2 b.py:loud --save /dev/stdout")
    assert json.JSONDecoder().raw_decode(finished.stdout)[0]["game"] == "gops"
    assert "noise" not in finished.stdout


@pytest.mark.parametrize(
    "line", ["simulate gops b.py:raises --games 1", "replay '\x1b[2J.json'", "games --\x1b"]
)
def test_control_characters_are_spelt_out(shell, line):
    finished = shell(line)
    assert "\\x1b" in finished.stderr
    assert finished.stderr.replace("\n", "").isprintable()


@pytest.mark.parametrize("closed", ["<&-", ">&-", "2>&-", "<&- >&- 2>&-"])
def test_closed_streams_are_not_missed_or_reused(shell, closed):
    finished = shell(f"play gops:cards=1 b.py:opens {closed}")
    assert (finished.returncode, finished.stderr) == (0, "")


def test_a_closed_keyboard_ends_the_game(shell):
    assert "You left before the end" in shell("play gops match <&-").stdout


@needs_dev_full
@pytest.mark.parametrize("line", ["simulate gops --games 1 --json", "games", "--help"])
def test_a_full_stdout_is_named(shell, line):
    assert_one_line_error(shell(f"{line} >/dev/full"), "stdout: No space left")


@pytest.mark.parametrize("stderr", ["2>&-", pytest.param("2>/dev/full", marks=needs_dev_full)])
def test_a_useless_stderr_changes_neither_results_nor_status(shell, stderr):
    assert json.loads(shell(f"simulate gops b.py:loud --games 1 --json {stderr}").stdout)
    mistake = shell(f"simulate chess {stderr}")
    assert (mistake.returncode, mistake.stdout) == (2, "")


def test_a_bot_cannot_close_the_stream_of_its_own_error(shell):
    finished = shell("simulate gops b.py:closes --games 1")
    assert finished.returncode == 2
    assert "raised ValueError: done" in finished.stderr
