import json
import os
import pty
import subprocess
import sys

import pytest

import playout
from tests.helpers import assert_one_line_error, run_cli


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
