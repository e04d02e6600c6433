import dataclasses
import json
import re

import pytest

from playout._base.text import file_stem
from playout._execution.output import output_file
from playout.report._bot_pages import MAX_KINDS, bot_page_paths, write_bot_pages
from tests.report.fields import troubled
from tests.report.tools import Page


@pytest.fixture(scope="module")
def results():
    return troubled()


def pages_of(results, folder, **changes):
    results = dataclasses.replace(results, **changes)
    paths = bot_page_paths(results, folder)
    write_bot_pages(results, folder, paths)
    pages = {bot: Page(path) for bot, path in paths.items()}
    for page in pages.values():
        page.assert_self_contained()
    return pages


def keep_output(folder, bot, data):
    output_file(folder, bot).parent.mkdir(exist_ok=True)
    output_file(folder, bot).write_bytes(data)


def test_a_page_has_the_bots_results_and_games(results, tmp_path):
    pages = pages_of(results, tmp_path)
    for one in results.standings:
        page = pages[one.bot]
        text = " ".join(page.texts).replace("\N{MINUS SIGN}", "-")
        assert f"Rank {one.rank} of 5 Rating {one.rating:+.0f}" in text
        for other, share in results.head_to_head[one.bot].items():
            shown = re.search(re.escape(other) + r" ([\d.]+) % \S+ to \S+ (\w+)", text)
            assert float(shown[1]) == pytest.approx(100 * share, abs=0.051)
            assert shown[2] in ("won" if share > 0.5 else "lost", "unclear")
        own = [high.record for high in results.highlights if high.bot == one.bot]
        assert [(film["bots"], film["frames"][-1]["scores"]) for film in page.films] == [
            (list(record.bots), list(record.scores)) for record in own
        ]


def test_a_page_has_all_of_its_own_bots_text_and_none_of_anothers(results, tmp_path):
    owners = {bot: f"secret{at}" for at, bot in enumerate([*results.bots, "<b>lost", "unloaded"])}
    for bot, secret in owners.items():
        keep_output(tmp_path, bot, f"{secret}_print".encode())
    pages = pages_of(
        results,
        tmp_path,
        standings=[
            dataclasses.replace(one, problems=(f"{owners[one.bot]}_problem",))
            for one in results.standings
        ],
        set_aside={
            bot: f"{owners[bot]}_reason\n{owners[bot]}_import" for bot in ("<b>lost", "unloaded")
        },
        forfeits=[
            dataclasses.replace(
                results.forfeits[0],
                bot=bot,
                bots=(bot, other),
                message=f"{owners[bot]}_message",
                traceback=f"{owners[bot]}_traceback",
            )
            for bot in [*results.bots, "<b>lost"]
            for other in results.bots
        ],
    )
    expected = dict.fromkeys(results.bots, "print problem message traceback")
    expected |= {"<b>lost": "print reason import message traceback"}
    expected |= {"unloaded": "print reason import"}
    for bot, parts in expected.items():
        source = (tmp_path / f"{file_stem(bot)}.html").read_text(encoding="utf-8")
        everything = source + json.dumps(pages[bot].films)
        found = set(re.findall(r"secret\d_[a-z]+", everything))
        assert found == {f"{owners[bot]}_{part}" for part in parts.split()}


def test_what_a_bot_printed_stays_text(results, tmp_path):
    keep_output(tmp_path, "<b>lost", b"</pre><script>\xff\x00\x1b[2J\r\n\xc3\xa9\tend")
    pages = pages_of(results, tmp_path, standings=[])
    assert r"</pre><script>\xff\x00\x1b[2J é end" in pages["<b>lost"].texts


def test_a_common_forfeit_does_not_hide_a_rare_one(results, tmp_path):
    def forfeit(line, message, cause="error"):
        changes = {"cause": cause, "message": message, "traceback": f'File "a.py", line {line}'}
        return dataclasses.replace(results.forfeits[0], bot="<b>lost", **changes)

    forfeits = [forfeit(0, f"raised KeyError: {'k' * size}") for size in range(50)]
    forfeits += [forfeit(line, "raised IndexError") for line in range(MAX_KINDS + 2)]
    forfeits += [forfeit(0, f"returned {bad!r}", "illegal") for bad in (-1, 99, "a", "b")]
    forfeits += [forfeit(0, "ran out of memory", "memory")]
    text = " ".join(pages_of(results, tmp_path, standings=[], forfeits=forfeits)["<b>lost"].texts)
    counts = [
        text.count(words) for words in ("KeyError", "IndexError", "returned", "out of memory")
    ]
    assert counts == [1, MAX_KINDS - 1, 1, 1]
    assert "3 more that were left out" in text


def test_a_lone_bot_gets_no_rank(results, tmp_path):
    pages = pages_of(results, tmp_path, standings=results.standings[:1], highlights=[])
    text = " ".join(pages[results.bots[0]].texts)
    assert "no standings" in text
    assert "Rank" not in text
