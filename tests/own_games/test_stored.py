"""What is stored of a user's game names its rules, and never gets code imported."""

import json
import pickle
from pathlib import Path

import pytest

import playout
from playout._model import model_file
from tests.own_games.stored_games import (
    EDITED_RACE,
    GAME,
    OPENED,
    RACE,
    SPEC,
    WRITERS,
    forget_rules,
    race_in,
)

CHANGED = "the rules of Race have changed since"


@pytest.fixture(autouse=True)
def _race(tmp_path):
    with race_in(tmp_path):
        yield


def opened(kind, **game):
    return getattr(playout, f"load_{kind}")("out", **game)


@pytest.mark.parametrize("kind", OPENED)
def test_a_file_opens_once_its_rules_are_given_or_loaded(kind):
    WRITERS[kind]()
    forget_rules()
    with pytest.raises(playout.InputError, match=r"'Race', which is neither .* give the game"):
        opened(kind)
    Path("race.py").write_text("# A comment.\n" + RACE)
    assert opened(kind, game=SPEC).game.options["goal"] == 4
    assert opened(kind).game == playout.load(GAME)
    with pytest.raises(playout.InputError, match="of the game 'Race', not gops"):
        opened(kind, game="gops")


@pytest.mark.parametrize("kind", OPENED)
def test_edited_rules_are_refused(kind):
    WRITERS[kind]()
    old = playout.load(GAME)
    Path("race.py").write_text(RACE.replace("goal", "post"))  # so the options do not fit either
    with pytest.raises(playout.InputError, match=CHANGED):
        opened(kind, game=SPEC)
    assert opened(kind).game == old  # these rules are still loaded
    forget_rules()
    playout.load(SPEC)
    with pytest.raises(playout.InputError, match=CHANGED):
        opened(kind)


@pytest.mark.parametrize("kind", [kind for kind in WRITERS if kind != "record"])
def test_a_run_resumes_after_a_comment_but_not_under_other_rules(kind):
    WRITERS[kind]()
    forget_rules()
    Path("race.py").write_text("# A comment.\n" + RACE)
    WRITERS[kind]()
    Path("race.py").write_text(EDITED_RACE)
    for _ in "with the old rules loaded", "without them":
        with pytest.raises(playout.InputError, match=f"{CHANGED} .*out .* another `out`"):
            WRITERS[kind]()
        forget_rules()


def test_options_that_a_spec_spells_out_must_be_the_stored_ones():
    WRITERS["record"]()
    assert opened("record", game=GAME) == opened("record", game=playout.load(SPEC, goal=9))
    with pytest.raises(playout.InputError, match="of Race:goal=4, not of Race:goal=9"):
        opened("record", game=f"{SPEC}:goal=9")


@pytest.mark.parametrize("name", ["named.py:Race", "named:Race", "offered", "Gops"])
def test_a_stored_name_is_never_imported(name, monkeypatch):
    Path("named.py").write_text(f"open('imported', 'w').close()\n{RACE}")
    monkeypatch.setattr("playout._model.loading.offered_games", lambda: {"offered": "named:Race"})
    record = playout.replay(GAME, "random", seed=1).to_dict()
    Path("record").write_text(json.dumps(record | {"game": name}))
    facts, values = model_file.unpacked(WRITERS["model"]()._data, "")
    Path("model").write_bytes(model_file.packed(facts | {"game": name}, values))
    for kind in "record", "model":
        with pytest.raises(playout.InputError, match="neither built in nor loaded"):
            getattr(playout, f"load_{kind}")(kind)
    assert not Path("imported").exists()
    playout.load("offered")
    assert Path("imported").exists()


def test_a_state_is_refused_by_edited_rules():
    state = playout.load(GAME).start(seed=1)
    Path("race.py").write_text(EDITED_RACE)
    with pytest.raises(playout.InputError, match=f"{CHANGED} the state"):
        playout.load(GAME).from_dict(state.to_dict())
    with pytest.raises(playout.InputError, match=f"{CHANGED} start"):
        playout.simulate(SPEC, games=1, start=state)


def test_a_model_plays_wherever_its_game_is_given():
    WRITERS["model"]()
    forget_rules()
    bots = [playout.bot("learned:value=out"), playout.bot("expert:value=out,positions=20")]
    here, on_a_worker = (playout.simulate(GAME, bots, 10, seed=1, workers=n) for n in (0, 1))
    assert here.to_dict() == on_a_worker.to_dict()
    assert playout.train(GAME, 20, seed=1, from_model="out").games == 40
    Path("race.py").write_text(EDITED_RACE)
    with pytest.raises(playout.InputError, match=f"{CHANGED} out"):
        playout.simulate(GAME, bots, 1)
    with pytest.raises(playout.InputError, match=f"{CHANGED} out"):
        playout.train(GAME, 20, from_model="out")
    with pytest.raises(playout.InputError, match="trained on Race, not on gops"):
        playout.simulate("gops", bots, 1)


def test_one_model_is_not_trained_on_two_versions_of_the_rules():
    old = playout.load(GAME)
    Path("race.py").write_text(EDITED_RACE)
    with pytest.raises(playout.InputError, match="different rules of Race"):
        playout.train([old, GAME], 20)


@pytest.mark.parametrize("kind", ["model", "data"])
def test_a_pickle_brings_its_game_along(kind):
    made = WRITERS[kind]()
    pickled = pickle.dumps(made)
    forget_rules()
    assert pickle.loads(pickled).game == made.game


def test_a_record_may_be_as_long_as_the_rules_allow(monkeypatch):
    monkeypatch.setattr("playout._model.record.MAX_MOVES", 1)
    WRITERS["record"]()
    assert len(opened("record").moves) > 1


def test_a_kept_bot_follows_an_edit_of_the_ratings():
    greedy, chosen = playout.bot("greedy"), []
    for sign in "+-":
        rate = (
            f"    def rate(self, seat, move):\n        return {sign}1.0 * (move.kind == 'leap')\n"
        )
        Path("race.py").write_text(RACE + rate)
        view = playout.load(SPEC).start(seed=1).view(0)
        chosen.append(view.game.action_name(greedy(view, view.legal, playout.Rng(1))))
    assert chosen == ["leap", "walk"]


def test_a_module_may_have_the_name_of_its_class():
    Path("Race.py").write_text(RACE)
    assert playout.load("Race:Race") == playout.load("Race:Race")
