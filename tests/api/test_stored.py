"""What a release stored must open in every later one. Samples are never rewritten."""

import json
import pickle

import pytest

import playout
from tests.helpers import SAMPLES, play_out

RECORDS = sorted(SAMPLES.glob("record-*.json"))


def with_every_option(stored):
    return stored | {"options": playout.load(stored["game"]).options | stored["options"]}


@pytest.mark.parametrize("path", RECORDS, ids=lambda path: path.stem)
def test_sample_records_open(path):
    stored, record = json.loads(path.read_text()), playout.load_record(path)
    assert list(record.states()[-1].scores) == stored["scores"]
    assert record.to_dict() == with_every_option(stored) | {"format": 2}


@pytest.mark.parametrize("path", sorted(SAMPLES.glob("state-*.json")), ids=lambda path: path.stem)
def test_sample_states_open_as_dicts_and_as_pickles(path):
    stored = json.loads(path.read_text())
    state = playout.load(stored["game"], **stored["options"]).from_dict(stored)
    assert state.to_dict() == with_every_option(stored)
    assert pickle.loads(path.with_suffix(".pickle").read_bytes()) == state
    assert play_out(state, playout.Rng(1)).is_over


def test_a_record_rests_on_its_outcomes_and_not_on_its_seed_or_bots(tmp_path):
    record = playout.replay("gops", "random", seed=1)
    path = tmp_path / "game.json"
    path.write_text(json.dumps(record.to_dict() | {"seed": 2, "bots": ["gone.py:a", "gone:b"]}))
    assert playout.load_record(path).states()[-1].view(0) == record.states()[-1].view(0)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda stored: stored.update(format=3), "format 3, but this playout reads up to 2"),
        (lambda stored: stored.update(rules_version=9), "version 9 of the rules"),
        (lambda stored: stored.pop("moves"), "moves must be of type list"),
        (lambda stored: stored["moves"].pop(), "stop before the game is over"),
        (lambda stored: stored["moves"].insert(2, stored["moves"][0]), "move 3: action"),
        (lambda stored: stored["chance"].pop(), "do not agree with its chance"),
        (lambda stored: stored["chance"].insert(0, 13), "outcome 13 must be from 0 to 12"),
        (lambda stored: stored.update(scores=[91, 0]), "do not agree with its scores"),
    ],
)
def test_a_damaged_record_is_refused_by_name(tmp_path, damage, message):
    stored = playout.replay("gops", "random", seed=1).to_dict()
    damage(stored)
    (tmp_path / "game.json").write_text(json.dumps(stored))
    with pytest.raises(playout.InputError, match=f"game.json: .*{message}"):
        playout.load_record(tmp_path / "game.json")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b'{"format": 1', "not valid JSON"),
        (b"[" * 10**5, "too deeply"),
        (b" " * 17 * 2**20, "16 MiB"),
    ],
    ids=["cut", "deep", "large"],
)
def test_what_is_not_a_record(tmp_path, content, message):
    (tmp_path / "game.json").write_bytes(content)
    with pytest.raises(playout.InputError, match=message):
        playout.load_record(tmp_path / "game.json")


def test_a_failed_save_keeps_the_old_file(tmp_path, monkeypatch):
    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    (tmp_path / "game.json").write_text("old")
    monkeypatch.setattr("os.fsync", full_disk)
    with pytest.raises(OSError, match=r"No space.*game\.json"):
        playout.replay("gops", "random", seed=1).save(tmp_path / "game.json")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
