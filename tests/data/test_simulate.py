"""`simulate` from a position, elsewhere, and as a table."""

import concurrent.futures
import multiprocessing
import pickle

import numpy as np
import pytest

import playout
from tests.arena.tools import BOLD, bold, failing, write_bot
from tests.helpers import games_of


def gops_after(moves):
    return playout.replay("gops:cards=5", "random", seed=2).states()[moves]


def test_chance_is_fresh_whatever_the_state_would_have_drawn():
    start = gops_after(2)
    records = [playout.replay("gops", "match", seed=1, index=n, start=start) for n in range(90)]
    next_prizes = [record.states()[2].view(0).prize for record in records]
    assert len(set(next_prizes)) == 3
    assert min(np.unique(next_prizes, return_counts=True)[1]) > 15

    other_chance = {"chance": {"key": "0" * 16, "events": start.to_dict()["chance"]["events"]}}
    twin = start.game.from_dict(start.to_dict() | other_chance)
    assert games_of("gops", "match", start=twin) == games_of("gops", "match", start=start)


def test_random_bots_play_the_games_of_playouts():
    start = gops_after(3)
    found = playout.simulate("gops", "random", 500, seed=4, per_game=True, start=start)
    assert np.array_equal(found.scores, start.playouts(500, seed=4, per_game=True).scores)


def test_a_result_and_a_record_keep_their_start(tmp_path):
    start = gops_after(3)
    result = playout.simulate("gops", "random", 5, start=start)
    assert pickle.loads(pickle.dumps(result)).start == start
    assert start.game.from_dict(result.to_dict()["start"]) == start
    record = playout.replay("gops", bold, seed=1, start=start)
    record.save(tmp_path / "game.json")
    assert playout.load_record(tmp_path / "game.json") == record
    assert record.to_dict()["format"] == 2
    assert "start" not in playout.replay("gops", bold, seed=1).to_dict()


@pytest.mark.parametrize(
    ("game", "start", "words"),
    [
        ("copenhagen", gops_after(0), "state of gops"),
        ("gops:cards=6", gops_after(0), "not of gops:cards=6"),
        (playout.load("gops"), gops_after(0), "state of gops:cards=5"),
        ("gops", gops_after(-1), "is over"),
        ("gops", gops_after(0).view(0), "must be a State"),
    ],
)
def test_a_start_that_does_not_fit_is_refused(game, start, words):
    for call in playout.simulate, playout.replay:
        with pytest.raises(playout.InputError, match=words):
            call(game, "random", seed=1, start=start)


@pytest.mark.parametrize("venue", ["workers", "threads", "processes"])
def test_a_run_elsewhere_gives_the_local_result(tmp_path, venue):
    spawn = multiprocessing.get_context("spawn")
    pool = concurrent.futures.ThreadPoolExecutor(2)
    if venue == "processes":
        pool = concurrent.futures.ProcessPoolExecutor(1, spawn)
    where = {"workers": 2} if venue == "workers" else {"executor": pool}
    kept = {"seed": 1, "per_game": True, "final_views": True}
    with pool:
        for bots in "greedy", [write_bot(tmp_path, "bold", BOLD), bold]:
            for start in None, gops_after(1):
                local = playout.simulate("gops", bots, 300, **kept, start=start)
                found = playout.simulate("gops", bots, 300, **kept, start=start, **where)
                assert found == local
                assert found.to_dict() == local.to_dict()


def test_a_bot_that_fails_in_a_worker_is_named_with_its_game(tmp_path):
    bots = [write_bot(tmp_path, "bad", failing("1 / 0")), "random"]
    with pytest.raises(playout.BotError, match="ZeroDivisionError") as caught:
        playout.simulate("gops", bots, 300, seed=1, workers=2)
    assert playout.load("gops").start(1, caught.value.game_index).view(0).prize == 13


def test_a_bot_that_ends_its_worker_is_named(tmp_path):
    bots = [write_bot(tmp_path, "bad", failing("os._exit(3)")), "random"]
    with pytest.raises(playout.BotError, match=r"process of .*bad.py:bot ended"):
        playout.simulate("gops", bots, 300, seed=1, workers=1)


@pytest.mark.parametrize("workers", ["", -1, 1.5, False, []])
def test_workers_must_be_a_count(workers):
    with pytest.raises(playout.InputError, match="workers"):
        playout.simulate("gops", games=1, workers=workers)


def test_the_table_has_a_row_for_each_game():
    bots = ["greedy", "random", "random"]
    result = playout.simulate("longshot:players=3", bots, 50, per_game=True, final_views=True)
    table = result.table().to_pydict()
    assert table["index"] == list(range(50))
    assert table["length"] == result.lengths.tolist()
    for seat, bot in enumerate(bots):
        assert table[f"bot_{seat}"] == [bot] * 50
        assert table[f"score_{seat}"] == table[f"final_scores_{seat}"]
        assert table[f"rank_{seat}"] == result.ranks[:, seat].tolist()
        assert np.mean(table[f"win_share_{seat}"]) == pytest.approx(result.win_share[seat])
    assert "final_scores_3" not in table


def test_the_table_has_what_was_kept():
    table = playout.simulate("gops", games=3, final_views=True).table()
    assert "final_scores_0" in table.column_names
    assert "rank_0" not in table.column_names
    with pytest.raises(playout.InputError, match="per_game=True"):
        playout.simulate("gops", games=3).table()
