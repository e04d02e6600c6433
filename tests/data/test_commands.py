import json

import pytest

import playout
from tests.data.tools import collected, rows_of
from tests.helpers import assert_one_line_error
from tests.report.tools import command


@pytest.fixture
def record(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    played = playout.replay("gops:cards=6", "random", seed=2)
    played.save("game.json")
    (tmp_path / "position.json").write_text(json.dumps(played.states()[4].to_dict()))
    return played


def test_collect_writes_the_rows_of_the_function(record, tmp_path):
    flags = ["--games", "1k", "--seed", 1, "--explore", 0.1, "--fields", "pot, scores"]
    arguments = ["collect", "gops", "match", "random", *flags, "--from", "position.json"]
    shown = command(*arguments, "--out", "data")
    assert shown.stdout.splitlines()[0] == "gops:cards=6, match, random, seed 1, from a position"
    assert "1,000 games in data/games" in shown.stdout
    assert "8,000 moves in data/moves" in shown.stdout
    options = {"explore": 0.1, "fields": ["scores", "pot"], "start": record.states()[4]}
    expected = collected(tmp_path / "other", 1000, ["match", "random"], **options)
    assert rows_of(playout.load_data("data")) == rows_of(expected)
    printed = json.loads(command(*arguments, "--out", "data", "--json").stdout)
    assert printed == expected.to_dict() | {"folder": str(tmp_path / "data")}


@pytest.mark.parametrize("source", [["position.json"], ["game.json", "--step", 4]])
def test_simulate_and_replay_start_from_a_position(record, source):
    start, flags = record.states()[4], ["--seed", 1, "--from", *source]
    printed = command("simulate", "gops", "match", "random", *flags, "--workers", 1, "--json")
    expected = playout.simulate("gops", ["match", "random"], seed=1, start=start)
    assert json.loads(printed.stdout) == expected.to_dict()
    assert command("replay", "gops", "random", *flags, "--save", "again.json").returncode == 0
    assert playout.load_record("again.json") == playout.replay(
        "gops", "random", seed=1, start=start
    )


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["collect", "gops", "--out", "data", "--fields", "points"], ["points", "scores"]),
        (["collect", "gops", "--out", "game.json"], ["game.json"]),
        (["collect", "gops", "--out", "data", "--explore", 5], ["explore"]),
        (["simulate", "gops", "--step", 3], ["--from"]),
        (["simulate", "gops", "--from", "game.json"], ["--step"]),
        (["simulate", "gops", "--from", "none.json"], ["none.json"]),
        (["simulate", "copenhagen", "--from", "position.json"], ["position.json", "gops"]),
    ],
)
def test_a_mistake_gets_one_line(record, arguments, words):
    assert_one_line_error(command(*arguments), *words)
