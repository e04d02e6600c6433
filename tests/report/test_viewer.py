import dataclasses
import re
from xml.etree import ElementTree

import pytest

import playout
from playout._games.copenhagen import drawing as copenhagen
from playout._games.longshot import drawing as longshot
from tests.helpers import run_python
from tests.report.tools import HOSTILE_NAMES, Page, forget_the_games


def film_of(record, folder):
    record.save_html(folder / "game.html")
    page = Page(folder / "game.html")
    page.assert_self_contained()
    return page.films[0]


def words(picture):
    return list(ElementTree.fromstring(picture).itertext())


@pytest.mark.parametrize(
    "spec",
    [
        "gops:cards=1",
        "gops:players=3,cards=4,deals=2,series=wins,extra_deals=1",
        "copenhagen:players=4,rules=end_card",
        "longshot:players=8,stable=c",
        "longshot:stable=plain",
    ],
)
def test_every_position_has_a_picture_for_each_seat(spec, tmp_path):
    record = playout.replay(spec, "random", seed=2)
    film = film_of(record, tmp_path)
    for frame, state in zip(film["frames"], record.states(), strict=True):
        assert frame["scores"] == list(state.scores)
        assert "None" not in frame["heading"]
        assert len(frame["seats"]) == record.game.players
    assert all(ElementTree.fromstring(picture).tag == "svg" for picture in film["pictures"][::7])


@pytest.mark.parametrize("winner", ["highest", "highest_unique"])
def test_the_bids_drawn_as_winning_add_up_to_the_scores(winner, tmp_path):
    for index in range(5):
        game = playout.load("gops", players=3, cards=6, ties="discard", winner=winner)
        record = playout.replay(game, "random", seed=1, index=index)
        film = film_of(record, tmp_path)
        rounds = ElementTree.fromstring(film["pictures"][film["frames"][-1]["table"][1]])
        cells = [text for text in rounds.iter("text") if text.text.isdigit()]
        scores = [0, 0, 0]
        for prize, *bids in zip(*[iter(cells)] * 4, strict=True):
            for seat, bid in enumerate(bids):
                scores[seat] += int(prize.text) * (bid.get("fill") == "#fff")
        assert tuple(scores) == record.scores


def test_a_facade_is_drawn_with_its_windows_and_its_owners_cards(tmp_path):
    record = playout.replay("copenhagen", "greedy", seed=1)
    film, last = film_of(record, tmp_path), record.states()[-1]
    for seat, number in enumerate(film["frames"][-1]["seats"]):
        picture, view = film["pictures"][number], last.view(seat)
        assert picture.count("h26v26") == (view.facades[0] > 0).sum()
        assert picture.count("a5 5") == view.windows[0].sum()
        assert [words(picture).count(letter) for letter in "RYGBP"] == list(view.hand)


def test_a_sheet_is_drawn_with_its_owners_bets(tmp_path):
    record = playout.replay("longshot:players=3", "greedy", seed=1)
    film, sheets = film_of(record, tmp_path), record.states()[-1].to_dict()["sheets"]
    for sheet, number in zip(sheets, film["frames"][-1]["seats"], strict=True):
        drawn = words(film["pictures"][number])
        assert drawn[drawn.index("bet") + 1 : drawn.index("wilds") - 1] == [
            f"${bet}" for bet in sheet["bets"] if bet
        ]


def test_the_boards_agree_with_the_engines_own_text():
    rows = re.findall(r"(?m)^(\d)((?: [.*]){5,6})", str(playout.load("copenhagen").start(1)))
    coats = {(x, int(y)) for y, row in rows for x, cell in enumerate(row.split()) if cell == "*"}
    beside = {(copenhagen.COLUMNS, y) for y in copenhagen.COATS_BESIDE_ROWS}
    assert coats == {*copenhagen.COATS_ON_CELLS, *beside}
    assert len(rows) == copenhagen.ROWS
    lane = re.search(r"(?m)^1 (\S+):(\S+)\|", str(playout.load("longshot").start(1)))
    assert (len(lane[1]), len(lane[1] + lane[2])) == (longshot.NO_BET_LINE, longshot.FINISH)


def test_a_game_without_a_drawing_is_shown_as_text(tmp_path, monkeypatch):
    forget_the_games(monkeypatch)
    record = playout.replay("gops", "random", seed=1)
    film = film_of(record, tmp_path)
    shown = [words(film["pictures"][frame["table"][0]]) for frame in film["frames"]]
    assert shown == [[str(state)] for state in record.states()]


def test_the_longest_game_makes_a_small_page(tmp_path):
    lengths = playout.simulate("copenhagen", "random", games=100, seed=1, per_game=True).lengths
    record = playout.replay("copenhagen", "random", seed=1, index=lengths.argmax())
    assert record.length == 400
    record.save_html(tmp_path / "game.html")
    assert (tmp_path / "game.html").stat().st_size < 400_000


def test_names_stay_text(tmp_path):
    names = (*HOSTILE_NAMES, "two\nlines\u202e\ud800")
    record = playout.replay("longshot:players=6", "random", seed=1)
    film = film_of(dataclasses.replace(record, bots=names), tmp_path)
    assert film["bots"] == [*HOSTILE_NAMES, r"two\nlines\u202e\ud800"]
    assert set(film["bots"]) <= set(Page(tmp_path / "game.html").texts)


def test_the_libraries_for_pages_are_loaded_only_when_needed():
    code = "import sys, playout.cli; print({'jinja2', 'matplotlib'} & set(sys.modules))"
    assert run_python("-c", code).stdout.strip() == "set()"
