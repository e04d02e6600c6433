import pickle

import numpy as np
import pytest

import playout
from playout import InputError
from playout.gops import solve
from tests.helpers import run_python
from tests.solver.plain_solver import PlainSolver
from tests.solver.positions import ALL_RULES, plain_position, views_of_play

OPENINGS = {
    # Rhoads and Bartholdi, "Computer Solution to the Game of Pure Strategy" (2012).
    "discard": [
        [0.0470, 0.8327, 0.1203, 0, 0],
        [0.1855, 0, 0.7375, 0.0770, 0],
        [0.1182, 0.1188, 0, 0.7630, 0],
        [0.1226, 0.0735, 0.1915, 0.2043, 0.4081],
        [0.1123, 0.0241, 0, 0, 0.8636],
    ],
    "carry": [
        [1, 0, 0, 0, 0],
        [0.2584, 0.3927, 0.3490, 0, 0],
        [0.3533, 0, 0.5400, 0.1067, 0],
        [0, 0.3352, 0, 0.5747, 0.0902],
        [0.1787, 0, 0.2892, 0, 0.5321],
    ],
}


def assert_agrees(solution, plain, view):
    """The same value, and a policy that earns it against every reply."""
    mine, theirs, left, pot, lead = position = plain_position(view)
    value = plain.value(mine, theirs, left, pot, lead if plain.objective == "win" else 0)
    assert solution.value(view) == pytest.approx(value, abs=1e-7)
    policy = solution.policy(view)[np.array(mine) - 1]
    assert policy.min() >= 0
    assert policy.sum() == pytest.approx(1)
    assert (policy @ plain.payoffs(*position)).min() == pytest.approx(value, abs=1e-7)


@pytest.mark.parametrize("ties", OPENINGS)
def test_known_openings(ties):
    opening = solve(f"gops:cards=5,ties={ties}").opening
    np.testing.assert_allclose(opening, OPENINGS[ties], atol=0.51e-4)


def test_the_published_endgame():
    game = playout.load("gops:ties=discard")
    state = game.from_dict({"hands": [[2, 4], [1, 3]], "prize": 13, "prizes_left": [12]})
    solution = solve(state.view(0))
    assert solution.value(state.view(0)) == pytest.approx(12.52)
    assert solution.value(state.view(1)) == pytest.approx(-12.52)


@pytest.mark.parametrize(("ties", "prizes", "objective"), ALL_RULES)
def test_whole_games_agree_with_scipy(ties, prizes, objective):
    game = playout.load("gops", cards=4, ties=ties, prizes=prizes)
    solution, plain = solve(game, objective), PlainSolver(ties, prizes, objective)
    for view in views_of_play(game, 25):
        assert_agrees(solution, plain, view)


@pytest.mark.parametrize(("ties", "prizes", "objective"), ALL_RULES)
def test_endgames_of_the_full_game_agree_with_scipy(ties, prizes, objective):
    game = playout.load("gops", ties=ties, prizes=prizes)
    plain = PlainSolver(ties, prizes, objective)
    for index in range(2):
        states = playout.replay(game, "random", seed=2, index=index).states()[-7:-1]
        solution = solve(game, objective, view=states[0].view(index % 2))
        for state in states:
            assert_agrees(solution, plain, state.view(0))
            assert_agrees(solution, plain, state.view(1))


@pytest.mark.parametrize("objective", ["points", "win"])
def test_an_endgame_agrees_with_the_whole_game(objective):
    game = playout.load("gops:cards=7")
    whole = solve(game, objective)
    for view in views_of_play(game, 6):
        assert solve(view, objective).value(view) == pytest.approx(whole.value(view), abs=1e-9)


def test_a_carry_after_many_ties():
    game = playout.load("gops:cards=7")
    state = game.start(seed=1)
    for bids in [(0, 1), (6, 6), (2, 2), (4, 4)]:
        for seat, bid in enumerate(bids):
            state.apply(seat, bid)
    assert state.view(0).pot >= state.view(0).prize + 6
    assert_agrees(solve(game), PlainSolver(), state.view(0))


def test_a_finished_game():
    game = playout.load("gops:cards=3")
    end = game.from_dict({"hands": [[3], [1]], "prize": 3, "prizes_left": [], "scores": [0, 2]})
    end.apply(0, 2)
    end.apply(1, 0)
    assert solve(game).value(end.view(0)) == 0
    assert [solve(game, "win").value(end.view(seat)) for seat in (0, 1)] == [1, 0]
    assert not solve(game).policy(end.view(0)).any()
    with pytest.raises(InputError, match="over"):
        solve(end.view(0))


def test_openings_of_one_card_and_of_a_fixed_order():
    assert solve("gops:cards=1").opening.tolist() == [[1]]
    assert solve("gops:cards=4,prizes=descending").opening.sum(1) == pytest.approx([0, 0, 0, 1])


def test_threads_and_processor_paths_change_no_bit(tmp_path):
    for threads in (1, 3):
        solve("gops:cards=7", "win", threads=threads).save(tmp_path / str(threads))
    code = "import playout; playout.gops.solve('gops:cards=7', 'win', out='baseline')"
    finished = run_python("-c", code, env={"PLAYOUT_CPU": "baseline"}, cwd=tmp_path)
    assert finished.returncode == 0, finished.stderr
    assert len({path.read_bytes() for path in tmp_path.iterdir()}) == 1


def test_pickles(tmp_path):
    view = list(views_of_play("gops:cards=5", 1))[2]
    for solution in solve(view.game, "win"), solve(view), solve(view, out=tmp_path / "file"):
        copy = pickle.loads(pickle.dumps(solution))
        assert (repr(copy), copy.value(view)) == (repr(solution), solution.value(view))


@pytest.mark.parametrize(
    ("game", "options", "words"),
    [
        ("gops:players=3", {}, "players=2"),
        ("gops:deals=2", {}, "series"),
        ("gops:extra_deals=1", {}, "series"),
        ("gops:cards=11", {"objective": "win"}, "10 cards"),
        ("gops:cards=3", {"objective": "fun"}, "points.*win"),
        ("gops:cards=3", {"threads": 0}, "threads"),
        ("gops:cards=3", {"view": 1}, "view"),
        ("gops:cards=3", {"progress": True}, "progress"),
        ("gops:cards=3", {"view": playout.load("gops").start(1).view(0)}, "cards=13"),
        ("longshot", {}, "only gops"),
    ],
)
def test_refusals(game, options, words):
    with pytest.raises(InputError, match=words):
        solve(game, **options)


def test_views_that_a_solution_does_not_hold():
    game = playout.load("gops:cards=5")
    position = {"hands": [[1, 2], [3, 4]], "prize": 1, "prizes_left": [2]}
    endgame = solve(game.from_dict(position).view(0))
    others = {
        "cannot reach": game.from_dict(position | {"prizes_left": [3]}),
        "endgame of 2 cards": game.start(1),
        "ties=discard": playout.load(game, ties="discard").start(1),
        "only gops": playout.load("longshot").start(1),
    }
    for words, state in others.items():
        with pytest.raises(InputError, match=words):
            endgame.value(state.view(0))
    with pytest.raises(InputError, match="no opening"):
        _ = endgame.opening


def test_a_carry_that_the_hands_rule_out():
    game = playout.load("gops:cards=4")
    # Both earlier prizes are in the pot, but only one card is gone from both hands.
    position = {"hands": [[1, 3], [3, 4]], "prize": 1, "pot": 8, "prizes_left": [2]}
    view = game.from_dict(position).view(0)
    with pytest.raises(InputError, match="cannot reach"):
        solve(game).value(view)
    assert_agrees(solve(view), PlainSolver(), view)
