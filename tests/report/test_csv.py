import csv
import dataclasses
import io
import math
import re

import pandas as pd
import pytest

from playout.report._csv import csv_of, write_csv
from tests.report.fields import troubled

TEXT_COLUMNS = ["bot", "set_aside_reason", "problems"]


@pytest.fixture(scope="module")
def results():
    return troubled()


def rows_of(results, **changes):
    return list(csv.DictReader(io.StringIO(csv_of(dataclasses.replace(results, **changes)))))


def test_pandas_reads_every_entrant_and_plain_numbers(results, tmp_path):
    write_csv(results, tmp_path / "marks.csv")
    table = pd.read_csv(tmp_path / "marks.csv")
    assert list(table.bot) == [*results.bots, "<b>lost"]
    assert list(table.set_aside) == [0] * 5 + [1]
    assert all(kind.kind in "if" for kind in table.drop(columns=TEXT_COLUMNS).dtypes)
    assert results.standings[-1].rating < 0
    for one, (_, row) in zip(results.standings, table.iterrows(), strict=False):
        for key in "rank", "rating", "win_share", "mean_score", "games", "forfeits":
            assert row[key] == pytest.approx(getattr(one, key))
        assert row.seconds_per_move == pytest.approx(one.seconds_per_move)
        assert (row.rating_low, row.rating_high) == pytest.approx(one.rating_interval)
        assert (row.win_share_low, row.win_share_high) == pytest.approx(one.win_share_interval)
        assert (row.seat_0_win_share, row.seat_1_win_share) == pytest.approx(one.seat_win_share)


def test_what_is_unknown_is_empty(results):
    def filled(row):
        return {key: value for key, value in row.items() if value}

    lone = dataclasses.replace(results.standings[0], problems=("is slow", "is odd"))
    rows = rows_of(results, standings=[lone], set_aside={"a": "did not load\nTraceback"})
    assert list(map(filled, rows)) == [
        {"bot": lone.bot, "set_aside": "0", "problems": "is slow; is odd"},
        {"bot": "a", "set_aside": "1", "set_aside_reason": "did not load"},
    ]
    vague = dataclasses.replace(lone, mean_score=None, rating_interval=(-math.inf, math.nan))
    row = rows_of(results, standings=[vague, lone])[0]
    assert row["mean_score"] == row["rating_low"] == row["rating_high"] == ""


@pytest.mark.parametrize(
    "text", ["=1+1", "+1", "-1", "@A1", "  =1", "\t=1", "\r=1", "\xa0=1", "a;=1", 'a; "=1', "a\r=1"]
)
def test_no_text_is_a_formula(results, text):
    doubted = dataclasses.replace(results.standings[0], bot=text, problems=(text,))
    first, second = rows_of(results, standings=[doubted], set_aside={text: text})
    for cell in first["bot"], first["problems"], second["bot"], second["set_aside_reason"]:
        assert cell.endswith("1")
        assert not re.search(r'(^|;)[\s"]*[-=+@]|[\t\r]', cell)


@pytest.mark.parametrize(("name", "has_mark"), [("机器人", True), ('a,"b"', False)])
def test_a_byte_order_mark_is_there_if_excel_needs_it(results, tmp_path, name, has_mark):
    path = tmp_path / "marks.csv"
    write_csv(dataclasses.replace(results, standings=[], set_aside={name: "\udcff"}), path)
    assert path.read_bytes().startswith(b"\xef\xbb\xbf") == has_mark
    with path.open(encoding="utf-8-sig", newline="") as file:
        assert [(row["rank"], row["bot"]) for row in csv.DictReader(file)] == [("", name)]
