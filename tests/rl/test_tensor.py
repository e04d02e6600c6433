import numpy as np
import pytest

import playout


def test_the_tensor_of_gops_is_as_its_page_says():
    game = playout.load("gops")
    view = playout.replay(game, "random", seed=1).states()[11].view(1)
    tensor = view.tensor()
    expected = {
        "seat": np.eye(3)[1],
        "prize": np.eye(13)[view.prize - 1],
        "pot": [view.pot / (view.pot + 13)],
        "scores": view.scores / (view.scores + 45),
        "past_bids": view.past_bids.ravel() / 13,
        "hands": view.hands.ravel(),
    }
    for name, values in expected.items():
        assert tensor[game.tensor_layout[name]] == pytest.approx(values), name


@pytest.mark.parametrize("name", playout.games())
def test_many_tensors_at_once_are_those_of_each_view(name):
    game = playout.load(name)
    views = playout.simulate(game, games=37, seed=1, final_views=True).final_views
    assert np.array_equal(game.tensor(views), [game.tensor(view) for view in views])
    assert len(game.tensor(views[:0])) == 0
