"""`check`, which an author runs before handing a bot in."""

import json
import re

import pytest

import playout
from tests.arena.test_check_by_play import lowest, mixes, unseeded
from tests.arena.tools import BOLD, failing, write_bot
from tests.helpers import assert_one_line_error, run_cli


def test_a_sound_bot_passes(tmp_path):
    bot = write_bot(tmp_path, "bold", BOLD)
    finished = run_cli("check", "gops", bot, "--seed", 1, "--games", 50)
    assert (finished.returncode, finished.stderr) == (0, "")
    assert "100 games, seed 1" in finished.stdout
    assert "No problems" in finished.stdout


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("import absent", "cannot play: .*No module named 'absent'"),
        (failing("return 13"), r"forfeited \d+ of 200 games: at index \d+.*not a legal action"),
        (failing("1 / 0"), r"(?s)ZeroDivisionError.*mine\.py\", line 6"),
        (failing("os._exit(3)"), "forfeited a game: .*exit status 3"),
        (failing("time.sleep(60)"), "forfeited a game: .*took more than 1 s"),
    ],
    ids=["import", "illegal", "error", "crash", "hang"],
)
def test_a_failure_is_a_problem(tmp_path, source, words):
    found = playout.check(
        "gops", write_bot(tmp_path, "mine", source), games=100, seed=1, time_limit=1
    )
    [problem] = found.problems
    assert re.search(words, problem)


@pytest.mark.parametrize(
    ("game", "bot", "words"),
    [
        ("longshot", unseeded, "does not repeat itself"),
        ("gops", mixes, "plays differently alone"),
    ],
)
def test_misleading_play_is_a_problem(game, bot, words):
    [problem] = playout.check(game, bot, games=60, seed=1).problems
    assert words in problem


def test_a_bot_without_luck_is_sound_where_seats_move_at_once():
    assert playout.check("gops:players=3", lowest, games=60, seed=1).problems == []


def test_a_file_that_is_found_only_from_the_authors_folder_is_a_problem(tmp_path):
    write_bot(tmp_path, "mine", f"open('weights.txt').close()\n{BOLD}")
    (tmp_path / "weights.txt").touch()
    finished = run_cli("check", "gops", "mine.py:bot", "--json", cwd=tmp_path)
    assert finished.returncode == 1
    assert "Path(__file__).parent / 'weights.txt'" in json.loads(finished.stdout)["problems"][0]


def test_a_mistake_in_the_command_is_no_verdict(tmp_path):
    assert_one_line_error(run_cli("check", "gops", "absent.py:bot", cwd=tmp_path), "absent.py")
