import dataclasses
import json
from unittest import mock

import pytest

import playout
from playout.cli import _replay as replay
from tests.helpers import assert_one_line_error
from tests.report.tools import Page, command

GAME = ("gops:cards=4", "match", "random", "--seed", 5, "--index", 7, "--rotation", 1)


@pytest.fixture
def record(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    record = playout.replay("gops:cards=4", ["match", "random"], seed=5, index=7, rotation=1)
    record.save("game.json")
    return record


def test_a_pipe_gets_every_position(record):
    printed = command("replay", *GAME).stdout
    assert all(str(state) in printed for state in record.states())
    assert "seed 5, index 7, rotation 1" in printed
    assert command("replay", "game.json").stdout == printed


def test_the_record_can_be_saved_printed_and_drawn(record, tmp_path):
    finished = command("replay", *GAME, "--save", "copy", "--html", "game.html", "--json")
    assert json.loads(finished.stdout) == record.to_dict()
    assert Page(tmp_path / "game.html").films[0]["bots"] == ["match", "random"]
    assert command("replay", "copy", "--json").stdout == finished.stdout


def test_a_drawn_seed_is_reported():
    printed = command("replay", "gops").stdout
    seed = printed.split("seed ")[1].split(",")[0]
    assert command("replay", "gops", "--seed", seed).stdout == printed


def test_keys_step_through_the_game(record, capsys):
    keys = ["\x1b[D", "\x1b[C", "\x1b[C\x1b[C", "x", "\x1b[F", "\x1b[C", "p", "\x1b[H", "q"]
    with mock.patch("typer.getchar", side_effect=keys):
        replay._step_through(record)
    lines = capsys.readouterr().out.splitlines()
    steps = [line.split()[1] for line in lines if line.startswith(("Move", "The start"))]
    assert steps == ["start", "start", "1", "3", "3", "8", "8", "7", "start"]


def test_names_cannot_drive_the_terminal(record):
    dataclasses.replace(record, bots=("[bold]a[/] :smile:", "\x1b[2Jb")).save("game.json")
    printed = command("replay", "game.json").stdout
    assert "\x1b" not in printed
    assert printed.count("[bold]a[/] :smile:") == printed.count(r"\x1b[2Jb") == 5


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["gosp"], "did you mean 'gops'"),
        (["lost.json"], "cannot read lost.json"),
        (["game.json", "--seed", 1], "takes no bots"),
        (["game.json", "--html", "game.json"], "is not a page that playout made"),
        (["gops", "--index", 3], "need its --seed"),
        (["gops", "--seed", 1, "--index", -1], "index must be from 0"),
        (["gops", "--html", "nowhere/game.html"], "there is no folder nowhere"),
        (["gops", "--html", "."], "it is a folder"),
        (["gops", "--html", "a", "--save", "a"], "the same file"),
    ],
)
def test_mistakes_get_one_line(record, arguments, cause):
    assert_one_line_error(command("replay", *arguments), cause)
    assert playout.load_record("game.json") == record
