"""A change of rules shows here as a diff. If it is meant, raise the version of the rules or of the
bot, and run `pytest tests/conformance --record`."""

from pathlib import Path

import pytest

import playout
from playout._base import _core
from tests.conformance.signatures import KINDS
from tests.helpers import ROOT, run_python

RECORDED = Path(__file__).parent / "recorded"
each_game = pytest.mark.parametrize("name", playout.games())
each_kind = pytest.mark.parametrize("kind", KINDS)


@pytest.fixture
def check(request):
    def check(file_name, text):
        path = RECORDED / file_name
        if request.config.getoption("--record"):
            path.write_text(text, encoding="utf-8")
        assert path.exists(), "record it with: pytest tests/conformance --record"
        assert text == path.read_text(encoding="utf-8")

    return check


@each_game
def test_playthrough(name, check):
    game = playout.load(name)
    record = playout.replay(game, "random", seed=1)
    states = record.states()
    lines = [f"{name}, rules version {game.rules_version}, chance {record.chance}"]
    for number, (seat, action) in enumerate(record.moves):
        if number % 20 == 0:
            lines += ["", str(states[number]), ""]
        options = len(states[number].legal(seat))
        lines.append(f"seat {seat}: {game.action_name(action)} (id {action}, one of {options})")
    lines += ["", str(states[-1]), "", f"scores {record.scores}, ranks {record.ranks}", ""]
    check(f"{name}.playthrough.txt", "\n".join(lines))


@each_game
@each_kind
def test_signatures(name, kind, check):
    check(f"{name}.{kind}.txt", KINDS[kind](name))


@pytest.mark.early
@each_kind
@pytest.mark.parametrize("path", sorted(set(_core.CPU_PATHS) - {playout.build_info()["cpu"]}))
@pytest.mark.slow
def test_every_other_processor_path_plays_the_same_games(kind, path):
    run = run_python(
        "-m", "tests.conformance.signatures", kind, env={"PLAYOUT_CPU": path}, cwd=ROOT
    )
    recorded = [(RECORDED / f"{name}.{kind}.txt").read_text() for name in playout.games()]
    assert run.stdout == f"{path}\n" + "".join(recorded), run.stderr
