import itertools
import json

import numpy as np
import pyarrow as pa
import pytest

import playout
from playout._balance.grid import grid_of
from tests.balance import planted
from tests.balance.tools import small_study
from tests.helpers import SAMPLES, assert_one_line_error, run_cli


def values(given, name="target", game="copenhagen"):
    return [one[name] for one in grid_of(playout.load(game), {name: given}).values()]


@pytest.mark.parametrize(
    "given",
    [
        [8, 10, 12],
        (8, 10.0, "12", 8),
        range(8, 13, 2),
        np.arange(8, 13, 2),
        {12, 8, 10},
        iter([8, 10, 12]),
        "8..12:2",
        " 8 .. 13 : 2 ",
        "8…12:2",
        "8, 10,12,",
        "[8, 10, 12]",
        "8,10..12:2",
    ],
    ids=lambda given: type(given).__name__,
)
def test_ways_to_give_values(given):
    assert values(given) == [8, 10, 12]


def test_choices_and_tables():
    assert values("Race, end-card", "rules") == ["race", "end_card"]
    path = str(SAMPLES / "longshot-stable-1.toml")
    assert values(["b", path], "stable", "longshot")[1] == path


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"vary": {"targt": [8]}}, "unknown option 'targt' of copenhagen .did you mean 'target'"),
        ({"vary": {"target": [8, 99]}}, "from 6 to 20, not 99"),
        (
            {"vary": {"target": [8], "players": [2, 5]}},
            "in the variant copenhagen:target=8,players=5",
        ),
        ({"vary": {"target": [8], "Target": [9]}}, "given twice"),
        ({"vary": {"target": []}}, "no value for target"),
        ({"vary": {"target": [True]}}, "target must be"),
        ({"vary": {"target": "16..8"}}, "are written 8..16"),
        ({"vary": {"target": "8-16"}}, "are written 8..16"),
        ({"vary": {"target": "8 12"}}, "are written 8..16"),
        ({"vary": {"target": "8.."}}, "are written 8..16"),
        ({"vary": {"target": "8..16:0"}}, "are written 8..16"),
        ({"vary": {"target": "8,,9"}}, "are written 8..16"),
        ({"vary": {"target": "1,000"}}, "write 1000"),
        ({"vary": {"target": range(10**30)}}, "1,000,000,000,000,000,000,000,000,000,000 variants"),
        ({"vary": {"target": "1..999999999999,5"}}, "1,000,000,000,000 values"),
        ({"vary": {"target": itertools.count()}}, "over 500 values"),
        (
            {"vary": {"target": "6..20", "players": "2..4", "hand_limit": "5..10", "rules": "a,b"}},
            r"540 variants \(15 × 3 × 6 × 2\), but a study takes at most 500",
        ),
        ({"vary": ["target"]}, "vary must be a dict"),
        ({"bots": []}, "1 to 8 bots"),
        ({"bots": 3}, "bots must be a list"),
        ({"bots": "gredy"}, "did you mean 'greedy'"),
        ({"bots": "match"}, "unknown bot 'match' for copenhagen"),
        ({"bots": ["greedy", "greedy"]}, "is taken"),
        ({"bots": {"trained": "greedy"}}, "is taken"),
        ({"bots": ["greedy", "random"]}, "from the weakest to the strongest"),
        ({"games": 0}, "games must be from 1"),
        ({"games": "10b"}, "games must be from 1 to 1,000,000,000"),
        ({"training": "much"}, "training must be a whole number"),
        ({"seed": -1}, "seed must be"),
        ({"workers": -1}, "workers must be"),
        ({"progress": 3}, "progress must be"),
    ],
    ids=lambda one: one if isinstance(one, str) else "",
)
def test_a_mistake_is_refused_before_any_game(arguments, words, monkeypatch):
    monkeypatch.delattr("playout._base._core.survey")
    with pytest.raises(playout.InputError, match=words):
        playout.balance("copenhagen", **arguments)


def test_one_game_is_enough_for_a_table_and_a_page(tmp_path):
    study = small_study(games=1, training=1)
    assert study.findings == []
    json.dumps(study.to_dict(), allow_nan=False)
    study.report(tmp_path / "page.html")
    assert "No flaw was found" in study._repr_html_()
    assert "With so few games" in study.notes[0]


def test_each_column_of_the_table_has_one_type():
    table = small_study(vary={"cards": [3, 4]}).table()
    assert pa.Table.from_pylist(table).num_rows == len(table)


def test_the_default_budget_suits_the_game_and_scales(monkeypatch):
    budgets = []

    def stop(schedule, variants):
        budgets.append(schedule.budget)
        raise KeyboardInterrupt

    monkeypatch.setattr("playout._balance.schedule.Schedule.run", stop)
    cases = [("longshot", None), ("longshot:players=8", None), ("longshot", 700), ("longshot", 1)]
    for spec, games in cases:
        with pytest.raises(KeyboardInterrupt):
            playout.balance(spec, games=games)
    usual, crowded, brief, least = budgets
    assert 1000 < least.training < brief.training
    assert crowded.training < usual.training / 3
    assert brief.training / usual.training == pytest.approx(700 / usual.games, rel=0.1)


def test_the_command(tmp_path):
    flags = "--vary", "cards=3..4,ties=carry", "--vary", "players=2,3", "--seed", 3, "--out", "out"
    flags += "--games", 120, "--training", 64
    finished = run_cli("balance", "gops", *flags, "--html", "out/page.html", cwd=tmp_path)
    assert finished.returncode == 0, finished.stderr
    study = small_study("gops", {"cards": [3, 4], "ties": ["carry"], "players": [2, 3]})
    assert "cards=4, ties=carry, 3 players" in finished.stdout
    assert str(study).splitlines()[1].removeprefix("- ") in finished.stdout
    assert "Is gops balanced?" in (tmp_path / "out" / "page.html").read_text()
    printed = json.loads(run_cli("balance", "gops", *flags, "--json", cwd=tmp_path).stdout)
    assert printed == study.to_dict()
    assert printed["table"] == study.table()


@pytest.mark.parametrize(("values", "status"), [("1", 1), ("0,1", 0)])
def test_the_command_fails_only_if_no_variant_is_left(values, status):
    flags = "--vary", f"head_start={values}", "--games", 10, "--training", 1
    finished = run_cli("balance", f"{planted.__file__}:Breaks", *flags)
    assert finished.returncode == status
    assert "With head_start=1, the rules fail: planted.py" in finished.stdout


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--vary", "cards"], "NAME=VALUES"),
        (["--vary", "cards="], "no value for cards"),
        (["--vary", "cards=3", "--vary", "cards=4"], "given twice"),
        (["--vary", "cards=1..9999"], "9,999 variants"),
        (["--html", "nowhere/page.html"], "there is no folder"),
    ],
)
def test_a_mistake_in_the_command(flags, words, tmp_path):
    assert_one_line_error(run_cli("balance", "gops", *flags, cwd=tmp_path), words)
