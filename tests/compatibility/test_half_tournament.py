"""A tournament that a release left unfinished goes on in every later one."""

import shutil
import sys

import pyarrow.parquet as pq
import pytest

import playout
from tests.arena.tools import jobs_in
from tests.compatibility.stored import BOTS, play_tournament
from tests.helpers import SAMPLES

each_sample = pytest.mark.parametrize(
    "sample", sorted(SAMPLES.glob("half-tournament-*")), ids=lambda path: path.name
)


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    folder = tmp_path_factory.mktemp("unbroken")
    (folder / "bots.py").write_text(BOTS)
    return play_tournament(folder)


@each_sample
@pytest.mark.parametrize("workers", [0, 1])
def test_it_resumes_and_ends_as_an_unbroken_one(sample, workers, unbroken, tmp_path):
    folder = shutil.copytree(sample, tmp_path / "half")
    journal, reports = (folder / "run/journal.log").read_bytes(), []
    resumed = play_tournament(folder, workers=workers, progress=lambda *two: reports.append(two))
    assert resumed == unbroken
    assert pq.read_table(resumed.games_file) == pq.read_table(unbroken.games_file)
    assert (folder / "run/journal.log").read_bytes().startswith(journal)
    assert jobs_in(folder / "run") > jobs_in(sample / "run") > 0
    done, total = reports[0]
    # The old games were counted, and not played again. Other Pythons leave out one bot's.
    assert done > total // (3 if sys.version_info[:2] == (3, 11) else 5)


@each_sample
def test_an_edited_bot_is_still_refused(sample, tmp_path):
    folder = shutil.copytree(sample, tmp_path / "half")
    (folder / "bots.py").write_text(BOTS.replace("legal[0]", "legal[-1]"))
    with pytest.raises(playout.InputError, match="'holder' changed"):
        play_tournament(folder)
