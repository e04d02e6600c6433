import json
import os
import pty
import re
import subprocess
import sys
from unittest import mock

import pytest

import playout
from tests.helpers import assert_one_line_error, run_cli, run_python
from tests.report.tools import command


def test_simulate_prints_the_result_as_json():
    finished = run_cli(
        "simulate",
        "GOPS:ties=discard",
        "match",
        "random",
        "--games",
        "1,000",
        "--seed",
        1,
        "--json",
    )
    result = playout.simulate("gops:ties=discard", ["match", "random"], 1000, seed=1)
    printed = json.loads(finished.stdout)
    assert printed == result.to_dict()
    assert printed["win_share_interval"] == result.win_share_interval.tolist()
    assert finished.stderr == ""


def test_simulate_prints_a_table_in_which_names_stay_text(tmp_path):
    (tmp_path / "[bold]up.py").write_text("def up(view, legal, rng): return view.prize % 13")
    finished = run_cli("simulate", "gops", "[bold]up.py:up", "match", "--games", 100, cwd=tmp_path)
    rows = [" ".join(line.split()) for line in finished.stdout.splitlines()]
    assert "0 [bold]up.py:up 100.0 % 96.3 to 100.0 78.000 77.980 to 78.020" in rows


@pytest.mark.parametrize("command", ["simulate", "replay"])
def test_what_a_bot_prints_stays_out_of_the_json(tmp_path, command):
    (tmp_path / "loud.py").write_text("print('hello'); bot = 'match'")
    finished = run_cli(command, "gops", "loud.py:bot", "--seed", 1, "--json", cwd=tmp_path)
    assert json.loads(finished.stdout)["bots"] == ["loud.py:bot"] * 2
    assert finished.stderr == "hello\n"


def test_a_file_that_compares_its_own_bot_is_told_to_guard_the_call(tmp_path):
    (tmp_path / "own.py").write_text(
        "import playout\ndef bot(view, legal, rng): return legal[0]\n"
        "playout.compare('gops', 'own.py:bot', 'random', workers=1)"
    )
    assert "if __name__ ==" in run_python("own.py", cwd=tmp_path, timeout=60).stderr


def test_a_terminal_gets_a_progress_bar():
    screen, terminal = pty.openpty()
    command = [sys.executable, "-m", "playout", "simulate", "gops", "--json"]
    subprocess.run(
        command,
        stderr=terminal,
        stdout=subprocess.DEVNULL,
        env=os.environ | {"TERM": "xterm"},
        check=True,
    )
    assert b"playing" in os.read(screen, 4096)
    os.close(screen)
    os.close(terminal)


def test_games_explains_every_option_and_bot():
    text = run_cli("games").stdout
    listed = json.loads(run_cli("games", "--json").stdout)
    assert [info["name"] for info in listed] == playout.games()
    for info in listed:
        assert all(option["help"] in text for option in info["options"])
        assert all(bot["summary"] in text for bot in info["bots"])


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("simulate chess", ["unknown game 'chess'", "gops"]),
        ("simulate gops best", ["unknown bot 'best'", "match"]),
        ("simulate gops --games lots", ["'lots'", "1M"]),
        ("simulate gops --seed x", ["--seed", "integer"]),
        ("simulate gops --gmes 3", ["--gmes", "--games"]),
        ("simulate", ["GAME"]),
        ("simulat", ["simulat", "games, simulate"]),
    ],
)
def test_a_mistake_is_one_line(arguments, words):
    assert_one_line_error(run_cli(*arguments.split()), *words)


def test_a_bot_that_raises_shows_its_own_frames_alone(tmp_path):
    (tmp_path / "bad.py").write_text("def bad(view, legal, rng):\n    return 1 / 0\n")
    finished = run_cli("simulate", "gops", "bad.py:bad", "--seed", 4, cwd=tmp_path)
    assert finished.returncode == 2
    assert finished.stderr.count('File "') == 1
    assert "return 1 / 0" in finished.stderr
    assert "seed=4, index=0" in finished.stderr


@pytest.mark.parametrize("line", ["simulate gops --games 10", "solve gops:cards=3"])
def test_the_reported_time_leaves_out_counting_the_cores(line, monkeypatch):
    cores = mock.Mock(return_value=1)
    monkeypatch.setattr("playout._base.numbers.usable_cores", cores)
    ticks = iter(range(10**9))  # a clock on which only counting them takes any time
    monkeypatch.setattr("time.perf_counter", lambda: 100 * cores.called + next(ticks) * 1e-9)
    assert re.findall(r"(\d+\.\d\d) s\b", command(*line.split()).stdout) == ["0.00"]
    assert cores.called
