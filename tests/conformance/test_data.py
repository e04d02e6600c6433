"""Games as data, and runs from a position."""

import numpy as np
import pytest

import playout
from tests.conformance.cases import quick_bots, records, states
from tests.conformance.test_runs import batched, per_move
from tests.data.tools import rows_of, turns
from tests.helpers import games_of


def middle(spec):
    some = list(states(spec, most=2))
    return next(state for state in some[1:] + some if not state.is_over)


def test_the_rows_are_the_games_of_simulate_and_the_moves_of_replay(game, tmp_path):
    for number, bot in enumerate(quick_bots(game)):
        bots = [bot] + ["random"] * (game.players - 1)
        data = playout.collect(game, bots, 2, tmp_path / str(number), seed=5, threads=1)
        result = playout.simulate(game, bots, 2, seed=5, per_game=True)
        assert data.game_rows.to_table() == result.table()
        record = playout.replay(game, bots, seed=5, index=1)
        assert data.record(1) == record
        rows = [row for row in data.move_rows.to_table().to_pylist() if row["index"] == 1]
        assert [(row["step"], row["seat"], row["action"], row["action_name"]) for row in rows] == [
            (step, seat, action, game.action_name(action))
            for step, (seat, action) in enumerate(record.moves)
        ]


@pytest.mark.parametrize("from_position", [False, True])
def test_batches_and_fields_hold_what_the_mover_saw(spec, game, tmp_path, from_position):
    start = middle(spec) if from_position else None
    fields = game.view_dtype.names
    data = playout.collect(game, "random", 2, tmp_path, seed=6, fields=fields, start=start)
    records = [playout.replay(game, "random", seed=6, index=n, start=start) for n in range(2)]
    (batch,) = data.batches(10_000)
    expected = [(record, *turn) for record in records for turn in turns(record)]
    assert len(batch) == len(expected) == data.moves
    for row, (record, state, seat, action) in enumerate(expected):
        assert batch.views[row : row + 1].tobytes() == state.view(seat)._array().tobytes()
        assert batch.mask[row].nonzero()[0].tolist() == list(state.legal(seat))
        assert batch.actions[row] == action
        rivals = record.scores[:seat] + record.scores[seat + 1 :]
        assert batch.leads[row] == record.scores[seat] - max(rivals, default=0)
        share = (record.ranks[seat] == 1) / record.ranks.count(1)
        assert batch.win_shares[row] == pytest.approx(share)

    columns = data.move_rows.to_table()
    assert np.array_equal(columns["lead"], batch.leads)
    assert np.allclose(columns["win_share"], batch.win_shares)
    assert not any(str(kind).startswith("uint") for kind in columns.schema.types)
    for name in fields:
        corner = (0,) * len(game.view_dtype[name].shape)
        column = "_".join([name, *map(str, corner)])
        column = f"view_{column}" if f"view_{column}" in columns.column_names else column
        if column in columns.column_names:  # a field can be empty with these options
            assert np.array_equal(columns[column], batch.views[name][:, *corner]), name
    assert len(set(columns.column_names)) == columns.num_columns > len(fields)


def test_every_form_of_a_bot_gives_the_same_rows(game, tmp_path):
    found = [
        rows_of(playout.collect(game, bot, 5, tmp_path / str(n), seed=2, explore=0.2))[1]
        for n, bot in enumerate(["random", per_move, batched])
    ]
    shared = ["index", "step", "seat", "action", "explored"]
    assert found[0].select(shared) == found[1].select(shared) == found[2].select(shared)
    assert 0 < sum(found[0]["explored"].to_pylist()) < len(found[0])


def test_a_run_from_a_position_is_replayed_and_the_same_on_every_path(spec, game):
    start = middle(spec)
    before = start.copy()
    native = games_of(game, "random", 12, start=start)
    assert games_of(game, per_move, 12, start=start) == native
    assert games_of(game, batched, 12, start=start, threads=2) == native
    for bot in quick_bots(game):
        bots = [bot] + ["random"] * (game.players - 1)
        record = playout.replay(game, bots, seed=1, index=1, start=start)
        assert list(record.scores) == games_of(game, bots, 2, start=start)[0][1]
        for seat in range(game.players):
            assert record.states()[0].view(seat) == start.view(seat)
    assert start == before


def test_a_state_and_a_record_show_in_a_notebook(spec, game):
    last_but_one = records(spec)[0].states()[-2]
    for shown in middle(spec), playout.replay(game, "random", seed=1, start=last_but_one):
        html = shown._repr_html_()
        assert "<svg" in html or "<pre" in html
        assert f"seat {game.players - 1}" in html
