"""Damaged folders of data sets, comparisons, tournaments, tuning runs and studies."""

import contextlib
import json
import random
import shutil
import zlib

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import playout
from playout._storage.journal import Journal, _line
from tests.fuzzing import ROUNDS, mutated
from tests.helpers import SAMPLES

THREE = "gops:players=3"
MIXED = ["match", "random", "greedy", "flat:playouts=1"]

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning", "ignore::RuntimeWarning")


def read_data(folder):
    data = playout.load_data(folder)
    batches = [(one.views.tobytes(), one.policies.tolist()) for one in data.batches(shuffle=1)]
    return batches, data.record(3)


def show_tournament(folder):
    found = playout.load_tournament(folder)
    return str(found), found.to_dict(), found.head_to_head


RESUMED = {
    "data-set-1": read_data,
    "half-comparison-1": lambda out: playout.compare(
        THREE, "match", "random", against=["greedy", "random"], games=192, out=out, workers=0
    ),
    "mixed-tournament-2": lambda out: playout.tournament(
        THREE, MIXED, 24, tables="mixed", out=out, workers=0
    ),
    "half-tuning-1": lambda out: playout.tune(
        "gops:cards=5", "flat", {"playouts": 2}, games=4000, out=out, workers=0
    ).to_dict(),
    "data-set-2": read_data,
    "filled-tournament-3": lambda out: playout.tournament(
        "gops:cards=5,players=3", ["match", "random"], 24, out=out, workers=0
    ),
    "study-1": lambda out: playout.balance("gops", {"cards": [3]}, out=out, workers=0).to_dict(),
}


@pytest.fixture
def copy_of(tmp_path):
    def copy_of(sample):
        shutil.rmtree(tmp_path / "run", ignore_errors=True)
        return shutil.copytree(SAMPLES / sample, tmp_path / "run")

    return copy_of


def edit(path, rng):
    stored = json.loads(path.read_text())
    path.write_text(json.dumps(mutated(stored, stored, rng)))


def entries_of(folder):
    return list(Journal(folder / "journal.log").entries())


@pytest.mark.parametrize("sample", RESUMED)
def test_an_edited_setup_is_refused_or_changes_no_result(sample, copy_of):
    rng, refused = random.Random(1), 0
    expected = RESUMED[sample](copy_of(sample))
    for _ in range(ROUNDS // 50):
        edit((folder := copy_of(sample)) / "setup.json", rng)
        try:
            assert RESUMED[sample](folder) == expected, (folder / "setup.json").read_text()
        except playout.InputError:
            refused += 1
    assert refused > 0


def test_an_older_setup_that_has_lost_a_bot_is_refused(copy_of):
    path = copy_of("half-tuning-1") / "setup.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"bots": ["greedy"]}))
    with pytest.raises(playout.InputError, match="damaged"):
        RESUMED["half-tuning-1"](path.parent)


@pytest.mark.parametrize("sample", ["mixed-tournament-2", "filled-tournament-3"])
def test_edited_results_are_refused_or_can_be_shown(sample, copy_of):
    rng, shown = random.Random(2), 0
    for _ in range(ROUNDS // 10):
        edit((folder := copy_of(sample)) / "results.json", rng)
        with contextlib.suppress(playout.InputError):
            shown += bool(show_tournament(folder))
    assert 0 < shown < ROUNDS // 10


# No accident gives a right checksum, so below any exception will do. What must not happen is a
# crash, or a read that the sanitizers object to.


@pytest.mark.parametrize("sample", RESUMED)
def test_a_forged_journal_cannot_crash_the_engine(sample, copy_of):
    rng, opened = random.Random(3), 0
    for _ in range(ROUNDS // 50):
        entries = entries_of(folder := copy_of(sample))
        place = rng.randrange(len(entries))
        entries[place] = mutated(entries[place], rng.choice(entries), rng)
        (folder / "journal.log").write_bytes(b"".join(map(_line, entries)))
        with contextlib.suppress(Exception):
            opened += bool(RESUMED[sample](folder))
    assert 0 < opened < ROUNDS // 50


@pytest.mark.parametrize("sample", ["data-set-1", "data-set-2"])
def test_forged_moves_cannot_crash_the_engine(sample, copy_of):
    rng, opened = random.Random(4), 0
    for _ in range(ROUNDS // 10):
        (entry,) = entries_of(folder := copy_of(sample))
        (path,) = (folder / "moves").iterdir()
        table = pq.read_table(path)
        columns = table.select(["index", "step", "action", "policy_actions"]).to_pydict()
        with contextlib.suppress(Exception):
            changed = table.to_pydict() | mutated(columns, columns, rng)
            pq.write_table(pa.table(changed, table.schema), path)
            entry["checksums"]["moves"] = zlib.crc32(path.read_bytes())
            (folder / "journal.log").write_bytes(_line(entry))
            opened += bool(read_data(folder))
    assert 0 < opened < ROUNDS // 10
