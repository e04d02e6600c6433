"""No command writes over a file that it reads, or that playout did not make."""

import importlib
import json
import os
import py_compile
import shutil
import sys
from pathlib import Path

import pytest

import playout
from tests.helpers import SAMPLES, assert_one_line_error
from tests.report.tools import command

REVIEW = "review gops:cards=2 random --games 1 --judge flat:playouts=2"
# Each command, up to the name of the file, and the kind that it writes.
WRITERS = {
    "replay gops:cards=2 --save": "game",
    "replay gops:cards=2 --html": "page",
    "play gops:cards=1 --save": "game",
    "play gops:cards=2 --save": "game",  # left unfinished
    "play gops:cards=1 --html": "page",
    f"{REVIEW} --html": "page",
    "report run -o": "page",
    "report run --csv": "table",
}
BOT = "{}\ndef bot(view, legal, rng):\n    open('played', 'w').close()\n    return legal[0]\n"
READS = "this command reads that file"


@pytest.fixture(autouse=True)
def _folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(SAMPLES / "tournament-2", "run")
    playout.replay("gops:cards=2", "random", seed=1).save("game.json")


def files():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def assert_refused(line, *last, cause):
    before = files()
    finished = command(*line.split(), *last)
    assert_one_line_error(finished, cause)
    assert (finished.stdout, files()) == ("", before)


@pytest.mark.parametrize("line", WRITERS)
def test_only_an_empty_file_or_playouts_own_of_that_kind_is_replaced(line):
    playout.load_record("game.json").save_html("page")
    command("report", "run", "--csv", "table")
    shutil.copy("game.json", "game")
    theirs = {
        "bot.py": BOT.format(""),
        "mine.html": "<!doctype html><title>playout</title>",
        "position.json": json.dumps(playout.load("gops").start(1).to_dict()),
        "marks.csv": Path("table").read_text().replace("problems", "problems,mark"),
    }
    for name, text in theirs.items():
        Path(name).write_text(text)
    Path("link").symlink_to("bot.py")
    for name in {*theirs, "link", "page", "table", "game"} - {WRITERS[line]}:
        assert_refused(line, name, cause="that playout made")
    Path("empty").touch()
    for name in WRITERS[line], "empty", "empty", os.devnull:
        assert command(*line.split(), name).returncode == 0
    assert Path("empty").stat().st_size


@pytest.mark.parametrize("name", ["record-1-gops.json", "record-2-gops.json", "played-1-gops.json"])
def test_games_that_earlier_releases_saved_are_replaced(name):
    shutil.copyfile(SAMPLES / name, "old.json")
    assert command("replay", "gops", "--save", "old.json").returncode == 0


@pytest.mark.parametrize(
    "line",
    [*WRITERS, "report run --per-bot", "solve gops:cards=2 --out", "tournament c.toml --out"],
)
def test_an_empty_path_is_refused(line):
    Path("c.toml").write_text("game = 'gops'\nbots = ['match', 'random']\ngames = 2")
    assert_refused(line, "", cause="is empty")


def test_methods_refuse_an_empty_path_and_replace_any_other():
    record, before = playout.load_record("game.json"), files()
    methods = [record.save, record.save_html, playout.load_tournament("run").report]
    methods += [playout.load_model("gops").save, playout.gops.solve("gops:cards=2").save]
    for method in methods:
        with pytest.raises(playout.InputError, match="the path is empty"):
            method("")
    assert files() == before
    for method in methods:
        Path("notes").write_text("mine")
        method("notes")
        assert Path("notes").read_bytes() != b"mine"


@pytest.mark.parametrize("name", ["game.json", "soft", "hard"])
@pytest.mark.parametrize(
    "line",
    [
        "replay game.json",
        "replay gops --from game.json --step 1",
        "play gops --from game.json --step 1",
        "replay gops:cards=2 book.py:bot",
        "play gops:cards=2 book.py:bot",
    ],
)
def test_a_record_that_is_read_is_not_replaced(line, name):
    Path("book.py").write_text(BOT.format("open('game.json').close()"))
    Path("soft").symlink_to("game.json")
    Path("hard").hardlink_to("game.json")
    assert_refused(line, "--save", name, cause=READS)


@pytest.mark.parametrize(
    "line",
    [
        "replay gops:cards=2 mine.py:bot --html",
        "review gops:cards=2 mine.py:bot --html",
        "replay gops:cards=2 --html new.html --judge lookahead:value=mine.py:bot --save",
    ],
)
def test_an_empty_module_that_a_bot_imports_is_not_replaced(line):
    Path("mine.py").write_text(BOT.format("import my_helper"))
    Path("my_helper.py").touch()
    assert_refused(line, "my_helper.py", cause=READS)


def test_nor_is_one_that_is_imported_from_its_bytecode(monkeypatch):
    Path("library").mkdir()
    Path("library/compiled_helper.py").touch()
    py_compile.compile("library/compiled_helper.py")
    monkeypatch.setattr(sys, "path", [*sys.path, str(Path("library").absolute())])
    importlib.invalidate_caches()
    Path("mine.py").write_text(BOT.format("import compiled_helper"))
    assert_refused("replay gops mine.py:bot --html library/compiled_helper.py", cause=READS)


def test_a_bot_that_hides_the_refusal_still_keeps_its_file():
    Path("mine.py").write_text(BOT.format("try: open('game.json')\nexcept Exception: pass"))
    before = Path("game.json").read_bytes()
    assert_one_line_error(command("replay", "gops", "mine.py:bot", "--save", "game.json"), READS)
    assert Path("game.json").read_bytes() == before


def test_a_file_that_appears_during_the_game_is_kept():
    Path("mine.py").write_text(BOT.format("").replace(".close()", ".write('mine')"))
    finished = command("replay", "gops", "mine.py:bot", "--save", "played")
    assert_one_line_error(finished, "that playout made")
    assert Path("played").read_text() == "mine"


def test_a_bot_that_changes_the_directory_does_not_move_the_output():
    Path("mine.py").write_text(
        "import os\ndef bot(view, legal, rng):\n    os.chdir('run')\n    return legal[0]"
    )
    saved = Path("setup.json").absolute()
    command("replay", "gops:cards=1", "mine.py:bot", "random", "--save", "setup.json")
    assert playout.load_record(saved).bots == ("mine.py:bot", "random")


def test_no_author_gets_a_file_if_one_is_in_the_way():
    Path("pages").mkdir()
    Path("pages/random.html").write_text("mine")
    assert_refused("report run --per-bot pages", cause="that playout made")


def test_the_usual_report_is_guarded_only_when_it_is_written():
    Path("run/report.html").write_text("mine")
    assert_refused("report run", cause="that playout made")
    assert command("report", "run", "--csv", "marks.csv").returncode == 0


def test_a_typed_save_is_guarded_too():
    typed = "save page.html\nsave new.json\nsave\n"
    shown = command("play", "gops", "--html", "page.html", typed=typed).stdout
    assert "--html names the same file" in shown
    assert shown.count("Saved.") == 2
    Path("mine.py").write_text(BOT.format("").replace(".close()", ".write('mine')"))
    shown = command("play", "gops", "mine.py:bot", typed="save played\n1\nsave\n").stdout
    assert "that playout made" in shown
    assert Path("played").read_text() == "mine"


@pytest.mark.parametrize(("target", "cause"), [("link", "playout made"), ("a/b", "no folder")])
def test_a_link_that_leads_nowhere_is_named(target, cause):
    Path("link").symlink_to(target)
    assert_refused("replay gops --save link", cause=cause)


def test_a_solve_writes_through_a_link():
    Path("link").symlink_to("solution")
    playout.gops.solve("gops:cards=2", out="link")
    assert Path("link").is_symlink()
    assert playout.gops.load_solution("solution").states
