import itertools
import pickle

import numpy as np

import playout
from tests.conformance.cases import OWN_SPECS, states
from tests.helpers import play_out


def test_a_view_leaks_nothing_and_lacks_nothing_at_every_step(spec, game):
    # A sample differs from the truth in hidden facts alone, and is made from the view alone.
    rng = playout.Rng(5)
    for state in states(spec):
        for seat in range(game.players):
            view = state.view(seat)
            sample = view.sample(rng)
            assert sample.view(seat)._array().tobytes() == view._array().tobytes()
            assert sample.legal(seat) == view.legal == state.legal(seat)
            assert (sample.is_over, sample.length) == (state.is_over, state.length)
            assert (view.seat, view.players) == (seat, game.players)
            assert sample.playouts(1, seed=1, threads=1).games == 1


def test_a_sample_is_a_valid_state_that_can_be_played_out(spec, game):
    rng = playout.Rng(6)
    for state in states(spec, most=4):
        sample = state.view(rng.below(game.players)).sample(rng)
        assert game.from_dict(sample.to_dict()) == sample
        assert play_out(sample, rng).is_over


def test_a_view_does_not_show_chance_or_moves_made_at_the_same_time(spec):
    rng = playout.Rng(7)
    for state in states(spec):
        for seat in state.to_act:
            others = [state.copy(rng), state.copy(rng)]
            for other, earlier in itertools.product(others, set(state.to_act) - {seat}):
                other.apply(earlier, rng.choice(other.legal(earlier)))
            assert others[0].to_act == (seat,)
            # In a user's game, all see that a card was laid down, but not which.
            expected = others[1] if spec in OWN_SPECS else state
            assert others[0].view(seat) == expected.view(seat)


def test_after_is_my_view_after_each_action_on_one_sample(spec):
    for state in states(spec, most=4):
        for seat in state.to_act:
            view = state.view(seat)
            expected = b""
            for action in view.legal:
                sample = view.sample(playout.Rng(8))
                sample.apply(seat, action)
                expected += sample.view(seat)._array().tobytes()
            assert view.after(playout.Rng(8), whole_turn=False).tobytes() == expected


def test_fields_are_ints_or_arrays_trimmed_to_the_players(spec, game):
    for state in states(spec, most=3):
        view = state.view(game.players - 1)
        assert pickle.loads(pickle.dumps(view)) == view
        assert str(view)
        for name in game.view_dtype.names:
            value, padded = getattr(view, name), view._array()[name][0]
            if padded.ndim == 0:
                assert type(value) is int
                assert value == padded
            else:
                assert len(value) in (len(padded), game.players)
                assert np.array_equal(value, padded[: len(value)])
                assert not padded[len(value) :].any()


def test_small_fields_are_signed_and_none_is_too_large_for_that(spec, game):
    views = [state.view(seat) for state in states(spec) for seat in range(game.players)]
    rows = np.concatenate([view._array() for view in views])
    arrays = [table[name] for table in (rows, game.actions) for name in table.dtype.names]
    arrays += [views[0][name] for name in rows.dtype.names if rows[name].ndim > 1]
    for array in arrays:
        assert array.dtype == np.int32 or (array.dtype == np.int8 and (array >= 0).all())


def test_a_tensor_is_scaled_and_keeps_every_difference_between_views(spec, game):
    views = np.concatenate(
        [state.view(seat)._array() for state in states(spec) for seat in range(game.players)]
    )
    tensors = game.tensor(views)
    assert tensors.dtype == np.float32
    assert np.abs(tensors).max() <= 1
    for name, part in game.tensor_layout.items():
        assert _distinct(tensors[:, part]) == _distinct(views[name]), name
    assert np.array_equal(next(states(spec)).view(0).tensor(), tensors[0])


def test_arrays_of_views_and_actions_can_be_saved(game, tmp_path):
    views = playout.simulate(game, games=3, seed=1, final_views=True).final_views
    np.savez(tmp_path / "arrays.npz", views=views, actions=game.actions)
    with np.load(tmp_path / "arrays.npz") as saved:
        assert np.array_equal(saved["actions"], game.actions)
        assert np.array_equal(game.tensor(saved["views"]), game.tensor(views))


def _distinct(rows):
    return len({row.tobytes() for row in rows})
