"""The ratio test that `tolerance` asks for."""

import json

import numpy as np
import pytest

import playout
from playout.arena._sprt import ToleranceRule, surprise
from playout.arena._statistics import Shares
from tests.arena.simulated import tolerance_runs
from tests.helpers import run_cli


def test_the_surprise_of_a_coin_is_its_relative_entropy():
    shares = Shares(100, 0.6, 24, ((0, 40), (1, 60)))
    for mean in 0.3, 0.59, 0.9:
        expected = 60 * np.log(0.6 / mean) + 40 * np.log(0.4 / (1 - mean))
        assert surprise(shares, mean) == pytest.approx(expected, rel=0.005, abs=0.005)


def test_what_has_not_happened_may_still_happen():
    all_drawn = Shares(10_000, 0.5, 0, ((0.5, 10_000),))
    assert surprise(all_drawn, 0.51) == pytest.approx(-10_000 * np.log(0.98), rel=0.005)


@pytest.mark.parametrize(
    ("at_least", "tolerance", "differing", "up", "down", "most"),
    [
        (0.01, 0.01, 0.1, 1, 1, 1.2),
        (0, 0.02, 0.5, 0.5, 0.5, 1.2),
        (0.02, 0.01, 0, 1, 1, None),  # it only ever wins more, and rarely
        (0, 0.01, 0.1, 1, 0.25, None),  # it wins much rarely, and loses a little often
    ],
)
def test_both_error_rates_hold(at_least, tolerance, differing, up, down, most):
    rule, runs = ToleranceRule(True, 0.95, at_least, tolerance), 400
    for gain in at_least - tolerance, at_least + tolerance:
        found = tolerance_runs(rule, gain, differing, up, down, runs)
        assert found.wrong <= 0.05 + 2 * np.sqrt(0.05 * 0.95 / runs)
        assert most is None or found.blocks <= (most + 0.05) * found.walds_blocks


@pytest.mark.parametrize("against", [None, ["greedy", "random"]])
@pytest.mark.parametrize(("at_least", "passed"), [(0.01, False), (-0.01, True), (0, False)])
def test_bots_that_play_alike_get_a_verdict(against, at_least, passed):
    found = playout.compare(
        "gops", "greedy", "greedy", against=against, at_least=at_least, tolerance=0.01, seed=1
    )
    assert (found.passed, found.gain) == (passed, 0)
    assert found.games < 20_000


def test_it_ends_past_the_usual_limit_unless_one_is_given():
    arguments = "gops:cards=4", "flat:playouts=1", "random"
    gain = playout.compare(*arguments, games="2M", seed=2).gain
    found = playout.compare(*arguments, at_least=gain, tolerance=0.001, seed=1)
    assert found.passed is not None
    assert found.games > 100_000
    assert playout.compare(*arguments, at_least=gain, tolerance=0.001, max_games=999).passed is None


def test_workers_and_folders_have_no_bearing_on_it(tmp_path):
    def run(**options):
        return playout.compare(
            "gops:cards=5", lambda view, legal, rng: legal[-1], "random", seed=1, **options
        )

    found = run(tolerance=0.05, workers=0)
    run(games=100, out=tmp_path)  # these games are not counted by their shares
    run(tolerance=0.05, max_games=80, out=tmp_path)
    assert run(tolerance=0.05, out=tmp_path) == found == run(tolerance=0.05, workers=2)
    assert (found.at_least, found.tolerance) == (0, 0.05)


def test_the_exit_status_is_the_verdict():
    flags = "--at-least", 0.01, "--tolerance", 0.01, "--seed", 1
    passed = run_cli("compare", "gops", "match", "random", *flags)
    assert (passed.returncode, "for a gain of +2 points or more" in passed.stdout) == (0, True)
    failed = run_cli("compare", "gops", "random", "match", *flags[2:], "--json")
    assert (failed.returncode, json.loads(failed.stdout)["tolerance"]) == (1, 0.01)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"tolerance": 0}, "tolerance must be"),
        ({"tolerance": 1}, "0.01 is one point"),
        ({"tolerance": float("nan")}, "tolerance must be"),
        ({"tolerance": 0.2, "at_least": 0.9}, "between -1 and 1"),
        ({"tolerance": 0.01, "games": 100}, "leave out games"),
    ],
)
def test_bad_input(options, words):
    with pytest.raises(playout.InputError, match=words):
        playout.compare("gops", "match", "random", **options)
