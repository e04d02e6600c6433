import playout
from tests.balance import planted
from tests.balance.tools import small_study
from tests.browser.test_pages import (
    DESKTOP,
    PHONE,
    find,
    overflows,
    texts,
    visit,
    wait_for_game,
    wait_until,
)
from tests.report.tools import HOSTILE_NAMES


def heights(browser, selector):
    script = "return [...document.querySelectorAll(arguments[0])].map((one) => one.getBBox().y)"
    return browser.execute_script(script, selector)


def test_findings_plots_and_replays(browser, tmp_path):
    study = small_study(planted.Breaks, {"head_start": [0, 1, 9]}, games=400)
    study.report(tmp_path / "page.html")
    for width in PHONE, DESKTOP:
        visit(browser, tmp_path / "page.html", width)
        assert not overflows(browser)
    shown = [text.replace("\xa0", " ") for text in texts(browser, "#findings li")]
    assert all(one.text in text for one, text in zip(study.findings, shown, strict=True))
    assert texts(browser, "#seats .head bdi") == ["head_start=0", "head_start=1", "head_start=9"]
    assert texts(browser, "#seats text") == ["fails"]
    fair, _, ahead, behind = heights(browser, "#seats .strong circle")
    assert ahead < fair - 30 < fair + 30 < behind
    assert len(heights(browser, "#tension .strong circle")) == 20
    assert texts(browser, ".loss_if_forbidden .row") == ["keep", "again"]
    find(browser, "#findings a").click()
    wait_until(lambda: "head_start=9" in find(browser, "#place").text)
    browser.find_element("link text", "widest margin").click()
    wait_until(lambda: "head_start=9" not in find(browser, "#place").text)
    wait_for_game(browser)
    widest = next(one.record for one in study.highlights if one.title == "widest margin")
    assert find(browser, "#place").text.endswith(f"index {widest.index}")


def test_many_variants_scroll_and_names_stay_text(browser, tmp_path):
    bots = dict(zip(HOSTILE_NAMES, ["greedy", "match"], strict=False))
    study = small_study("gops", {"cards": "2..13", "players": "2,3"}, bots=bots, training=1)
    study.report(tmp_path / "page.html")
    visit(browser, tmp_path / "page.html")
    assert not overflows(browser)
    assert len(texts(browser, "#seats .head")) == 24
    assert texts(browser, "#legend bdi") == [
        playout._base.text.printable(name) for name in HOSTILE_NAMES[:2]
    ]
