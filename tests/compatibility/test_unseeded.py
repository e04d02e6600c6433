"""Release 2 did not seed `random`, so no bot can repeat its draws there. Its folders go on."""

import shutil

import pytest

import playout
from tests.helpers import SAMPLES

GAME = "gops:cards=5"


@pytest.fixture(autouse=True)
def folders(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(SAMPLES / "unseeded-1", tmp_path / "old"))


def test_a_data_set_grows_time_and_again():
    first = playout.load_data("data").record(5)
    for games in 9, 12:
        with pytest.warns(UserWarning, match="loose' resumes .* of an earlier release"):
            data = playout.collect(GAME, ["bots.py:loose", "match"], games, "data")
        assert (data.games, data.record(5)) == (games, first)


def test_a_tuning_run_blames_only_the_bot_that_draws():
    arguments = GAME, "bots.py:steady", {"k": 0.5}, "bots.py:loose", 160
    with pytest.warns(UserWarning, match="loose' resumes") as told:
        assert playout.tune(*arguments, out="tuning", workers=0).games == 160
    assert not [one for one in told if "steady" in str(one.message)]
