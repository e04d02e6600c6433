"""Every game can be looked at and played, whether or not it has a drawing of its own."""

from xml.etree import ElementTree

import pytest

import playout
from tests.conformance.cases import NAMES, SOURCES
from tests.report.tools import Page, command


@pytest.mark.parametrize("name", NAMES)
def test_a_person_can_play_a_game_and_look_at_it(name, tmp_path):
    record = playout.replay(name, "random", seed=3)
    game = record.game
    asked = [
        game.action_name(action)
        for (seat, action), state in zip(record.moves, record.states(), strict=False)
        if seat == 0 and len(state.legal(0)) > 1
    ]
    saved, page = tmp_path / "game.json", tmp_path / "game.html"
    outputs = ("--save", saved, "--html", page)
    played = command(
        "play", SOURCES.get(name, name), "random", "--seed", 3, *outputs, typed="\n".join(asked)
    )
    assert played.returncode == 0, played.stderr
    assert playout.load_record(saved).moves == record.moves

    (film,) = Page(page).films
    assert len(film["frames"]) == len(record.moves) + 1
    assert film["frames"][-1]["scores"] == list(record.scores)
    assert film["frames"][0]["table"] != film["frames"][-1]["table"]
    for picture in filter(None, film["pictures"][:30]):
        assert ElementTree.fromstring(picture).tag in ("svg", "pre")


@pytest.mark.parametrize("name", NAMES)
def test_a_tournament_has_a_report(name, tmp_path):
    results = playout.tournament(name, {"a": "random", "b": "random"}, games=2, seed=3, workers=0)
    results.report(tmp_path / "report.html")
    page = Page(tmp_path / "report.html")
    assert {"Standings", "Head to head", "Scores", "a", "b"} <= set(page.texts)
    assert page.films[0]["frames"][-1]["scores"] == list(results.highlights[0].record.scores)
