"""A model as a value function, and the bots that play by the models that ship."""

import pickle
import warnings
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import playout
from playout import gops
from playout._model.registry import game_type
from tests.helpers import games_of
from tests.learn.tools import SMALL, share_among, small_model
from tests.solver.plain_solver import matrix_value

SHIPPED = ["copenhagen", "gops", "longshot"]
TABLES = [
    *(f"copenhagen:players={n},rules={rules}" for n in (2, 3, 4) for rules in ("race", "end_card")),
    *(f"gops:players=3,winner={winner}" for winner in ("highest", "highest_unique")),
]


def share_among_greedy(spec, bot, games):
    return share_among(spec, bot, "greedy", games, seed=5)


@pytest.mark.parametrize("name", SHIPPED)
def test_a_shipped_model_is_finished_and_small(name):
    model = playout.load_model(name)
    assert model.game == playout.load(name)
    assert len(model._mean_squares) == 0  # which only a checkpoint has
    assert game_type(name).model_path.stat().st_size < 2_000_000
    assert games_of(name, "learned", 3) == games_of(name, model.bot, 3)


@pytest.mark.parametrize("spec", TABLES)
@pytest.mark.filterwarnings("error")
def test_learned_takes_more_than_its_share_at_every_table(spec):
    assert share_among_greedy(spec, "learned", 24) > 1.1 / playout.load(spec).players


@pytest.mark.early
@pytest.mark.parametrize("players", range(2, 9))
@pytest.mark.filterwarnings("error")
@pytest.mark.slow
def test_so_it_does_in_long_shot(players):
    """A quick test cannot tell one stable's edge from luck; bench/test_learning.py can."""
    specs = [f"longshot:players={players},stable={x}" for x in ("a", "b", "c", "plain")]
    assert np.mean([share_among_greedy(one, "learned", 240) for one in specs]) > 1.1 / players


def test_expert_advises_unless_another_is_named_and_its_intervals_hold():
    view = playout.replay("longshot", "greedy", seed=1).states()[30]
    view = view.view(view.to_act[0])
    assert playout.advise(view, seed=1).bot == "expert"
    truth = playout.advise(view, "expert:positions=200k", seed=1)[0]
    found = [playout.advise(view, "expert:positions=500", seed=seed) for seed in range(40)]
    same = [one for advice in found for one in advice if one.action == truth.action]
    assert sum(one.interval[0] <= truth.win_share <= one.interval[1] for one in same) >= 34
    assert sum(one.lead_interval[0] <= truth.lead <= one.lead_interval[1] for one in same) >= 34


@pytest.mark.parametrize("bot", ["learned", "expert:positions=300"])
def test_a_win_in_one_move_is_taken(bot):
    for index in range(6):
        record = playout.replay("copenhagen", "greedy", seed=1, index=index)
        state = record.states()[-2]
        (seat,) = state.to_act
        assert record.ranks[seat] == 1
        view = state.view(seat)
        assert playout.advise(view, bot, seed=1)[0].win_share == 1


def test_experts_advice_sees_a_long_turn_by_which_the_rival_wins():
    state = playout.replay("copenhagen", "learned", seed=1, index=10).states()[-5]
    view = state.view(state.to_act[0])
    first = playout.advise(view, "expert:positions=1000", seed=1)[0]
    (played,) = view.evaluate(16, playout.Rng(1), bots="learned", actions=[first.action])
    assert first.win_share == pytest.approx(played, abs=0.3)


@pytest.mark.parametrize("spec", ["gops", "gops:ties=discard,prizes=descending"])
def test_expert_plays_the_last_rounds_of_gops_exactly(spec):
    mixed = 0
    for index in range(8):
        view = playout.replay(spec, "learned", seed=1, index=index).states()[16].view(0)
        advice = playout.advise(view, "expert", seed=1)
        value = sum(one.probability * one.win_share for one in advice)
        assert value == pytest.approx(gops.solve(view, "win").value(view))
        assert advice[0].interval == (advice[0].win_share,) * 2
        mixed += advice[0].probability < 1
    assert mixed


def test_in_a_series_it_plays_the_last_deal_for_the_whole_series():
    game = playout.load("gops:cards=3,deals=2")
    state = game.start(1)
    while state.view(0).deal == 0:  # seat 0 wins the two prizes that are not the 1
        prize = state.view(0).prize
        state.apply(0, prize - 1)
        state.apply(1, (prize - 2) % 3)
    assert state.scores[0] - state.scores[1] == 4
    assert playout.advise(state.view(0), "expert", seed=1)[0].win_share > 0.8
    assert playout.advise(state.view(1), "expert", seed=1)[0].win_share < 0.2


def test_a_deal_ahead_in_a_series_of_wins_a_tied_last_deal_is_enough():
    def value(state):
        if state.is_over:
            return (1 + np.sign(state.scores[0] - state.scores[1])) / 2
        cells = [[after(state, one, two) for two in state.legal(1)] for one in state.legal(0)]
        return matrix_value(np.array([list(map(value, row)) for row in cells]))

    def after(state, *bids):
        state = state.copy()
        for seat, bid in enumerate(bids):
            state.apply(seat, bid)
        return state

    state = playout.load("gops:cards=4,deals=2,series=wins,prizes=ascending").start(1)
    for bids in (0, 3), (1, 0), (2, 1), (3, 2):
        state = after(state, *bids)
    for position in state, after(state, 2, 0), after(state, 3, 1):
        for seat in 0, 1:
            advice = playout.advise(position.view(seat), "expert", seed=1)
            found = sum(one.probability * one.win_share for one in advice)
            assert found == pytest.approx(abs(seat - value(position)))
    assert 0.5 < value(state) < 1


def test_learned_mixes_as_it_advises():
    view = playout.load("gops").start(1).view(0)
    chances = {one.action: one.probability for one in playout.advise(view, "learned", seed=1)}
    bot, rng = playout.bot("learned"), playout.Rng(1)
    drawn = np.bincount([bot(view, view.legal, rng) for _ in range(600)], minlength=13) / 600
    assert max(chances.values()) < 0.7
    assert drawn == pytest.approx([chances[action] for action in range(13)], abs=0.06)


def test_every_way_to_name_a_model_plays_the_same(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    model = small_model()
    model.save("mine.model")
    model.save("weights")
    (tmp_path / "net.py").write_text("import playout\nnet = playout.load_model('mine.model')\n")
    expected = games_of(SMALL, [model.bot, "random"])
    specs = [f"learned:value={name}" for name in ("mine.model", "weights", "net.py:net")]
    others = [playout.bot("learned", value=tmp_path / "mine.model"), "net.py:net", model]
    for bot in *specs, *others, pickle.loads(pickle.dumps(model.bot)):
        assert games_of(SMALL, [bot, "random"]) == expected
    assert playout.simulate(SMALL, specs[0], 1).bots[0] == "learned:value=mine.model"


def test_it_travels_to_workers_and_a_folder_knows_when_it_has_changed(tmp_path):
    def first(view, legal, rng):
        return legal[0]

    path = tmp_path / "mine.model"
    small_model().save(path)
    bots = {"net": f"lookahead:value={path}", "first": first}
    with ThreadPoolExecutor(1) as pool:
        away = playout.tournament(SMALL, bots, 40, seed=1, executor=pool, out=tmp_path / "run")
    assert away.head_to_head == playout.tournament(SMALL, bots, 40, seed=1, workers=0).head_to_head
    playout.train(SMALL, 10, seed=1).save(path)
    with pytest.raises(playout.InputError, match="net"):
        playout.tournament(SMALL, bots, 80, seed=1, workers=0, out=tmp_path / "run")


@pytest.mark.parametrize("bot", ["learned", "expert", "lookahead", "mcts:iterations=10"])
def test_another_game_is_refused_and_other_options_warn(bot):
    bot = playout.bot(bot, value=small_model())
    with pytest.raises(playout.InputError, match="trained on gops, not on longshot"):
        playout.simulate("longshot", bot, 1)
    with pytest.warns(UserWarning, match="never trained on gops:ties=discard, so"):
        playout.simulate(f"{SMALL},ties=discard", bot, 1)
    with warnings.catch_warnings(action="error"):
        playout.simulate(SMALL, bot, 1)


def test_rows_keep_their_shape_and_false_ones_are_refused():
    model, view = small_model(), playout.load(SMALL).start(1).view(0)
    rows = np.array([[view.row()] * 3] * 2, view.game.view_dtype)
    assert model(rows).tolist() == [[model(view.row())] * 3] * 2
    assert model(rows[:0]).shape == (0, 3)
    rows["hands"][0, 1] = 1
    with pytest.raises(playout.InputError, match=r"give their game as game=; .* row 1: "):
        model(rows)
    with pytest.raises(playout.InputError, match="not on longshot"):
        model(playout.load("longshot").start(1).view(0))
    with pytest.raises(TypeError, match="view_dtype"):
        model(np.zeros(3))


def views_and_rows(game):
    views = [state.view(0) for state in playout.replay(game, "random", seed=1).states()[:12]]
    return views, np.array([view.row() for view in views])


@pytest.mark.parametrize(
    "game", ["copenhagen", "copenhagen:target=18", "gops:cards=7,ties=discard"]
)
def test_rows_need_their_game_where_its_options_matter(game):
    model, (views, rows) = playout.load_model(game.partition(":")[0]), views_and_rows(game)
    for judge in model, model.win_share:
        with pytest.raises(playout.InputError, match="give their game as game="):
            judge(rows)
        assert judge(rows, game=game).tolist() == judge(views).tolist()


def test_rows_that_show_their_options_need_no_game():
    model, (views, rows) = (
        playout.load_model("longshot"),
        views_and_rows("longshot:players=5,stable=b"),
    )
    assert model(rows).tolist() == model(views).tolist()


def test_in_a_bot_or_a_value_function_rows_are_those_of_the_game_in_play():
    game, model = playout.load("gops:cards=4,ties=discard"), playout.load_model("gops")

    def value(rows):
        assert np.array_equal(model(rows), model(rows, game))
        return model(rows)

    def per_move(view, legal, rng):
        value(view.row())
        return legal[0]

    @playout.batched
    def in_batches(views, mask, rng):
        value(views)
        return mask.argmax(axis=1)

    values = playout.batched(value), playout.batched(model), lambda view: value(view.row())
    for bot in per_move, in_batches, *(playout.bot("lookahead", value=one) for one in values):
        playout.simulate(game, bot, games=2, seed=1)
        playout.replay(game, bot, seed=1)
    with pytest.raises(playout.InputError, match="game="):
        model(game.start(1).view(0).row())


@pytest.mark.parametrize(
    ("bot", "options", "words"),
    [
        ("expert", {"value_w": 1}, "a model has no options"),
        ("lookahead", {"value": "gops", "value_w": 1}, "a model has no options"),
        ("greedy", {"value": "gops"}, "greedy has no option 'value'"),
        ("expert", {"positions": 0}, "positions must be"),
        ("mine.model", {}, "as in learned:value=mine.model"),
    ],
)
def test_mistakes(bot, options, words):
    with pytest.raises(playout.InputError, match=words):
        playout.simulate("gops", playout.bot(bot, **options), 1)
