"""When the reader of stdout has left, a command still writes its files, and ends with 141."""

import os
import subprocess
import sys

import pytest

import playout

PLAYOUT = [sys.executable, "-m", "playout"]


@pytest.fixture
def run_unread(tmp_path):
    def run(line, **stdin):
        reader, writer = os.pipe()
        os.close(reader)
        with os.fdopen(writer, "wb") as pipe:
            finished = subprocess.run(
                [*PLAYOUT, *line.split()],
                stdout=pipe,
                stderr=subprocess.PIPE,
                cwd=tmp_path,
                text=True,
                timeout=120,
                **stdin,
            )
        assert finished.returncode == 141, finished.stderr
        assert [one for one in finished.stderr.splitlines() if not one.startswith("Wrote")] == []

    return run


@pytest.mark.parametrize(
    "line",
    [
        "--help",  # printed by Typer
        "--version",  # still in the buffer when the command returns
        "games",  # printed by Rich
        "compare gops random match --at-least 0.01 --seed 1 --json",  # fails, which is status 1
    ],
)
def test_the_status_is_141(run_unread, line):
    run_unread(line)


def test_a_file_that_is_the_pipe_does_not_cost_the_other(run_unread, tmp_path):
    run_unread("replay gops --html /dev/stdout --save game.json")
    assert playout.load_record(tmp_path / "game.json")


def test_a_scripted_game_is_played_to_its_end(run_unread, tmp_path):
    run_unread("play gops:cards=3 --save game.json", input="1\n2\n")
    assert playout.load_record(tmp_path / "game.json")


def test_a_script_that_makes_no_move_is_not_read_for_ever(run_unread, tmp_path):
    with subprocess.Popen(["yes", "1"], stdout=subprocess.PIPE) as endless:
        run_unread("play gops --save game.json", stdin=endless.stdout)
    assert "played" in (tmp_path / "game.json").read_text()


def test_a_person_is_not_asked_questions_that_nobody_sees(run_unread):
    keyboard, terminal = os.openpty()
    with os.fdopen(keyboard, "wb"), os.fdopen(terminal, "rb") as stdin:
        run_unread("play gops", stdin=stdin)


def test_the_reader_may_leave_half_way():
    line = [*PLAYOUT, "replay", "copenhagen", "--seed", "1"]  # more than a pipe holds
    with subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)
