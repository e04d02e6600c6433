"""`playout advise`, and hints, saving and `--from` in `playout play`."""

import json
from unittest import mock

import pytest

import playout
from playout.cli._play_menu import Menu
from tests.helpers import SAMPLES, assert_one_line_error
from tests.report.tools import Page, command

ENDGAME = "hands = [[1, 13], [2, 3]]\nprize = 13\nprizes_left = [1]\nscores = [30, 33]\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "end.toml").write_text(ENDGAME)
    return tmp_path


def moves_of(finished):
    return [(one["name"], one["win_share"]) for one in json.loads(finished.stdout)["moves"]]


def test_a_typed_position_gets_the_same_advice_in_either_language(folder):
    position = {"hands": [[1, 13], [2, 3]], "prize": 13, "prizes_left": [1], "scores": [30, 33]}
    (folder / "end.json").write_text(json.dumps(position))
    (folder / "end.txt").write_text("\n " + json.dumps(position), encoding="utf-16")
    for name in "end.toml", "end.json", "end.txt":
        assert moves_of(command("advise", "gops", name, "--json")) == [("bid 13", 1), ("bid 1", 0)]
    assert moves_of(command("advise", "gops", "end.toml", "--seat", 1, "--json"))[0][0] != "bid 13"
    shown = command("advise", "gops", "end.toml", "flat", "--seed", 1, "--top", 1).stdout
    assert "flat for seat 0, seed 1" in shown
    assert shown.splitlines()[-2].split()[:6] == ["bid", "13", "100", "%", "100.0", "%"]
    assert shown.endswith("and 1 more\n")


@pytest.mark.parametrize("spec", ["copenhagen:players=3", "gops:cards=5", "longshot:stable=b"])
def test_a_step_of_a_record_brings_its_own_options(spec):
    record = playout.replay(spec, "random", seed=1)
    record.save("game.json")
    arguments = "advise", record.game.name, "game.json", "greedy", "--step", 5, "--seed", 2
    seat, action = record.moves[5]
    expected = playout.advise(record.states()[5].view(seat), "greedy", seed=2)
    assert json.loads(command(*arguments, "--json").stdout) == expected.to_dict()
    assert f"The record has {record.game.action_name(action)!r}" in command(*arguments).stdout


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("advise gops gone.toml", "cannot read gone.toml"),
        ("advise longshot end.toml", "end.toml: "),
        ("advise gops end.toml --step 1", "--step is for a record"),
        ("advise gops end.toml --seat 2", "--seat must be from 0 to 1"),
        ("advise gops end.toml random", "has no opinion"),
        ("advise gops game.json", "say which position with --step, from 0 to 9"),
        ("advise gops game.json --step 10", "--step must be from 0 to 9"),
        ("advise gops game.json --step 1 --seat 0", "seat 1 is to act"),
        ("advise gops:cards=6 game.json --step 1", "the state has cards=5, but the game has 6"),
        ("advise longshot game.json --step 1", "of the game 'gops', not longshot"),
        ("advise gops over.json", "the game is over"),
        ("advise gops list.json", "a position is a table of keys"),
        ("advise gops empty.toml", "it is empty"),
        ("play gops --step 3", "--step needs a record"),
        ("play gops --from over.json", "the game is over"),
    ],
)
def test_a_mistake_is_one_line(folder, arguments, cause):
    record = playout.replay("gops:cards=5", "random", seed=1)
    record.save("game.json")
    (folder / "over.json").write_text(json.dumps(record.states()[-1].to_dict()))
    (folder / "empty.toml").write_text("# nothing yet")
    (folder / "list.json").write_text("[1]")
    assert_one_line_error(command(*arguments.split()), cause)


def test_a_typed_history_is_advised_with_its_scores(folder):
    history = "past_prizes = [13]\npast_bids = [[1], [2]]\nprize = 1\n"
    (folder / "lost.toml").write_text(history)
    (folder / "full.toml").write_text(history + "scores = [0, 13]")
    lost, full = (
        command("advise", "gops", name, "greedy", "--seed", 1)
        for name in ("lost.toml", "full.toml")
    )
    assert (lost.returncode, lost.stdout, lost.stderr) == (0, full.stdout, "")


def play(*arguments, first=(), moves=10**4):
    """Types the lines of `first`, and then makes so many moves, always the first that is legal."""
    typed, left = iter(first), iter(range(moves))

    def ask(menu):
        if (line := next(typed, None)) is not None:
            with mock.patch("builtins.input", side_effect=[line, *typed, EOFError]):
                return real(menu)
        if next(left, None) is None:
            raise EOFError
        return min(menu._routes.values())

    real = Menu.ask
    with mock.patch.object(Menu, "ask", ask):
        finished = command("play", *arguments)
    assert finished.returncode == 0, finished.stderr
    return finished.stdout


@pytest.mark.parametrize("spec", ["copenhagen:players=3", "gops:cards=9", "longshot:stable=b"])
def test_a_saved_game_goes_on_as_if_unbroken(spec, folder):
    name = spec.partition(":")[0]
    play(spec, "random", "--seed", 3, "--seat", 1, "--save", "whole.json")
    shown = play(spec, "random", "--seed", 3, "--seat", 1, "--save", "part.json", moves=3)
    assert f"To go on: playout play {name} --from part.json" in shown
    assert command("advise", name, "part.json", "greedy").returncode == 0
    play(name, "--from", "part.json", "--save", "part.json", moves=2)
    play(name, "--from", "part.json", "--save", "part.json")
    assert (folder / "part.json").read_text() == (folder / "whole.json").read_text()


@pytest.mark.parametrize("path", sorted(SAMPLES.glob("played-*.json")), ids=lambda path: path.stem)
def test_sample_saved_games_go_on(path):
    stored = json.loads(path.read_text())
    play(stored["game"], "--from", path, "--save", "whole.json")
    record, made = playout.load_record("whole.json"), stored["played"]["moves"]
    assert record.to_dict()["moves"][: len(made)] == made
    assert record.states()[len(made)] == record.game.from_dict(stored)


@pytest.mark.parametrize("name", playout.games())
def test_a_game_from_a_position_has_a_record_and_a_page(name, folder):
    source = playout.replay(name, "random", seed=1)
    source.save("source.json")
    play(name, "--from", "source.json", "--step", 20, "--save", "mine.json", "--html", "mine.html")
    record, start = playout.load_record("mine.json"), source.states()[20]
    assert record.bots[start.to_act[0]] == "you"
    assert record.states()[0].view(0) == start.view(0)
    assert record.states()[0] != start  # the luck to come is not the record's
    assert len(Page(folder / "mine.html").films[0]["frames"]) == len(record.moves) + 1


def test_an_edited_save_is_played_as_it_stands(folder):
    play("gops", "--seed", 1, "--save", "part.json", moves=2)
    stored = json.loads((folder / "part.json").read_text())
    stored |= {"scores": [0, 0], "deal_scores": [0, 0]}
    (folder / "part.json").write_text(json.dumps(stored))
    play("gops", "--from", "part.json", "--save", "whole.json")
    assert playout.load_record("whole.json").start.scores == (0, 0)


def test_a_saved_game_alone_runs_nobodys_code(folder):
    (folder / "bot.py").write_text("def low(view, legal, rng): return legal[0]")
    shown = play("gops", "bot.py:low", "--save", "part.json", moves=1)
    assert "playout play gops bot.py:low --from part.json" in shown
    assert_one_line_error(command("play", "gops", "--from", "part.json"), "name the bots again")
    assert_one_line_error(command("replay", "part.json"), "the game is unfinished")


def test_hints_and_saves_leave_the_game_going(folder):
    lines = ["hint", "hint flat", "hint nobody", "save", "save end.toml", "save My Game.json"]
    shown = play("gops", "--from", "end.toml", first=[*lines, "save", "13"])
    for words in (
        "expert thinks:",
        "flat thinks:",
        "unknown bot 'nobody'",
        "say where, as in",
        "end.toml is there already",
        "--from 'My Game.json'",
        "seat 0 wins",
    ):
        assert words in shown
    assert shown.count("Saved.") == 2
    assert (folder / "end.toml").read_text() == ENDGAME


def test_a_hint_changes_no_game(folder):
    play("gops", "random", "--seed", 1, "--save", "one.json", first=["1"])
    play("gops", "random", "--seed", 1, "--save", "other.json", first=["hint", "1"])
    assert (folder / "one.json").read_text() == (folder / "other.json").read_text()
