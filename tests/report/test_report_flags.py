import contextlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import playout
from tests.helpers import SAMPLES, assert_one_line_error
from tests.report.tools import command

PAGES = ["pages/match.html", "pages/random.html"]


@pytest.fixture(autouse=True)
def _first_releases_folder(tmp_path):
    shutil.copytree(SAMPLES / "tournament-1", tmp_path / "run")
    with contextlib.chdir(tmp_path):
        yield


def files():
    return {(path.as_posix(), path.read_bytes()) for path in Path().rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("flags", "written"),
    [
        ("--csv run/marks.csv", ["run/marks.csv"]),
        ("--per-bot pages", PAGES),
        ("--per-bot pages --csv marks.csv -o all.html", ["all.html", "marks.csv", *PAGES]),
        ("--per-bot pages -o pages/all.html", ["pages/all.html", *PAGES]),
        ("--csv run/marks.txt", ["run/marks.txt"]),
    ],
)
def test_only_what_is_asked_for_is_written(flags, written):
    before = files()
    for _ in range(2):
        assert command("report", "run", *flags.split()).returncode == 0
    assert sorted(path for path, _ in files() - before) == written


def test_a_printed_table_is_all_that_is_printed():
    command("report", "run", "--csv", "marks.csv")
    finished = command("report", "run", "--csv", "-", "--per-bot", "pages")
    assert finished.stdout == Path("marks.csv").read_text()
    assert finished.stderr == "Wrote 2 pages in pages\n"


@pytest.mark.parametrize("flags", ["run --csv", "run --csv -", "--csv --per-bot pages run"])
def test_a_bare_csv_prints_the_table(flags):
    command("report", "run", "--csv", "marks.csv")
    finished = command("report", *flags.split())
    assert (finished.returncode, finished.stdout) == (0, Path("marks.csv").read_text())


def test_a_printed_table_is_utf_8_in_any_locale():
    playout.tournament("gops", {"机器人": "match", "b": "random"}, games=2, out="other")
    printed = subprocess.check_output(
        [sys.executable, "-m", "playout", "report", "other", "--csv", "-"],
        env=os.environ | {"PYTHONIOENCODING": "ascii"},
    )
    assert "机器人" in printed.decode()


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--per-bot pages --csv run/results.json", "part of the tournament"),
        ("--per-bot linked", "part of the tournament"),
        ("--per-bot run/journal.log", "is not a folder"),
        ("--per-bot pages -o pages/match.html", "--per-bot names the same file"),
        ("--csv same -o same", "--html names the same file"),
        ("--csv nowhere/marks.csv", "there is no folder nowhere"),
        ("--csv run/.lock", "part of the tournament"),
        ("--per-bot pages --csv pages", "it is a folder"),
        ("--per-bot pages -o nowhere/all.html", "there is no folder nowhere"),
    ],
)
def test_a_mistake_gets_one_line_and_changes_nothing(flags, words):
    Path("run/.lock").touch()
    Path("linked").mkdir()
    Path("linked/random.html").symlink_to("../run/results.json")
    before = files()
    assert_one_line_error(command("report", "run", *flags.split()), words)
    assert files() == before


def test_no_bots_page_lies_where_the_main_page_goes():
    playout.tournament("gops", {"report": "match", "b": "random"}, games=2, out="other")
    assert_one_line_error(command("report", "other", "--per-bot", "other"), "the main page")
