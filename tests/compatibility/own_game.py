"""All that can be stored of a user's game, beside the files of its rules."""

import inspect
import json
import pickle
import shutil
import tempfile
from pathlib import Path

import playout
from playout.examples import love_letter
from tests.own_games.stored_games import GAME, WRITERS, race_in
from tests.report.tools import command

CARDS = "cards.py:LoveLetter"
STEP = 3


def card_game():
    return playout.replay(CARDS, "random", seed=1)


def write_sample(folder):
    with tempfile.TemporaryDirectory() as scratch, race_in(scratch):  # a pickle has its path
        for kind, write in WRITERS.items():
            write(kind)
        command("play", GAME, "random", "--seed", 1, "--save", "played.json", typed="walk\n")

        Path("cards.py").write_text(inspect.getsource(love_letter))
        state = card_game().states()[STEP]
        Path("cards.json").write_text(json.dumps(state.to_dict()))
        error = playout.RulesError("it went wrong")
        Path("cards.pickle").write_bytes(pickle.dumps((state, state.view(1), card_game(), error)))
        shutil.copytree(scratch, folder)
