"""The bots and options of GOPS that the conformance suite does not sign."""

import pytest

import playout
from tests.conformance.signatures import signed
from tests.helpers import ROOT, SAMPLES, games_of, run_python

# As the first release played them.
SIGNATURES = {
    ("gops:cards=6", "nash"): "ca07eb5bcf7ec7bc",
    ("gops:cards=6,ties=discard", "nash"): "daa45747f2a63931",
    ("gops:cards=5", "nash:objective=win"): "5fb8f6503ac0cfbc",
    ("gops:cards=7,prizes=descending", "nash"): "a9e949bdd0bd15c6",
    ("gops:cards=4", "nash:solution=gops-4-cards.v1.solution"): "4e5b77a4b165236b",
    ("gops:cards=6", "mcts:iterations=3000,adapt=0"): "68ee61463db4b472",
    ("gops:cards=6", "mcts:iterations=3000,adapt=1"): "1838cb7fe5e13c0a",
    ("gops:cards=4,players=3,deals=2", "mcts:iterations=3000"): "96500ca4eafa9807",
}


def signature(spec, bot):
    bots = [bot] + ["random"] * (playout.load(spec).players - 1)
    games = 2000 if bot.startswith("nash") else 30
    return signed("", [games_of(spec, order, games) for order in (bots, bots[::-1])]).strip()


@pytest.mark.parametrize(("spec", "bot"), SIGNATURES)
def test_it_plays_the_recorded_games(spec, bot, monkeypatch):
    monkeypatch.chdir(SAMPLES)
    assert signature(spec, bot) == SIGNATURES[spec, bot]


def test_the_baseline_path_solves_alike():
    case = next(iter(SIGNATURES))
    code = f"from tests.gops.test_signatures import signature; print(signature(*{case}))"
    run = run_python("-c", code, env={"PLAYOUT_CPU": "baseline"}, cwd=ROOT)
    assert run.stdout.strip() == SIGNATURES[case], run.stderr
