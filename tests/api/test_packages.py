"""A bot's file that lies in a package."""

import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

import playout
from playout._bots.ref import BotRef
from tests.helpers import games_of, run_python

GAME = "gops:cards=4"
BOTS = {
    "relative": "from ..base import pick\nimport near\nbot = lambda v, legal, r: pick(legal)",
    "inside": "def bot(v, legal, r):\n    from .. import base\n    return base.pick(legal)",
    "absolute": "from contest.base import pick\nbot = lambda v, legal, r: pick(legal)",
}


def write_package(folder, pick):
    entries = folder / "contest/entries"
    entries.mkdir(parents=True, exist_ok=True)
    for empty in "../__init__.py", "__init__.py", "near.py":
        (entries / empty).touch()
    # Python's own cache misses an edit that keeps the size and the second.
    (folder / "contest/rule.py").write_text(f"pick = {pick.__name__}  # {pick(1, 10)}\n")
    base = "def pick(legal):\n    from . import rule\n    return rule.pick(legal)\n"
    (folder / "contest/base.py").write_text(base)
    for name, code in BOTS.items():
        (entries / f"{name}.py").write_text(code)
    return [f"{entries / name}.py:bot" for name in BOTS]


def games_by(pick):
    return games_of(GAME, [lambda view, legal, rng: pick(legal), "random"], games=20)


def test_it_loads_with_its_own_package_as_that_is_now(tmp_path):
    for folder, pick in ("ann", min), ("bob", max), ("ann", max), ("bob", min):
        for spec in write_package(tmp_path / folder, pick):
            assert games_of(GAME, [spec, "random"], games=20) == games_by(pick)


def test_workers_play_it_and_a_folder_notices_an_edit_of_the_package(tmp_path):
    def play():
        with ThreadPoolExecutor(1) as pool:
            return playout.tournament(GAME, bots, 8, seed=1, executor=pool, out=tmp_path / "run")

    bots = dict(zip(BOTS, write_package(tmp_path, min), strict=True))
    assert len(play().standings) == 3
    (tmp_path / "contest/rule.py").write_text("pick = min  # it plays the same\n")
    with pytest.raises(playout.InputError, match="relative"):
        play()


def test_another_machine_is_sent_what_it_imports(tmp_path):
    spec = write_package(tmp_path / "here", max)[0]
    [snapshot] = BotRef.of(spec, playout.load(GAME)).snapshots.values()
    shutil.rmtree(tmp_path / "here")
    code = f"""
from pathlib import *
from playout._bots.snapshot import Snapshot
sent = {snapshot!r}
print(sent.find(sent.unpacked(Path({str(tmp_path)!r})))(None, [1, 3], None))
"""
    assert run_python("-c", code).stdout == "3\n"


def test_a_relative_import_outside_a_package_says_what_is_missing(tmp_path):
    spec = write_package(tmp_path, min)[0]
    (tmp_path / "contest/__init__.py").unlink()
    with pytest.raises(playout.BotError, match=r"contest must have an __init__\.py"):
        playout.simulate(GAME, spec, games=1)
