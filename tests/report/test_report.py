import base64
import dataclasses
import re

import matplotlib
import pytest

import playout
from playout.report import _highlights, _plots
from tests.helpers import assert_one_line_error
from tests.report.fields import troubled
from tests.report.tools import HOSTILE_NAMES, Page, command


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("run")


@pytest.fixture(scope="module")
def results(folder):
    return troubled(out=folder)


def page_of(results, folder):
    results.report(folder / "page.html")
    page = Page(folder / "page.html")
    page.assert_self_contained()
    return page


@pytest.fixture(scope="module")
def page(results, tmp_path_factory):
    return page_of(results, tmp_path_factory.mktemp("page"))


def test_the_heat_map_holds_each_pairing(results, page):
    titles = [one["title"] for tag, one in page.tags if tag == "td" and "title" in one]
    expected = [100 * share for row in results.head_to_head.values() for share in row.values()]
    assert [float(title.split()[0]) for title in titles] == pytest.approx(expected, abs=0.05)


def test_ratings_and_their_intervals_lie_on_one_axis(results, page):
    lines = [one for _, one in page.tags if one.get("class") == "interval"]
    dots = [one for tag, one in page.tags if tag == "circle" and one["cy"] == "50%"][: len(lines)]
    drawn, values = [], []
    for standing, line, dot in zip(results.standings, lines, dots, strict=True):
        drawn += [float(place[:-1]) for place in (line["x1"], line["x2"], dot["cx"])]
        values += [*standing.rating_interval, standing.rating]
    stretch = (max(drawn) - min(drawn)) / (max(values) - min(values))
    expected = [min(drawn) + (value - min(values)) * stretch for value in values]
    assert drawn == pytest.approx(expected, abs=0.02)
    assert 0 < min(drawn) < max(drawn) < 100


def test_cycles_and_failures_are_told(results, page):
    text = " ".join(page.texts)
    assert " beats ".join(results.cycles[0]) in text
    assert "<b>lost was set aside" in text
    (moody,) = (one for one in results.standings if one.forfeits)
    assert f"{moody.bot} forfeited {moody.forfeits} of 400 games" in text
    assert "ValueError: </pre><script>alert(3)</script>" in text


def test_names_stay_text(page):
    assert set(HOSTILE_NAMES) <= set(page.texts)
    assert [tag for tag, _ in page.tags].count("img") == len(HOSTILE_NAMES)  # the histograms


def test_each_bots_worst_game_is_there(results, page):
    shown = [(film["bots"], film["frames"][-1]["scores"]) for film in page.films]
    for one in results.highlights:
        assert (list(one.record.bots), list(one.record.scores)) in shown


def test_games_are_left_out_of_a_page_that_grows_large(results, tmp_path, monkeypatch):
    monkeypatch.setattr(_highlights, "MAX_FILM_BYTES", 1)
    page = page_of(results, tmp_path)
    assert len(page.films) == 1
    assert "left out to keep this page small" in " ".join(page.texts)


@pytest.mark.parametrize(
    ("other", "words"),
    [("match", "does not tell them apart"), (lambda view, legal, rng: -1, "no standings")],
)
def test_all_draws_and_a_lone_bot(other, words, tmp_path):
    results = playout.tournament("gops", {"a": "match", "b": other}, games=50, seed=1, workers=0)
    text = " ".join(page_of(results, tmp_path).texts)
    assert words in text
    assert not re.search(r"\b(nan|inf|None)\b", text)


def test_a_histogram_has_a_bar_for_each_score_and_the_axes_of_the_others():
    images = _plots.histograms({"$a": {-3: 1, 4: 3}, "b": {0: 5}, "none": {}})
    first, second = (base64.b64decode(one.split(",")[1]).decode() for one in images.values())
    assert first != second
    assert re.findall(">[^<\n]+</text>", first) == re.findall(">[^<\n]+</text>", second) != []


def test_the_command_writes_the_same_page_whatever_matplotlibs_settings(results, folder, tmp_path):
    results.report(tmp_path / "direct.html")
    with matplotlib.rc_context({"text.usetex": True, "axes.facecolor": "black"}):
        assert command("report", folder).returncode == 0
        assert matplotlib.rcParams["text.usetex"]
    assert (folder / "report.html").read_bytes() == (tmp_path / "direct.html").read_bytes()


def test_mistakes_get_one_line(results, folder, tmp_path):
    bare = dataclasses.replace(results, highlights=[], score_histograms={})
    with pytest.raises(FileNotFoundError, match="nowhere"):
        bare.report(tmp_path / "nowhere" / "page.html")
    assert_one_line_error(command("report", tmp_path), "no finished tournament")
    assert_one_line_error(command("report", folder, "-o", folder / "results.json"), "part of")
    assert playout.load_tournament(folder) == results


@pytest.mark.parametrize(("standings", "marks"), [(5, 1), (1, 0)])
def test_problems_are_told(results, page, tmp_path, standings, marks):
    first, *others = results.standings[:standings]
    first = dataclasses.replace(first, problems=("keeps <b>notes</b>", "rings\a"))
    texts = page_of(dataclasses.replace(results, standings=[first, *others]), tmp_path).texts
    text = " ".join(texts)
    assert f"The results of {first.bot} may mislead." in text
    assert f"{first.bot} keeps <b>notes</b> {first.bot} rings\\x07" in text
    assert texts.count("may mislead") == marks
    assert "mislead" not in " ".join(page.texts)
