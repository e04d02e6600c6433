"""What `collect` writes."""

import concurrent.futures
import json
import pickle

import numpy as np
import pyarrow.parquet as pq
import pytest

import playout
from tests.arena.tools import BOLD, bold, write_bot
from tests.data.tools import collected, files_in, rows_of, turns
from tests.values.tools import FORMS

MOVE_COLUMNS = [
    *("index", "step", "seat", "action", "action_name", "explored"),
    *("value", "win_chance", "rating", "policy_actions", "policy"),
]


def test_the_columns_are_those_of_the_manual(tmp_path):
    games, moves = rows_of(collected(tmp_path, fields=["pot", "scores"]))
    assert games.column_names == [
        *("index", "bot_0", "bot_1", "score_0", "score_1", "rank_0", "rank_1"),
        *("win_share_0", "win_share_1", "length"),
    ]
    assert moves.column_names[:11] == MOVE_COLUMNS
    assert set(moves.column_names[11:]) == {"win_share", "lead", "pot", "scores_0", "scores_1"}
    for kind in "games", "moves":
        assert pq.read_metadata(files_in(tmp_path, kind)[0]).metadata[b"playout_format"] == b"2"


def test_a_field_is_the_one_of_the_view_in_every_row_group(tmp_path, monkeypatch):
    monkeypatch.setattr("playout._run.data.rows.FIELD_BYTES", 30_000)
    data = collected(tmp_path, 30, fields="scores")
    seen = [
        state.view(seat).scores[1] for n in range(30) for state, seat, _ in turns(data.record(n))
    ]
    assert data.move_rows.to_table()["scores_1"].to_pylist() == seen


def test_without_moves_there_are_games_alone(tmp_path):
    data = collected(tmp_path, 5000, moves=False)
    assert rows_of(data)[0] == playout.simulate("gops", games=5000, seed=1, per_game=True).table()
    assert (data.moves, data.move_rows, files_in(tmp_path, "moves")) == (0, None, [])
    for use in data.batches, lambda: data.record(0):
        with pytest.raises(playout.InputError, match="moves=False"):
            use()


@pytest.mark.parametrize(
    "bot",
    [
        "mcts:iterations=30",
        "flat:playouts=4",
        "greedy",
        *(playout.bot("lookahead", value=FORMS[form]) for form in FORMS),
        playout.bot("mcts", value=FORMS["compiled"], iterations=20),
        playout.bot("mcts", value=FORMS["batched"], iterations=20),
    ],
    ids=repr,
)
def test_a_bot_that_can_advise_leaves_its_policy(tmp_path, bot):
    bots = [bot, "random"]
    data = collected(tmp_path, 2, bots, "copenhagen")
    assert data.record(1).moves == playout.replay("copenhagen", bots, seed=1, index=1).moves
    rows = [row for row in data.move_rows.to_table().to_pylist() if row["index"] == 0]
    for row, (state, seat, action) in zip(rows, turns(data.record(0)), strict=True):
        if seat == 0:
            assert action in row["policy_actions"]
            assert set(row["policy_actions"]) <= set(state.legal(seat))
            assert sum(row["policy"]) == pytest.approx(1, abs=1e-4)
    figures = [row[name] for row in rows for name in ("value", "win_chance", "rating")]
    assert any(figure is not None for figure in figures)


@pytest.mark.parametrize("form", ["batched", "compiled"])
def test_the_value_is_the_one_that_advise_gives(tmp_path, form):
    bot = playout.bot("lookahead", value=FORMS[form])
    data = collected(tmp_path, 1, bot, "copenhagen")
    (batch,) = data.batches()
    checked = 0
    for row, (state, seat, _) in enumerate(turns(data.record(0))):
        leads = {playout.advise(state.view(seat), bot, seed=seed)[0].lead for seed in range(6)}
        if len(leads) == 1:  # chance plays no part
            assert batch.values[row] == pytest.approx(leads.pop())
            checked += 1
    assert checked > 20


def test_a_bot_that_cannot_advise_leaves_nulls(tmp_path):
    data = collected(tmp_path, 5, bold)
    moves = data.move_rows.to_table()
    assert all(moves[name].null_count == len(moves) for name in MOVE_COLUMNS[6:])
    (batch,) = data.batches()
    assert np.isnan(batch.values).all()
    assert not batch.policies.any()


def test_explore_plays_a_random_move_that_often_and_marks_it(tmp_path):
    lowest = playout.batched(lambda views, mask, rng: mask.argmax(axis=1))
    (batch,) = collected(tmp_path, 2000, lowest, explore=0.25).batches(60_000)
    assert batch.explored.mean() == pytest.approx(0.25, abs=0.01)
    assert (batch.actions == batch.mask.argmax(axis=1))[~batch.explored].all()
    first_bids = np.bincount(batch.actions[batch.explored & (batch.step < 2)])
    assert first_bids == pytest.approx([2000 * 2 * 0.25 / 13] * 13, rel=0.35)


def test_exploring_leaves_the_policy_the_bots_own(tmp_path):
    (batch,) = collected(tmp_path, 50, "match", explore=1).batches()
    assert batch.explored.all()
    opening = batch.step < 2
    assert (batch.policies[opening].argmax(axis=1) == batch.views["prize"][opening] - 1).all()


@pytest.mark.parametrize("bot", ["greedy", "file", "value"])
def test_the_rows_are_the_same_wherever_they_are_played(tmp_path, small_parts, bot):
    bots = {
        "greedy": "greedy",
        "file": [write_bot(tmp_path, "bold", BOLD), "greedy"],
        "value": [playout.bot("lookahead", value=FORMS["batched"]), bold],
    }[bot]
    start = playout.replay("gops", "random", seed=3).states()[3]

    def rows(name, **where):
        options = {"explore": 0.1, "fields": ["pot"], "start": start}
        return rows_of(collected(tmp_path / name, 200, bots, **options, **where))

    expected = rows("one", threads=1)
    assert len(files_in(tmp_path / "one", "moves")) > 2
    assert rows("three", threads=3) == expected
    assert rows("workers", workers=2) == expected
    with concurrent.futures.ThreadPoolExecutor(2) as executor:
        assert rows("executor", executor=executor) == expected


def test_a_data_set_opens_again_and_can_be_pickled(tmp_path):
    start = playout.load("gops", cards=5).start(4)
    data = collected(tmp_path, 40, ["match", bold], start=start, explore=0.5, fields="pot")
    for again in playout.load_data(tmp_path), pickle.loads(pickle.dumps(data)):
        assert again.to_dict() == json.loads(json.dumps(data.to_dict()))
        assert (again.start, again.bots, again.games) == (start, ("match", "bold"), 40)
        assert rows_of(again) == rows_of(data)


def test_progress_counts_up_to_all_the_games(tmp_path, small_parts):
    seen = []
    collected(tmp_path, progress=seen.append)
    assert seen == sorted(seen)
    assert seen[0] < seen[-1] == 300


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"fields": ["score"]}, r"'score'.*scores"),
        ({"fields": ["nothing"]}, r"'nothing'.*prize.*scores"),
        ({"fields": 3}, "list of names"),
        ({"fields": "pot", "moves": False}, "moves=True"),
        ({"moves": "no"}, "True or False"),
        ({"explore": 10}, "from 0 to 1"),
        ({"explore": float("nan")}, "from 0 to 1"),
        ({"explore": "0.1"}, "a number"),
        ({"games": 0}, "games"),
        ({"workers": ""}, "workers"),
        ({"executor": "dask"}, "get_executor"),
        ({"bots": "nobody"}, "nobody"),
        ({"start": {"game": "gops"}}, "State"),
        ({"out": None}, "`out`"),
    ],
)
def test_a_mistake_is_named_and_begins_no_data_set(tmp_path, options, words):
    with pytest.raises(playout.InputError, match=words):
        collected(**{"out": tmp_path / "data"} | options)
    assert not (tmp_path / "data" / "setup.json").exists()
