"""What Jupyter shows."""

import re
from unittest import mock

import pytest

import playout
from tests.arena.tools import failing, run, write_bot
from tests.report.tools import HOSTILE_NAMES, Page


@pytest.fixture
def page_of(tmp_path):
    def read(shown):
        (tmp_path / "cell.html").write_text(shown._repr_html_(), encoding="utf-8")
        return Page(tmp_path / "cell.html")

    return read


def test_a_result_shows_each_seat(page_of):
    result = playout.simulate("gops", ["match", "random"], 1000, seed=1)
    text = " ".join(page_of(result).texts)
    assert "1,000 games, seed 1" in text
    for seat, bot in enumerate(result.bots):
        assert f"{seat} {bot} {result.win_share[seat] * 100:.1f}" in text


@pytest.mark.parametrize(
    ("bots", "verdict"),
    [(["random", "match"], "match is better."), (["match", "match"], "Neither is clearly better.")],
)
def test_a_comparison_shows_its_verdict(page_of, bots, verdict):
    assert verdict in page_of(playout.compare("gops", *bots, games=200, seed=1, workers=0)).texts


def test_a_tournament_shows_its_standings_and_who_was_set_aside(page_of, tmp_path):
    broken = write_bot(tmp_path, "broken", failing("1 / 0", when="True"))
    found = run(["random", "match", "greedy", broken])
    texts = page_of(found).texts
    assert [text for text in texts if text in found.bots][:3] == [s.bot for s in found.standings]
    assert any(re.search("broken.* was set aside: ", text) for text in texts)


def test_a_check_and_a_view_show_their_text(page_of):
    assert "No problems." in page_of(playout.check("gops:cards=3", "match", games=4)).texts
    view, printer = playout.load("gops").start(1).view(0), mock.Mock()
    view._repr_pretty_(printer, False)
    printer.text.assert_called_once_with(str(view))


def test_advice_shows_its_best_moves_first(page_of):
    advice = playout.advise(playout.load("gops").start(1).view(0), "flat:playouts=20", seed=1)
    texts = page_of(advice).texts
    names = [one.name for one in advice]
    assert [text for text in texts if text in names] == names[:10]
    assert "and 3 more" in texts


@pytest.mark.parametrize("name", HOSTILE_NAMES)
def test_names_stay_text_and_nothing_restyles_the_notebook(page_of, name):
    def bot(view, legal, rng):
        return legal[0]

    def value(view):
        return 0

    bot.__name__ = value.__name__ = name
    for shown in (
        playout.simulate("gops", [bot, "random"], 10),
        playout.compare("gops", bot, "random", games=10, workers=0),
        run([bot, "random", "greedy"], games=10),
        playout.advise(
            playout.load("gops").start(1).view(0), playout.bot("lookahead", value=value)
        ),
        playout.replay("gops", [bot, "random"], seed=1),
    ):
        page = page_of(shown)
        assert any(name in text for text in page.texts)
        assert not {"script", "style", "link"} & {tag for tag, _ in page.tags}
        page.assert_self_contained()
