"""The files and batches in the hands of other libraries."""

import copy
import dataclasses

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow.parquet as pq
import pytest

import playout
from tests.arena.cluster import cluster
from tests.arena.tools import BOLD, start_python, wait_until, write_bot
from tests.data.tools import collected, files_in, rows_of


@pytest.fixture
def data(tmp_path, small_parts):
    return collected(tmp_path, 200, ["flat:playouts=2", "random"], fields=["scores"])


@pytest.mark.parametrize("kind", ["games", "moves"])
def test_pandas_polars_and_duckdb_read_the_same_rows(data, kind):
    folder, expected = data.folder / kind, rows_of(data)[kind == "moves"]
    assert len(files_in(data.folder, kind)) > 2
    assert pl.read_parquet(folder).to_dicts() == expected.to_pylist()
    found = duckdb.sql(f"select * from '{folder}/*.parquet'").fetchall()
    assert found == [tuple(row.values()) for row in expected.to_pylist()]
    pd.testing.assert_frame_equal(pd.read_parquet(folder), expected.to_pandas())


def test_no_page_is_of_version_2_whose_deltas_fastparquet_misreads(data):
    for path in data.folder.glob("*/*.parquet"):
        start = pq.read_metadata(path).row_group(0).column(0).data_page_offset
        assert path.read_bytes()[start : start + 2] == b"\x15\x00"  # the page's type, in Thrift


def test_a_training_framework_can_set_the_fields_of_a_copy_of_a_batch(data):
    batch = data.batches(10)[0]
    twin = copy.deepcopy(batch)
    for field in dataclasses.fields(batch):
        setattr(twin, field.name, copy.copy(getattr(batch, field.name)))
    assert np.array_equal(twin.policies, batch.policies)


@pytest.mark.slow
@pytest.mark.parametrize("workers", [0, 2])
def test_a_data_loader_gives_each_batch_once(data, workers):
    from torch.utils.data import DataLoader

    batches = data.batches(500, shuffle=1)
    loaded = list(DataLoader(batches, batch_size=None, num_workers=workers))
    assert len(loaded) == len(batches)
    for ours, theirs in zip(batches, loaded, strict=True):
        assert ours.views.tobytes() == theirs.views.tobytes()
        assert np.array_equal(ours.policies, theirs.policies)


@pytest.mark.slow
def test_dask_collects_the_local_rows_though_a_worker_is_killed(tmp_path):
    home, away, out = tmp_path / "home", tmp_path / "away", tmp_path / "data"
    away.mkdir()
    bots = [write_bot(home, "bold", BOLD), "match"]
    with cluster(away, 2, "--nthreads", 1, "--no-nanny") as (client, workers):
        flags = ["--games", 150_000, "--seed", 1, "--explore", 0.1, "--out", out]
        flags += ["--scheduler", client.scheduler.address]
        with start_python("-m", "playout", "collect", "gops", *bots, *flags, cwd=away) as run:
            try:
                wait_until(lambda: files_in(out, "games") and all(client.processing().values()))
                workers[0].kill()
                assert run.poll() is None
                assert run.wait(240) == 0
            finally:
                run.kill()
        assert len(client.nthreads()) == 1
    local = collected(tmp_path / "local", 150_000, bots, explore=0.1)
    assert rows_of(playout.load_data(out)) == rows_of(local)


@pytest.mark.slow
def test_dask_simulates_the_local_result_though_a_worker_is_killed(tmp_path):
    start = playout.replay("longshot", "random", seed=1).states()[20]
    arguments = {"games": 30_000, "seed": 1, "per_game": True, "start": start}
    with cluster(tmp_path, 2, "--nthreads", 1, "--no-nanny") as (client, workers):

        def kill_one(done):
            if workers[0].poll() is None:
                wait_until(lambda: all(client.processing().values()))
                workers[0].kill()
                workers[0].wait()

        executor = client.get_executor()
        found = playout.simulate(
            "longshot", "greedy", **arguments, executor=executor, progress=kill_one
        )
        assert len(client.nthreads()) == 1
    assert found == playout.simulate("longshot", "greedy", **arguments)
