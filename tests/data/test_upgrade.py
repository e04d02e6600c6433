"""A data set of release 2 reads with today's columns, and grows into one table."""

import itertools
import pickle
import shutil

import duckdb
import polars as pl
import pyarrow.parquet as pq
import pytest

import playout
from playout._storage.journal import Journal
from playout._storage.parts import Part
from tests.arena.tools import contents
from tests.data.tools import collected, rows_of
from tests.helpers import SAMPLES


def collect(out, games):
    return collected(out, games, game="gops:cards=3,players=3", fields="hands")


@pytest.fixture
def old(tmp_path):
    """Six games, in two parts."""
    return shutil.copytree(SAMPLES / "data-set-1-flags", tmp_path / "old")


def test_reading_gives_todays_columns_and_changes_no_file(old, tmp_path):
    before = contents(old)
    assert rows_of(playout.load_data(old)) == rows_of(collect(tmp_path / "new", 6))
    assert contents(old) == before


@pytest.mark.parametrize("games", [6, 9])
def test_after_collect_other_libraries_read_one_table(old, tmp_path, games):
    expected = rows_of(collect(tmp_path / "new", games))
    assert rows_of(collect(old, games)) == expected
    for kind, table in zip(("games", "moves"), expected, strict=True):
        assert pq.read_table(old / kind) == table
        assert pl.read_parquet(old / kind).to_dicts() == table.to_pylist()
        found = duckdb.sql(f"select * from '{old / kind}/*.parquet'").fetchall()
        assert found == [tuple(row.values()) for row in table.to_pylist()]


def test_what_was_opened_before_the_upgrade_still_reads(old):
    data = playout.load_data(old)
    pickled, rows, record = pickle.dumps(data), rows_of(data), data.record(4)
    collect(old, 9)
    for one in data, pickle.loads(pickled):
        assert (rows_of(one), one.record(4)) == (rows, record)


@pytest.mark.parametrize("error", [KeyboardInterrupt, OSError])
@pytest.mark.parametrize("writes", range(8))
def test_an_interrupted_upgrade_loses_nothing(old, monkeypatch, error, writes):
    expected, done = rows_of(playout.load_data(old)), itertools.count()

    def failing(write):
        def counted(*arguments, **options):
            if next(done) == writes:
                raise error
            return write(*arguments, **options)

        return counted

    with monkeypatch.context() as patch:
        patch.setattr(Journal, "add", failing(Journal.add))
        patch.setattr(Part, "write", failing(Part.write))
        with pytest.raises(error):
            collect(old, 6)
    assert rows_of(playout.load_data(old)) == expected
    collect(old, 6)
    assert (pq.read_table(old / "games"), pq.read_table(old / "moves")) == expected


def test_the_sample_of_todays_format_is_read_as_it_is(tmp_path):
    data = playout.load_data(SAMPLES / "data-set-2")
    assert data.move_rows.files == [str(path) for path in data.folder.glob("moves/*")]
    assert rows_of(data) == rows_of(collect(tmp_path, 6))
