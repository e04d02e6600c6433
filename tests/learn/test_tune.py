import json
import os
import shlex
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

import playout
from tests.helpers import SAMPLES, assert_one_line_error, run_cli
from tests.learn.tools import Stop, stop_after

BIDDER = '''\
import numpy as np
import playout


@playout.batched
def bidder(views, mask, rng, over=-3, w=(1.0, 0.0)):
    """One over the prize beats `match` in all rounds but one."""
    wanted = (np.rint(w[0] * views["prize"] + w[1]) + over - 1) % 13
    return np.where(mask, np.abs(np.arange(13) - wanted[:, None]), 99).argmin(axis=1)
'''
LEANER = """\
def lean(view, legal, rng, p=0.5):
    return min(legal, key=lambda action: abs(action + 1 - p * view.prize))
"""
RANGE = {"over": {"low": -4, "high": 4}}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text(BIDDER)
    return tmp_path


def tune(space=RANGE, bot="mine.py:bidder", **changes):
    settings = {"against": "match", "games": 4000, "seed": 1, "workers": 0} | changes
    return playout.tune("gops", bot, space, **settings)


def test_it_finds_the_best_whole_number_and_judges_it_on_other_deals():
    found = tune(games=10_000)
    assert found.options == {"over": 1}
    assert type(found.options["over"]) is int
    assert found.comparison.bots == ("mine.py:bidder:over=1", "mine.py:bidder")
    same = {"against": "match", "games": 1000, "seed": found.comparison.seed, "workers": 0}
    assert found.comparison == playout.compare("gops", found.bot, "mine.py:bidder", **same)
    assert found.comparison.seed != found.seed
    assert found.history[0]["win_share"] < found.history[-1]["win_share"]
    assert 9000 < found.games == found.history[-1]["games"] <= 10_000


def test_a_bot_that_never_wins_is_led_by_its_margin():
    found = tune({"w": {"start": [1, -1], "step": [0.001, 0.5]}}, games=20_000)
    assert found.history[0]["win_share"] == 0
    assert found.history[-1]["win_share"] > 0.8
    assert found.comparison.bots[1] == "mine.py:bidder:w=[1.0 -1.0]"


def test_candidates_share_their_deals_and_generations_do_not(folder):
    def ignores(view, legal, rng, x=0):
        return rng.choice(legal)

    tune({"x": 1}, ignores, against=["random", "greedy"], games=1600, out="run")
    lines = (
        line.partition(" ")[2] for line in (folder / "run/journal.log").read_text().split("\n")[1:]
    )
    first, second = ({tuple(score) for score in json.loads(line)["scores"]} for line in lines)
    assert len(first) == len(second) == 1
    assert first != second


def test_workers_and_executors_change_nothing():
    expected = tune().to_dict()
    assert tune(workers=2).to_dict() == expected
    with ThreadPoolExecutor(3) as pool:
        assert tune(workers=None, executor=pool).to_dict() == expected


def test_a_built_in_bots_whole_options_stay_whole_and_within_their_limits():
    found = playout.tune("gops:cards=5,players=3", "flat", {"Playouts": 1}, "random", 3000, seed=1)
    tried = [row["options"]["playouts"] for row in found.history]
    assert all(type(one) is int and one >= 1 for one in tried)
    assert found.comparison.bots[1] == "flat:playouts=1"


def test_it_resumes_and_plays_no_generation_twice(folder):
    with pytest.raises(Stop):
        tune(out="run", progress=stop_after(2))
    before = (folder / "run/journal.log").read_bytes()
    (folder / "run/journal.log").write_bytes(before + b"\n1234 {cut")
    found = tune(out="run", seed=None)
    assert found.to_dict() == tune().to_dict()
    assert (folder / "run/journal.log").read_bytes().count(b"generation") == len(found.history)


def test_a_folder_of_format_1_resumes(folder):
    shutil.copytree(SAMPLES / "half-tuning-1", folder / "run")
    found = playout.tune("gops:cards=5", "flat", {"playouts": 2}, games=4000, out="run")
    assert len(found.history) == 5
    assert (folder / "run/journal.log").read_bytes().count(b"generation") == 5


def test_a_folder_of_format_1_keeps_its_whole_numbers_and_its_tables(folder):
    shutil.copytree(SAMPLES / "pool-tuning-1", folder / "run")
    (folder / "mine.py").write_text(LEANER)
    arguments = "gops:cards=5,players=3", "mine.py:lean", {"p": {"low": 0, "high": 3}}
    for _ in range(2):  # the second time in today's format
        found = playout.tune(*arguments, ["match", "flat:playouts=1"], 2500, out="run", workers=0)
        assert [type(row["options"]["p"]) for row in found.history] == [int] * 3


def test_a_folder_is_not_mixed_with_another_run(folder):
    tune(out="run", games=800)
    for change in {"seed": 2}, {"games": 900}, {"against": "random"}, {"space": {"over": 1}}:
        with pytest.raises(playout.InputError, match="was begun with"):
            tune(**{"out": "run", "games": 800} | change)
    (folder / "mine.py").write_text(BIDDER.replace("99", "98"))
    with pytest.raises(playout.InputError, match="has changed"):
        tune(out="run", games=800)


@pytest.mark.parametrize("workers", [0, 2])
def test_a_candidate_that_raises_is_reported_with_its_options(workers):
    def fragile(view, legal, rng, k=1):
        return legal[0 // (k - 2)]

    with pytest.raises(playout.BotError, match=r'candidate \{"k": 2\}: .*ZeroDivisionError'):
        tune({"k": {"low": 1, "high": 3}}, fragile, workers=workers)


def test_so_is_one_that_ends_its_process():
    def fatal(view, legal, rng, k=1):
        return os._exit(1) if k == 2 else legal[0]

    with pytest.raises(playout.BotError, match=r'candidate \{"k": 2\}: the process'):
        tune({"k": {"low": 1, "high": 3}}, fatal, workers=1)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"space": ["over"]}, "space must be a dict"),
        ({"space": {}}, "1 to 1,000 numbers, not 0"),
        ({"space": {"w": [0] * 1001}}, "1 to 1,000 numbers, not 1,001"),
        ({"space": {"over": "high"}}, "over: start must be a number"),
        ({"space": {"over": True}}, "over: start must be a number"),
        ({"space": {"over": float("nan")}}, "over: start must lie within"),
        ({"space": {"over": {"low": 1}}}, "give a start, or both low and high"),
        ({"space": {"over": {"low": 1, "hi": 3}}}, "did you mean 'high'"),
        ({"space": {"over": {"low": 3, "high": 3}}}, "low must be less than high"),
        ({"space": {"over": {"low": 1, "high": 3, "start": 4}}}, "start must lie from 1"),
        ({"space": {"w": {"start": [1, 2], "step": [1, 2, 3]}}}, "differ in length"),
        ({"space": {"over": {"start": 1, "step": 0}}}, "step must be above 0"),
        ({"space": {"under": 1}}, "unexpected keyword argument 'under'"),
        ({"bot": "flat", "space": {"playouts": {"low": 0, "high": 3}}}, "takes from 1 to"),
        ({"bot": "flat", "space": {"playouts": 2.5}}, "start must be a whole number"),
        ({"bot": "flat", "space": {"depth": 1}}, "flat has no option 'depth'"),
        ({"bot": "nash", "space": {"objective": 1}}, "only numbers can be tuned"),
        ({"against": []}, "against is an empty pool"),
        ({"against": 3}, "against must be one bot"),
        ({"games": 5}, "games must be at least 16"),
    ],
)
def test_mistakes(change, words):
    with pytest.raises(playout.InputError, match=words):
        tune(**change)


def test_the_command():
    arguments = ["tune", "gops", "mine.py:bidder", "--against=match", "--games=4k", "--seed=1"]
    arguments += ["--workers=0"]
    printed = json.loads(run_cli(*arguments, "over=-4..4", "w=[1, 0]", "--json").stdout)
    assert printed == json.loads(json.dumps(tune(RANGE | {"w": [1, 0]}).to_dict()))
    assert_one_line_error(run_cli(*arguments, "over"), "NAME=LOW..HIGH")


def test_the_verdict_is_about_the_opponent(folder):
    """Four over the prize beats one over it, but loses to `match`."""
    arguments = ["tune", "gops", "mine.py:bidder:over=4", "over=0..6", "--against=match"]
    lines = run_cli(*arguments, "--games=6k", "--seed=1", "--workers=0").stdout.splitlines()
    assert lines[-3:] == [
        "the tuned bot won 100.00 % against match",
        "the starting bot won 0.00 % against match",
        "The tuned bot is better.",
    ]
    spec = shlex.split(next(line for line in lines if line.startswith("As a spec")))[-1]
    assert playout.simulate("gops", [spec, "match"], 100, seed=2).win_share[0] == 1


def test_the_printed_spec_holds_a_thousand_long_numbers():
    arguments = ["tune", "gops", "mine.py:bidder:over=0", f"w={[1e-9] * 1000}"]
    printed = json.loads(run_cli(*arguments, "--games=100", "--workers=0", "--json").stdout)
    assert len(printed["bot"]) > 10_000
    bots = printed["bot"], playout.bot("mine.py:bidder", over=0, **printed["tuned"])
    assert playout.compare("gops", *bots, games=20, workers=0).margin == 0


@pytest.mark.parametrize(("players", "opponent"), [(2, "greedy"), (3, "random")])
def test_the_usual_opponent_does_not_tie_with_its_copies(players, opponent):
    game = f"gops:cards=7,players={players}"
    found = playout.tune(game, "flat", {"playouts": 1}, games=200, seed=1)
    assert found.comparison.against == (opponent,)
    assert found.history[0]["win_share"] < 0.9


def test_candidates_meet_a_pool_as_they_do_in_the_verdict():
    """Beside copies of either opponent, which tie with each other, any bot wins every game."""
    game, pool = "gops:players=3", ["mine.py:bidder:over=1", "mine.py:bidder:over=2"]
    space = {"w": {"start": [1.0, 0.0], "step": 0.001}}
    found = playout.tune(game, "mine.py:bidder", space, pool, 12_000, seed=1, workers=0)
    in_tuning = sum(row["win_share"] for row in found.history) / len(found.history)
    assert in_tuning == pytest.approx(found.comparison.pool_win_shares[1], abs=0.1)
    assert in_tuning < 0.8
