import functools
import json
import shutil
import signal
import subprocess
import sys
import time

import numpy as np
import pytest

import playout
from playout import gops
from tests.helpers import SAMPLES, assert_one_line_error, run_cli, run_python
from tests.learn.tools import SMALL, Stop, small_model, stop_after


def test_it_comes_close_to_the_equilibrium():
    untrained = playout.train(SMALL, 1, seed=1)
    assert gops.exploitability(SMALL, small_model()) < 0.05 < gops.exploitability(SMALL, untrained)


@pytest.mark.skipif("pig" not in playout.games(), reason=".ci/sanitize adds Pig")
def test_pig_is_learned_from_the_fields_of_its_view():
    game = "pig:target=40"
    with pytest.raises(playout.InputError, match="no model ships for pig"):
        playout.simulate(game, "learned", 1)
    untrained, model = (playout.train(game, games, seed=1) for games in (1, 2500))
    for other in "random", untrained.bot:
        assert playout.compare(game, model.bot, other, games=400, seed=1).winner == "first"
    expert = playout.bot("expert", value=model, positions=100)
    assert playout.compare(game, expert, "random", games=200, seed=1).winner == "first"


def test_the_exploitability_of_a_model_is_that_of_its_advice():
    def policy(view):
        advice = playout.advise(view, small_model().bot, seed=1)
        return np.bincount([x.action for x in advice], [x.probability for x in advice], 4)

    for objective in "win", "points":
        expected = gops.exploitability(SMALL, policy, objective, reads_lead=True)
        assert gops.exploitability(SMALL, small_model(), objective) == pytest.approx(expected)


def test_it_says_what_it_was_trained_on_and_how_it_went():
    model = small_model()
    assert (model.trained_on, model.games, model.seed) == ([playout.load(SMALL)], 3000, 1)
    assert [row["games"] for row in model.history] == [1024, 2048, 3000]
    for row in model.history:
        assert row["opponent"] == "greedy"
        assert row["low"] < row["win_share"] < row["high"]


def test_the_seed_alone_decides():
    assert playout.train(SMALL, "3k", seed=1, threads=5) == small_model()
    drawn = playout.train(SMALL, 100)
    assert drawn == playout.train(SMALL, 100, seed=drawn.seed) != playout.train(SMALL, 100)


def test_the_baseline_path_trains_the_same_bits():
    code = "[playout.train(name, 70, seed=1, units=128)._digest for name in playout.games()]"
    baseline = run_python("-c", f"import playout; print({code})", env={"PLAYOUT_CPU": "baseline"})
    assert baseline.stdout == f"{eval(code)}\n", baseline.stderr


def test_a_stopped_run_goes_on_to_the_same_model(tmp_path):
    out = tmp_path / "new" / "mine.model"
    with pytest.raises(Stop):
        playout.train(SMALL, 3000, seed=1, out=out, progress=stop_after(1))
    assert playout.simulate(SMALL, playout.load_model(out).bot, 5).games == 5
    seen = []
    model = playout.train(SMALL, 3000, out=out, progress=lambda done, _: seen.append(done))
    assert seen == [2048, 3000]
    assert model == small_model() == playout.load_model(out)
    assert playout.train(SMALL, 3000, out=out, progress=stop_after(1)) == model


def test_a_checkpoint_of_format_1_is_trained_on(tmp_path):
    out = shutil.copy(SAMPLES / "longshot.v1.model", tmp_path)
    assert playout.train("longshot", 1030, out=out).games == 1030


@functools.cache
def unbroken_model():
    return playout.train(SMALL, 12_000, seed=1)


@pytest.mark.parametrize(("how", "status"), [(signal.SIGKILL, -9), (signal.SIGINT, 130)])
@pytest.mark.slow
def test_a_killed_command_goes_on_to_the_same_model(tmp_path, how, status):
    out, arguments = tmp_path / "mine.model", ["train", SMALL, "--games=12k", "--seed=1"]
    command = [sys.executable, "-m", "playout", *arguments, "--threads=1", "--out", out]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None and not (out.exists() and playout.load_model(out).games):
            time.sleep(0.005)
        process.send_signal(how)
    assert process.returncode == status
    assert 0 < playout.load_model(out).games < 12_000
    printed = json.loads(run_cli(*arguments, "--out", out, "--json").stdout)
    whole = unbroken_model()
    assert (playout.load_model(out), printed) == (whole, whole.to_dict())


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"games": 200}, "games 100, not 200"),
        ({"seed": 2}, "seed 1, not 2"),
        ({"game": "gops:cards=5"}, "cards 4, not 5"),
        ({"rate": 0.001}, "rate 0.0003, not 0.001"),
    ],
)
def test_another_runs_model_is_never_overwritten(tmp_path, change, words):
    settings = {"game": SMALL, "games": 100, "seed": 1, "out": tmp_path / "mine.model"}
    first = playout.train(**settings)
    with pytest.raises(playout.InputError, match=f"was begun with .*{words}"):
        playout.train(**settings | change)
    assert playout.load_model(settings["out"]) == first


def test_nor_is_any_other_file(tmp_path):
    (tmp_path / "notes").write_text("mine")
    assert_one_line_error(
        run_cli("train", SMALL, "--out", tmp_path / "notes"), "not a playout model"
    )
    assert (tmp_path / "notes").read_text() == "mine"


def test_it_goes_on_from_a_model(tmp_path):
    small_model().save(tmp_path / "parent.model")
    child = playout.train("gops:cards=5", 10, seed=1, from_model=tmp_path / "parent.model")
    assert child == playout.train("gops:cards=5", 10, seed=1, from_model=small_model())
    assert (child.games, list(map(str, child.trained_on))) == (3010, ["gops:cards=5", SMALL])
    assert child.history[:-1] == small_model().history
    assert gops.exploitability(SMALL, child) < 0.04


def test_training_that_diverges_stops_and_keeps_the_last_good_checkpoint(tmp_path):
    out = tmp_path / "mine.model"
    with pytest.raises(playout.InputError, match=r"diverged .*mine.model holds the last good"):
        playout.train(SMALL, 3000, seed=1, from_model=small_model(), rate=100, out=out)
    assert (playout.load_model(out)._network.weights() == small_model()._network.weights()).all()


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"game": []}, "from 1 to 1,000 games"),
        ({"game": ["gops", "longshot"]}, "one game, not for gops and longshot"),
        ({"games": 0}, "games must be from 1"),
        ({"units": 100}, "units must be a multiple of 64 up to 512"),
        ({"rate": 0}, "rate must be above 0"),
        ({"rate": float("nan")}, "rate must be above 0"),
        ({"rate": "fast"}, "rate must be a number"),
        ({"from_model": 7}, "from_model must be a model or the path of one"),
        ({"from_model": "longshot"}, "was trained on longshot, not on gops"),
        ({"from_model": "gops", "units": 64}, "has 128 units"),
        ({"progress": 3}, "progress must be a function"),
    ],
)
def test_mistakes(change, words):
    with pytest.raises(playout.InputError, match=words):
        playout.train(**{"game": SMALL, "games": 10} | change)
