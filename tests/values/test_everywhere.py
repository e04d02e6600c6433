"""Value functions in specs, the arena, the RL environments and the command line."""

import json
import pickle
import warnings

import numpy as np
import pytest

import playout
from tests.helpers import games_of, run_cli
from tests.values.tools import FORMS, SOURCE, worth, worth_compiled

GAME = "gops:cards=6"
REFERENCE = playout.bot("lookahead", value=worth, value_w=[1, 3])


@pytest.fixture
def mine(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text(SOURCE)
    return tmp_path / "mine.py"


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("options", [",value_w=[1,3]", ", Value-w = [ 1.0, 3e0 ]", ":w=[1 3]"])
def test_a_spec_names_a_value_function_and_its_options(mine, form, options):
    spec = f"lookahead:value=mine.py:{form}{options}"
    expected = games_of("longshot", REFERENCE, 2)
    assert games_of("longshot", spec, 2) == expected
    assert games_of("longshot", playout.bot(spec).name, 2) == expected
    assert games_of("longshot", spec.removesuffix(options), 2) != expected


def test_brackets_are_a_list_for_plain_and_compiled_bots(mine):
    mine.write_text(
        "import playout\n"
        "def plain(view, legal, rng, w=None): return len(w)\n"
        "numbers = playout.compiled(plain)\n"
    )
    view = playout.load("gops").start(1).view(0)
    moves = [
        playout.bot(f"mine.py:{name}:w=[1,2]")(view, view.legal, playout.Rng())
        for name in ("plain", "numbers")
    ]
    assert moves == [2, 2]


def test_a_factory_or_a_bot_with_options_can_be_the_value():
    @playout.factory
    def made(game, Theirs=1):
        return lambda view: view.scores[0] - Theirs * view.scores[game.players - 1]

    expected = games_of("longshot", REFERENCE, 2)
    assert games_of("longshot", playout.bot("lookahead", value=made, value_Theirs=3), 2) == expected
    wrapped = playout.bot("lookahead", value=playout.bot(worth_compiled, w=[1, 3]))
    assert games_of("longshot", pickle.loads(pickle.dumps(wrapped)), 2) == expected
    assert wrapped.name == "lookahead:value=worth,value_w=[1 3]"


def test_the_options_of_a_spec_replace_those_that_its_function_came_with(mine):
    spec = "lookahead:value=mine.py:with_options"
    assert games_of("longshot", spec, 2) == games_of("longshot", REFERENCE, 2)
    plain = games_of("longshot", "lookahead:value=mine.py:plain", 2)
    assert games_of("longshot", f"{spec},value_w=[1,1]", 2) == plain


def test_workers_play_every_form_as_this_process_does(mine):
    bots = {form: f"mcts:iterations=20,value=mine.py:{form}" for form in FORMS}
    bots |= {"object": playout.bot("lookahead", value=lambda view: view.pot), "match": "match"}
    found = playout.tournament(GAME, bots, 20, seed=1, workers=1)
    assert found == playout.tournament(GAME, bots, 20, seed=1, workers=0)
    assert {found.pairing(form, "match").win_share for form in FORMS} == {
        found.pairing("plain", "match").win_share
    }
    assert found.bot_versions["plain"] is None


@pytest.mark.parametrize(
    ("how", "words"), [("os._exit(3)", "ended its"), ("sleep(600)", "took more")]
)
@pytest.mark.parametrize("form", ["", "@playout.batched"])
def test_a_value_function_that_hangs_or_crashes_only_forfeits(mine, how, words, form):
    mine.write_text(
        f"import os, playout, numpy as np\nfrom time import sleep\n{form}\n"
        "def value(view):\n"
        f"    if (view['past_prizes'][..., 0] == 6).any(): {how}\n"
        "    return np.zeros(np.shape(view['pot']))\n"
    )
    first_prizes = [
        [playout.load(GAME).start(s, i).view(0).prize for i in (0, 1)] for s in range(99)
    ]
    seed = [prizes.count(6) for prizes in first_prizes].index(1)
    with pytest.warns(UserWarning, match=f"forfeited 2 of 4 games; first it {words}"):
        playout.compare(
            GAME, "lookahead:value=mine.py:value", "match", games=4, seed=seed, time_limit=0.5
        )


def test_a_folder_refuses_an_edited_value_function_or_other_weights(mine):
    def run(options=""):
        bots = {"mine": f"lookahead:value=mine.py:plain{options}", "match": "match"}
        return playout.tournament(GAME, bots, 20, seed=1, out="run", workers=0)

    assert run() == run()
    for options in ",value_w=[1,2]", ",worlds=2":
        with pytest.raises(playout.InputError, match="'mine' changed"):
            run(options)
    mine.write_text(SOURCE.replace("- w[1]", "+ w[1]"))
    with pytest.raises(playout.InputError, match="'mine' changed"):
        run()


def test_only_names_that_would_clash_get_a_digest():
    def shifted(view, legal, rng, w=()):
        return legal[w[0] % len(legal)]

    def names(*firsts):
        bots = [playout.bot(shifted, w=[first] * 20) for first in firsts]
        return set(playout.tournament(GAME, [*bots, "match"], 4, workers=0).bots) - {"match"}

    assert names(1) == {"shifted:w=list"}
    assert names(1, 2) == names(2, 1) < names(1, 2, 3)
    assert {name[:-8] for name in names(1, 2)} == {"shifted:w=list#"}
    with pytest.raises(playout.InputError, match="2 bots are called 'shifted:w=list'"):
        names(1, 1, 2)


@pytest.mark.slow
def test_dask_plays_every_form_as_this_process_does(mine):
    from distributed import Client

    bots = {form: f"mcts:iterations=20,value=mine.py:{form},value_w=[1,2]" for form in FORMS}
    bots |= {"object": playout.bot("lookahead", value=worth_compiled, value_w=np.ones(2))}
    cluster = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": None}
    with warnings.catch_warnings(action="ignore"), Client(host="127.0.0.1", **cluster) as client:
        found = playout.tournament(GAME, bots, 20, seed=1, executor=client.get_executor())
    assert found == playout.tournament(GAME, bots, 20, seed=1, workers=0)


@pytest.mark.parametrize("bot", ["lookahead", "mcts:iterations=200"])
def test_an_rl_environment_meets_the_same_opponent_in_every_form(bot):
    def scores(value):
        opponent = playout.bot(bot, value=value)
        envs = playout.rl.vector_env("longshot", opponents=opponent, num_envs=5)
        info = envs.reset(seed=1)[1]
        for _ in range(10):
            observations, *_, info = envs.step(info["action_mask"].argmax(axis=1))
        return observations.tolist()

    plain, batched, compiled = map(scores, FORMS.values())
    assert plain == batched == compiled != scores(lambda view: 0)


def test_the_command_line_takes_a_value_function(mine):
    spec = "lookahead:value=mine.py:batched,value_w=[1,3]"
    finished = run_cli("simulate", "longshot", spec, "--games", 3, "--seed", 1, "--json")
    expected = playout.simulate("longshot", REFERENCE, games=3, seed=1).to_dict()
    assert json.loads(finished.stdout) == expected | {"bots": [spec] * 2}


@pytest.mark.parametrize("form", FORMS)
def test_a_bot_keeps_the_weights_that_it_was_made_with(form):
    weights = np.array([1.0, 3.0])
    bot = playout.bot("lookahead", value=FORMS[form], value_w=weights)
    weights[:] = -1
    assert games_of("longshot", bot, 2) == games_of("longshot", REFERENCE, 2)


@pytest.mark.parametrize("form", [lambda function: function, playout.batched, playout.factory])
def test_an_option_takes_the_kind_of_its_default(form):
    given = []

    def spy(view, real=1.0, on=True, array=np.ones(1), items=(0.5,), other=None):  # noqa: B008
        given.append(repr((real, on, array, items, other)))
        raise KeyboardInterrupt

    spec = "lookahead:value_real=2,value_on=0,value_array=[3],value_items=[4],value_other=[5]"
    with pytest.raises(KeyboardInterrupt):
        playout.simulate(GAME, playout.bot(spec, value=form(spy)), games=1)
    assert given == ["(2.0, False, array([3.]), (4.0,), [5])"]
