import dataclasses
import time

import pytest

import playout
from playout._execution.output import output_file
from playout.report._bot_pages import write_bot_pages
from tests.report.fields import troubled
from tests.report.tools import HOSTILE_NAMES, forget_the_games

END, HOME, LEFT, RIGHT = "\ue010", "\ue011", "\ue012", "\ue014"  # as WebDriver codes them
PHONE, DESKTOP = 360, 1280


def find(browser, selector):
    return browser.find_element("css selector", selector)


def texts(browser, selector):
    script = "return [...document.querySelectorAll(arguments[0])].map((one) => one.textContent)"
    return browser.execute_script(script, selector)


def wait_until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def wait_for_game(browser):
    wait_until(lambda: find(browser, "#viewer").get_attribute("aria-busy") == "false")


def visit(browser, path, width=DESKTOP):
    screen = {"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": False}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
    browser.get(path.as_uri())
    wait_for_game(browser)


def step(browser):
    return int(find(browser, "#counter").text.split("/")[0])


def overflows(browser):
    script = "const page = document.documentElement; return page.scrollWidth > page.clientWidth"
    return browser.execute_script(script)


@pytest.fixture
def page(tmp_path):
    return tmp_path / "page.html"


@pytest.mark.parametrize("name", playout.games())
def test_buttons_and_keys_step_through_a_game(browser, page, name):
    record = playout.replay(name, "greedy", seed=1)
    record.save_html(page)
    visit(browser, page)
    last, start = len(record.moves), find(browser, "#board").get_attribute("innerHTML")
    assert find(browser, "#board svg").size["width"] > 300

    clicks = [("previous", 0), ("next", 1), ("next", 2), ("previous", 1), ("last", last)]
    for button, expected in [*clicks, ("next", last)]:
        find(browser, f"#{button}").click()
        assert step(browser) == expected
    assert texts(browser, ".score") == list(map(str, record.scores))
    assert find(browser, "#heading").text.startswith("Game over")
    assert find(browser, "#board").get_attribute("innerHTML") != start
    find(browser, "#first").click()
    assert find(browser, "#board").get_attribute("innerHTML") == start

    for key, expected in [(RIGHT, 1), (RIGHT, 2), (LEFT, 1), (END, last), (HOME, 0)]:
        find(browser, "body").send_keys(key)
        assert step(browser) == expected


def test_the_list_the_slider_and_the_play_button(browser, page):
    record = playout.replay("gops", "random", seed=1)
    record.save_html(page)
    visit(browser, page)
    find(browser, "#moves li:nth-child(5)").click()
    assert find(browser, "#latest").text.endswith(record.game.action_name(record.moves[4][1]))
    find(browser, "#slider").send_keys(RIGHT)
    assert step(browser) == 6  # one step, and not one for the slider and one for the key
    find(browser, "#slider").click()
    assert step(browser) == len(record.moves) // 2
    find(browser, "#first").click()
    find(browser, "#play").click()
    wait_until(lambda: step(browser) >= 2)
    find(browser, "#first").click()
    assert (find(browser, "#play").text, step(browser)) == ("Play", 0)


@pytest.mark.parametrize("width", [PHONE, DESKTOP])
def test_names_stay_text_in_the_viewer(browser, page, width):
    names = (*HOSTILE_NAMES, "long" * 100)
    record = playout.replay("longshot:players=6", "greedy", seed=1)
    dataclasses.replace(record, bots=names).save_html(page)
    visit(browser, page, width)
    assert texts(browser, "#board bdi") == list(names)
    assert texts(browser, "img") == []
    assert not overflows(browser)


def test_a_game_without_a_drawing(browser, page, monkeypatch):
    forget_the_games(monkeypatch)
    record = playout.replay("longshot", "random", seed=1)
    record.save_html(page)
    visit(browser, page, PHONE)
    find(browser, "#last").click()
    assert texts(browser, "#board pre") == [str(record.states()[-1])]
    assert not overflows(browser)


@pytest.mark.parametrize("width", [PHONE, DESKTOP])
def test_the_report(browser, page, width):
    results = troubled()
    results.report(page)
    visit(browser, page, width)
    assert texts(browser, "#standings bdi") == results.bots
    assert not overflows(browser)
    are_drawn = browser.execute_script("return [...document.images].map((i) => i.naturalWidth > 0)")
    assert are_drawn == [True] * len(results.bots)

    find(browser, "body").send_keys(RIGHT)
    assert step(browser) == 0  # the viewer is out of sight, so the keys belong to the page
    chosen = find(browser, "#games option:nth-child(2)")
    chosen.click()
    wait_for_game(browser)
    find(browser, "#next").send_keys(END)
    seats = map("{} {}".format, texts(browser, "#board bdi"), texts(browser, ".score"))
    assert chosen.text.endswith(f"({', '.join(seats)})")
    assert set(texts(browser, "#board bdi")) < set(HOSTILE_NAMES)


@pytest.mark.parametrize("width", [PHONE, DESKTOP])
def test_a_bots_page(browser, page, tmp_path, width):
    results, bot, printed = troubled(), HOSTILE_NAMES[-1], "<b>wide</b>" * 100
    output_file(tmp_path, bot).parent.mkdir()
    output_file(tmp_path, bot).write_text(printed)
    write_bot_pages(results, tmp_path, {bot: page})
    visit(browser, page, width)
    assert texts(browser, "#opponents bdi") == [other for other in results.bots if other != bot]
    assert texts(browser, "#printed pre") == [printed]
    assert bot in texts(browser, "#board bdi")
    assert not overflows(browser)


@pytest.mark.parametrize("width", [PHONE, DESKTOP])
def test_a_judge_adds_a_graph_and_marks_that_lead_to_the_alternatives(browser, page, width):
    record = playout.replay("copenhagen:players=3", "greedy", seed=1)
    record.save_html(page)
    visit(browser, page, width)
    assert not find(browser, "#judged").is_displayed()
    record.save_html(page, judge="learned")
    visit(browser, page, width)
    assert len(texts(browser, "#graph polyline")) == 3
    assert len(texts(browser, "#graph .mark")) == len(texts(browser, "#moves .loss")) > 0
    find(browser, "#moves .loss").click()
    played = record.game.action_name(record.moves[step(browser)][1])
    assert find(browser, "#options .played").text.startswith(f"{played} played")
    assert texts(browser, "#options .loss")[0].split()[1] == texts(browser, "#moves .loss")[0][1:]
    assert len(texts(browser, "#options tr")) > 1
    find(browser, "#last").click()
    assert find(browser, "#options").text == "The game is over."
    assert not overflows(browser)


@pytest.mark.parametrize("width", [PHONE, DESKTOP])
def test_a_reviews_links_lead_into_its_replays(browser, page, width):
    found = playout.review("longshot", "random", games=6, judge="learned", seed=1)
    dataclasses.replace(found, bot=HOSTILE_NAMES[0], judge=HOSTILE_NAMES[1]).report(page)
    visit(browser, page, width)
    for place in 3, 0, 0:
        one = found.worst[place]
        find(browser, "#last").click()
        find(browser, f"#worst tr:nth-child({place + 1}) a").click()
        wait_until(lambda one=one: step(browser) == one.step)
        assert f"index {one.record.index}" in find(browser, "#place").text
        assert texts(browser, "#options th") == [
            f"{one.better_name} the judge's",
            f"{one.name} played",
        ]
    assert texts(browser, "img") == []
    assert not overflows(browser)
