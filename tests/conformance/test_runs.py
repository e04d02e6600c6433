import numpy as np
import pytest

import playout
from playout._execution.play.games import Games
from playout._execution.play.lineup import Seating
from playout._execution.play.table import Table
from tests.conformance.cases import quick_bots, states
from tests.helpers import games_of


def per_move(view, legal, rng):
    return legal[rng.below(len(legal))]


@playout.batched
def batched(views, mask, rng):
    return rng.choice(mask)


def test_a_replayed_game_is_that_game_of_the_run(game):
    for bot in quick_bots(game):
        bots = [bot] + ["random"] * (game.players - 1)
        result = playout.simulate(game, bots, games=3, seed=9, per_game=True, final_views=True)
        record = playout.replay(game, bots, seed=9, index=2)
        assert list(record.scores) == result.scores[2].tolist()
        assert list(record.ranks) == result.ranks[2].tolist()
        assert record.length == result.lengths[2]
        assert record.states()[-1].view(0)._array().tobytes() == result.final_views[2:].tobytes()


def test_results_do_not_depend_on_threads(game):
    runs = [playout.simulate(game, "random", games=1100, seed=2, threads=n) for n in (1, 2, 5)]
    assert runs[0].to_dict() == runs[1].to_dict() == runs[2].to_dict()
    for bot in quick_bots(game):
        bots = ["random"] * (game.players - 1) + [bot]
        assert games_of(game, bots, 3, threads=1) == games_of(game, bots, 3, threads=3)


def test_random_is_the_same_bot_on_every_code_path(game):
    native = games_of(game, "random", 40)
    assert games_of(game, "random", 40, final_views=True) == native
    assert games_of(game, per_move, 40) == native
    assert games_of(game, batched, 40) == native
    assert games_of(game, [batched, per_move] + ["random"] * (game.players - 2), 40) == native


def test_greedy_moves_in_a_run_as_it_does_on_its_view(game):
    if "greedy" not in game.bots:
        pytest.skip("the game has no such bot")
    greedy = playout.bot("greedy")
    rest = ["random"] * (game.players - 2)
    on_views = games_of(game, [lambda *asked: greedy(*asked)] * 2 + rest, 6)
    assert games_of(game, ["greedy"] * 2 + rest, 6, final_views=True) == on_views


def test_totals_are_those_of_the_games(game):
    result = playout.simulate(game, "random", games=700, seed=3, per_game=True)
    wins = result.ranks == 1
    assert result.mean_score == pytest.approx(result.scores.mean(axis=0))
    assert result.win_share == pytest.approx((wins / wins.sum(axis=1, keepdims=True)).mean(axis=0))
    assert result.draw_rate == pytest.approx((wins.sum(axis=1) > 1).mean())
    assert result.mean_length == pytest.approx(result.lengths.mean())


def test_a_built_in_bot_keeps_to_the_actions_it_is_offered(spec, game):
    rng = playout.Rng(4)
    for bot in map(playout.bot, quick_bots(game)):
        for state in states(spec, most=2):
            for seat in state.to_act:
                offered = state.legal(seat)[::-2]
                assert bot(state.view(seat), offered, rng) in offered


def test_evaluate_gives_a_win_share_for_each_legal_action(spec):
    for state in states(spec, most=2):
        for seat in state.to_act:
            shares = state.view(seat).evaluate(playouts=2, rng=playout.Rng(1))
            assert shares.shape == (len(state.legal(seat)),)
            assert ((shares >= 0) & (shares <= 1)).all()
            assert np.array_equal(shares, state.view(seat).evaluate(2, playout.Rng(1)))


def test_a_batch_takes_exactly_the_legal_actions(game):
    games = Games(Table(game, [None], [Seating((0,) * game.players)]), 1, 8, 1)
    games.start(np.arange(8, dtype=np.int32), np.arange(8), np.zeros(8, np.int32))
    rng, actions = playout.Rng(1), np.arange(-1, len(game.actions) + 1)
    for _ in range(120):
        games.advance()
        for row in games.batch.waiting(0).tolist():
            legal = games.batch.view(row).legal
            illegal = np.setdiff1d(actions, legal, assume_unique=True)
            rows = np.full(len(illegal), row, np.int32)
            assert len(games.batch.submit(rows, illegal)) == len(illegal)
            assert games.batch.submit(rows[:1], np.array([rng.choice(legal)])) == []
