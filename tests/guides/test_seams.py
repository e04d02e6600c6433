"""A value, a prior and a rollout enter one search, in any form."""

import itertools
import pickle

import numpy as np
import pytest

import playout
from playout._execution.play import table
from tests.guides.tools import PRIORS, ROLLOUTS, SOURCE, TIC_TAC_TOE, hunch, views_in
from tests.helpers import games_of
from tests.values.tools import FORMS, first_view

GAMES = ["gops:cards=5", "gops:cards=6,players=3", "copenhagen:target=6", "longshot"]
SEARCHES = ["learned:width=6", "expert:positions=80,width=6", "mcts:iterations=20,width=6"]
# Each form meets each other form once.
MIXES = [("plain",) * 3, *itertools.permutations(FORMS)]


def seated(spec, bot):
    return [bot] + ["random"] * (playout.load(spec).players - 1)


@pytest.mark.parametrize("spec", GAMES)
@pytest.mark.parametrize("bot", SEARCHES)
def test_every_mix_of_forms_plays_the_same_games(spec, bot, monkeypatch):
    def games(value, prior, rollout, count, **settings):
        more = {} if bot.startswith("learned") else {"rollout": ROLLOUTS[rollout]}
        guided = playout.bot(bot, value=FORMS[value], prior=PRIORS[prior], **more)
        return games_of(spec, seated(spec, guided), count, **settings)

    expected = games(*["compiled"] * 3, 5, threads=1)
    assert games(*["compiled"] * 3, 5, threads=3) == games(*["batched"] * 3, 5) == expected
    unguided = seated(spec, playout.bot(bot, value=FORMS["compiled"]))
    assert games(*["compiled"] * 3, 30) != games_of(spec, unguided, 30)
    for mix in MIXES[::2]:
        assert games(*mix, 1)[0] == expected[0][:1], mix
    monkeypatch.setattr(table, "MAX_BATCH_ROWS", 2)
    assert games(*["batched"] * 3, 5) == expected


@pytest.mark.parametrize("spec", GAMES)
@pytest.mark.parametrize("bot", [*SEARCHES, "expert:positions=400"])
def test_a_models_own_prior_plays_the_same_from_python(spec, bot):
    model = playout.load_model(playout.load(spec).name)
    priors = [model, model.policy, playout.batched(lambda views, mask: model.policy(views))]
    priors.append(lambda view, legal: model.policy(view))
    expected = games_of(spec, seated(spec, playout.bot(bot, value=model)), 2)
    for prior in priors:
        assert (
            games_of(spec, seated(spec, playout.bot(bot, value=model, prior=prior)), 2) == expected
        )


@pytest.mark.parametrize("spec", GAMES)
@pytest.mark.parametrize("bot", ["learned", "expert:positions=300", "mcts:iterations=40"])
def test_a_weight_of_0_rules_a_move_out(spec, bot):
    for view in list(views_in(spec))[-12:]:
        best = playout.advise(view, "learned", seed=1)[0].action

        def all_but_the_best(seen, legal, view=view, best=best):
            return [seen != view or action != best for action in legal]

        guided = playout.bot(bot, prior=all_but_the_best)
        assert guided(view, view.legal, playout.Rng(1)) != best
        assert {one.action: one.probability for one in playout.advise(view, guided)}[best] == 0


def test_no_line_makes_a_move_that_is_ruled_out():
    def no_sevens(view, legal):
        return [action != 6 or len(legal) == 1 for action in legal]

    def value(view):
        assert view.hands[:2, 6].all()
        return 0

    view = first_view("gops")
    for bot in "expert:positions=3000", "mcts:iterations=1000,depth=4":
        assert playout.bot(bot, value=value, prior=no_sevens)(view, view.legal, playout.Rng(1)) != 6


@pytest.mark.parametrize("bot", ["expert:positions=2000", "mcts:iterations=300"])
def test_a_search_finds_the_win_that_its_prior_all_but_rules_out(bot):
    state = playout.load(TIC_TAC_TOE).start(1)
    for seat, action in (0, 0), (1, 3), (0, 1), (1, 4):
        state.apply(seat, action)
    view = state.view(0)
    misleading = playout.bot(
        bot,
        value=lambda view: 0,
        prior=lambda view, legal: [1e-9 if one == 2 else 1 for one in legal],
    )
    assert misleading(view, view.legal, playout.Rng(1)) == 2


def test_a_prior_may_give_a_weight_for_each_action_id():
    def by_id(view, legal):
        weights = np.full(13, -1.0)
        weights[legal] = hunch(view, legal)
        return weights

    expected = games_of("gops", [playout.bot("learned", prior=hunch), "greedy"])
    for prior in by_id, playout.compiled(lambda view, legal: np.ones(13) * 2):
        same = games_of("gops", [playout.bot("learned", prior=prior), "greedy"]) == expected
        assert same == (prior is by_id)


@pytest.mark.parametrize("form", ROLLOUTS)
def test_the_rollout_plays_every_line(form):
    """Seat 0 then bids its highest card in each round, so the lines show just that."""
    seen = []
    bot = playout.bot(
        "mcts:iterations=400,depth=3",
        value=lambda view: seen.append(view) or 0,
        rollout=ROLLOUTS[form],
    )
    view = first_view("gops:cards=6")
    bot(view, view.legal, playout.Rng(1))
    bids = {tuple(one.past_bids[0, :3]) for one in seen if one.round == 3 and one.seat == 0}
    assert bids == {
        (first, *[card for card in (6, 5, 4) if card != first][:2]) for first in range(1, 7)
    }


def test_without_a_value_lines_go_to_the_end():
    position = {"hands": [[1, 2, 3], [1, 2, 3]], "prize": 2, "prizes_left": [1, 3]}
    view = playout.load("gops:cards=3,ties=discard").from_dict(position).view(0)
    only_two = playout.bot(
        "mcts:iterations=3000,adapt=0",
        prior=lambda seen, legal: [seen.round > 0 or seen.seat == 0 or one == 1 for one in legal],
        rollout="match",
    )
    shares = {one.action: one.win_share for one in playout.advise(view, only_two, seed=1)}
    exact = view.evaluate(4000, playout.Rng(1), bots="match")
    assert [shares[action] for action in range(3)] == pytest.approx(exact, abs=0.05)


def test_batched_guides_are_asked_for_many_games_at_once():
    sizes = {"prior": [], "rollout": []}

    def counted(seam, function):
        def counting(views, *rest):
            sizes[seam].append(len(views))
            return function(views, *rest)

        return playout.batched(counting)

    guides = {"prior": PRIORS["batched"], "rollout": ROLLOUTS["batched"]}
    for seam in guides:
        bot = playout.bot(
            "mcts:iterations=150", value="gops", **{seam: counted(seam, guides[seam])}
        )
        playout.simulate("gops:cards=7", [bot, "random"], games=300, seed=1)
        assert np.median(sizes[seam]) > 500


@pytest.fixture
def mine(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text(SOURCE)
    (tmp_path / "other.py").write_text(SOURCE)
    return "value=mine.py:worth,prior=other.py:hunch,rollout=mine.py:last"


def test_specs_name_the_guides_and_their_options(mine):
    scope = {}
    exec(SOURCE, scope)
    spec = f"mcts:iterations=60,depth=6,{mine},value_w=2,prior_power=0.5,rollout_back=2"
    bot = playout.bot(
        "mcts:iterations=60,depth=6",
        value=playout.bot(scope["worth"], w=2),
        prior=playout.bot(scope["hunch"], power=0.5),
        rollout=playout.bot(scope["last"], back=2),
    )
    expected = games_of("longshot", [bot, "greedy"], 2)
    assert games_of("longshot", [spec, "greedy"], 2) == expected
    assert (
        games_of("longshot", [pickle.loads(pickle.dumps(playout.bot(spec))), "greedy"], 2)
        == expected
    )
    for change in {"prior_power": -3}, {"rollout_back": 1}:
        assert games_of("longshot", [playout.bot(spec, **change), "greedy"], 2) != expected


def test_a_built_in_rollout_has_options_and_guides_of_its_own(mine):
    scope = {}
    exec(SOURCE, scope)
    rollout = playout.bot("lookahead", value=scope["worth"], width=2)
    bot = playout.bot("expert:positions=300", rollout=rollout)
    spec = "expert:positions=300,rollout=lookahead,rollout_width=2,rollout_value=mine.py:worth"
    expected = games_of("longshot", [bot, "greedy"], 1)
    assert games_of("longshot", [spec, "greedy"], 1) == expected
    assert games_of("longshot", [spec.replace("width=2", "width=1"), "greedy"], 1) != expected
    result = playout.simulate("gops:cards=4", "mcts:iterations=20,rollout=flat:playouts=3", 1)
    assert result.bots[0] == "mcts:rollout=flat,rollout_playouts=3,iterations=20"
    assert bot.name == "expert:positions=300,rollout=lookahead,rollout_value=worth,rollout_width=2"


def test_guides_in_files_reach_a_worker_and_a_folder_knows_when_one_has_changed(mine, tmp_path):
    def run(games, **settings):
        bot = f"mcts:iterations=30,{mine}"
        return playout.compare("gops:cards=4", bot, "greedy", games=games, seed=1, **settings)

    assert run(20, workers=1, out="run").win_share == run(20, workers=0).win_share
    (tmp_path / "other.py").write_text(SOURCE.replace("1.0 +", "2.0 +"))
    with pytest.raises(playout.InputError, match="changed"):
        run(40, workers=0, out="run")


def test_tune_finds_the_options_of_a_prior(mine):
    bot = "learned:width=1,prior=mine.py:hunch"
    found = playout.tune("gops:cards=4", bot, {"prior_power": 0.5}, games=200, seed=1, workers=0)
    assert found.options["prior_power"] != 0.5
    assert found.bot._options["prior_power"] == found.options["prior_power"]
