import pickle

import numpy as np
import pytest

import playout
from tests.data.tools import collected, files_in

ARRAYS = ("views", "mask", "actions", "win_shares", "leads", "values", "explored", "policies")


@pytest.fixture
def data(tmp_path, small_parts, monkeypatch):
    """Windows end in the middle of games, and take their moves from several parts."""
    monkeypatch.setattr("playout._run.data.batches.WINDOW_ROWS", 2000)
    return collected(tmp_path, 300, ["flat:playouts=2", "random"], explore=0.1)


def joined(batches, name):
    return np.concatenate([getattr(batch, name) for batch in batches])


def places(batches):
    return joined(batches, "index") * 1000 + joined(batches, "step")


def test_in_order_they_are_the_rows_of_the_files(data):
    batches, rows = list(data.batches(333)), data.move_rows.to_table()
    assert [len(batch) for batch in batches[:-1]] == [333] * (data.moves // 333)
    for name, column in ("index",) * 2, ("step",) * 2, ("actions", "action"), ("explored",) * 2:
        assert joined(batches, name).tolist() == rows[column].to_pylist()
    policies = joined(batches, "policies")
    for row, stored in enumerate(rows.select(["policy_actions", "policy"]).to_pylist()):
        assert policies[row, stored["policy_actions"] or []].tolist() == (stored["policy"] or [])
    assert np.count_nonzero(policies) == sum(len(one or ()) for one in rows["policy"].to_pylist())


@pytest.mark.parametrize("rows", [100, 333, 2000])
def test_shuffled_they_give_every_move_once_with_all_that_belongs_to_it(data, rows):
    plain, mixed = list(data.batches(rows)), list(data.batches(rows, shuffle=1))
    order = places(mixed).argsort()
    assert np.array_equal(places(mixed)[order], places(plain))
    for name in ARRAYS:
        assert joined(mixed, name)[order].tobytes() == joined(plain, name).tobytes(), name
    assert len(set(mixed[0].index)) > 40


def test_the_order_depends_on_the_seed_and_not_on_the_files(data, tmp_path, monkeypatch):
    order = places(list(data.batches(500, shuffle=0)))
    assert not np.array_equal(order, places(list(data.batches(500))))
    assert not np.array_equal(order, places(list(data.batches(500, shuffle=2))))
    monkeypatch.setattr("playout._run.data.writer.PART_BYTES", 10**8)
    other = collected(tmp_path / "other", 300, ["flat:playouts=2", "random"], explore=0.1)
    assert len(files_in(other.folder, "moves")) < len(files_in(data.folder, "moves"))
    assert np.array_equal(order, places(list(other.batches(500, shuffle=0))))


def test_they_can_be_counted_indexed_pickled_and_gone_through_again(data):
    batches = data.batches(700, shuffle=3)
    first = list(batches)
    assert len(first) == len(batches)
    assert np.array_equal(places(list(batches)), places(first))
    for number in 5, 0, -1, np.int64(3):
        assert np.array_equal(pickle.loads(pickle.dumps(batches))[number].step, first[number].step)
    with pytest.raises(IndexError):
        batches[len(first)]


@pytest.mark.parametrize("games", [range(1), range(70, 290), range(299, 300)])
def test_a_range_of_games_gives_their_moves_alone(data, games):
    every = places(list(data.batches(500)))
    some = places(list(data.batches(500, shuffle=1, games=games)))
    assert sorted(some) == every[np.isin(every // 1000, games)].tolist()


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"rows": 0}, "rows"),
        ({"rows": 10**9}, "131,?072"),
        ({"shuffle": True}, "shuffle"),
        ({"games": 5}, "range"),
        ({"games": range(0, 10, 2)}, "part of range"),
        ({"games": range(11)}, r"range\(10\)"),
    ],
)
def test_a_mistake_is_named(tmp_path, options, words):
    with pytest.raises(playout.InputError, match=words):
        collected(tmp_path, 10).batches(**options)
