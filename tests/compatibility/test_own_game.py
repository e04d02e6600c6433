"""What a release stored of a user's game opens in every later one."""

import json
import pickle
import shutil
import sys
from importlib.util import MAGIC_NUMBER
from pathlib import Path

import cloudpickle
import pytest

import playout
from tests.compatibility.own_game import CARDS, STEP, card_game
from tests.helpers import SAMPLES
from tests.own_games.stored_games import GAME, SPEC, WRITERS, forget_rules, race_in
from tests.report.tools import command


@pytest.fixture(autouse=True, params=sorted(SAMPLES.glob("own-game-*")), ids=lambda path: path.name)
def _sample(request, tmp_path):
    with race_in(tmp_path):
        shutil.copytree(request.param, tmp_path, dirs_exist_ok=True)
        yield


def test_the_files_open():
    assert playout.load_record("record", game=SPEC) == playout.replay(GAME, "random", seed=1)
    assert playout.load_data("data", game=SPEC).record(3).moves == WRITERS["data"]().record(3).moves
    assert playout.load_tournament("tournament", game=SPEC) == WRITERS["tournament"]("new")
    model = playout.load_model("model", game=SPEC)
    assert (model.games, playout.simulate(GAME, model.bot, 2).games) == (20, 2)
    assert (
        playout.load(CARDS).from_dict(json.loads(Path("cards.json").read_text()))
        == (card_game().states()[STEP])
    )


@pytest.mark.parametrize("kind", ["data", "tournament", "comparison", "tuning", "study"])
def test_a_finished_run_is_not_played_again(kind):
    journal = Path(kind, "journal.log")
    before = journal.read_bytes()
    WRITERS[kind](kind)
    assert journal.read_bytes() == before


def test_a_saved_game_goes_on():
    finished = command("play", SPEC, "--from", "played.json", typed="undo\n")
    assert "You take back: walk" in finished.stdout


@pytest.mark.parametrize("is_loaded", [True, False])
def test_a_pickle_opens(is_loaded):
    if is_loaded:
        playout.load(CARDS)
    elif sys.version_info[:2] != (3, 11) or cloudpickle.__version__ < "3.1":
        pytest.skip("it holds the bytecode of Python 3.11, from cloudpickle 3.1")
    state, view, record, error = pickle.loads(Path("cards.pickle").read_bytes())
    assert (record.states()[STEP], state.view(1)) == (state, view)
    assert playout.replay(state.game, "random", seed=1) == record == card_game()
    assert type(error) is playout.RulesError


def test_the_bytecode_of_another_python_is_never_run():
    pickled = pickle.dumps(playout.load(GAME)).replace(MAGIC_NUMBER, b"\0\0\r\n", 1)
    forget_rules()
    with pytest.raises(playout.InputError, match=r"another version of Python .*; load the game"):
        pickle.loads(pickled)
    assert playout.load(GAME) == pickle.loads(pickled)
