"""A resume knows a bot by its hash and by its play."""

import random
import types
import warnings

import pytest

import playout
from tests.arena.tools import BOLD, bold, contents, run, write_bot
from tests.helpers import assert_one_line_error, run_cli, run_python

READS_FILE = """
from pathlib import Path

ABOVE = int(Path(__file__).with_name("above.txt").read_text())
""" + BOLD.replace("7", "ABOVE")


@pytest.mark.parametrize("workers", [0, 1])
def test_a_change_that_no_hash_sees_is_refused_and_nothing_is_lost(tmp_path, workers):
    settings = types.SimpleNamespace(above=7)

    def mine(view, legal, rng):
        return legal[-1] if view.pot > settings.above else rng.choice(legal)

    bots = [mine, bold, "match"]
    run(bots, tmp_path, 100, workers=workers)
    before = contents(tmp_path)
    settings.above = 8
    with pytest.raises(playout.InputError, match=r"^'mine' changed .*other moves.*replace_changed"):
        run(bots, tmp_path, workers=workers)
    assert contents(tmp_path) == before
    settings.above = 7
    assert run(bots, tmp_path, workers=workers) == run(bots)


def test_replace_changed_plays_only_the_changed_bots_anew(tmp_path):
    home, out = tmp_path / "class", tmp_path / "run"
    for name, source in {"data": READS_FILE, "code": BOLD, "same": BOLD}.items():
        write_bot(home, name, source)
    (home / "above.txt").write_text("7")
    (home / "cup.toml").write_text('game="gops"\nbots=["*.py:bot", "match"]\ngames=100\nseed=1')
    command = ["tournament", home / "cup.toml", "--out", out, "--workers", 1]
    assert run_cli(*command).returncode == 0
    lines = (out / "journal.log").read_text().splitlines()
    kept = [line for line in lines if '"bots":["match","same"]' in line]
    (home / "above.txt").write_text("3")
    write_bot(home, "code", BOLD.replace("7", "9"))
    assert_one_line_error(run_cli(*command), "'code', 'data' changed", "--replace-changed")
    finished = run_cli(*command, "--replace-changed")
    assert finished.stderr.count("has changed, so its games are played anew") == 2
    assert playout.load_tournament(out) == run([f"{home}/*.py:bot", "match"], None, 100)
    assert kept
    assert set(kept) <= set((out / "journal.log").read_text().splitlines())


def test_a_bot_that_does_not_repeat_itself_resumes_on_its_hash_alone(tmp_path):
    def loose(view, legal, rng):
        return random.SystemRandom().choice(legal)

    with pytest.warns(UserWarning, match="does not repeat itself"):
        run([loose, "match"], tmp_path, 100)
    with warnings.catch_warnings(record=True, action="always") as told:
        assert run([loose, "match"], tmp_path).standings[0].games == 200
    assert "'loose' resumes on its hash alone" in str(told[0].message)
    with pytest.raises(playout.InputError, match="other code or options"):
        run({"loose": lambda view, legal, rng: random.choice(legal[:2]), "m": "match"}, tmp_path)


def test_what_a_bot_counts_or_caches_is_no_change(tmp_path):
    calls, cache = 0, {}

    def mine(view, legal, rng):
        nonlocal calls
        calls += 1
        return cache.setdefault(tuple(legal), legal[-1])

    run([mine, "random"], tmp_path, 100)
    assert run([mine, "random"], tmp_path) == run([mine, "random"])


@pytest.mark.parametrize(
    ("old", "new", "is_change"),
    [("RARE = 99", "RARE = 98", True), ("legal[1]", "legal[2]", True), ("# why", "# how", False)],
)
def test_a_change_that_no_game_shows_is_left_to_the_hash(tmp_path, old, new, is_change):
    def made(source):
        scope = {"__name__": "__notebook__"}
        exec(source, scope)
        return {"mine": scope["Mine"], "random": "random"}

    source = """if True:
        RARE = 99  # why
        class Mine:
            limit: int
            def __call__(self, view, legal, rng):
                return legal[1] if view.pot > RARE else legal[0]"""
    first = run(made(source), tmp_path)
    if is_change:
        with pytest.raises(playout.InputError, match="other code or options"):
            run(made(source.replace(old, new)), tmp_path)
    else:
        assert run(made(source.replace(old, new)), tmp_path) == first


@pytest.mark.slow
def test_a_network_resumes_in_a_new_process_until_its_weights_change(tmp_path):
    program = """if True:
        import sys, torch, playout, playout.rl
        torch.manual_seed(int(sys.argv[1]))
        net = torch.nn.Linear(playout.rl.gym_env("gops").observation_space.shape[0], 13)
        def logits(observations, mask):
            with torch.no_grad():
                return net(torch.as_tensor(observations)).numpy()
        bots = {"net": playout.rl.policy_bot(logits), "random": "random"}
        playout.tournament("gops", bots, 100, seed=1, out="run", workers=int(sys.argv[2]))"""
    for workers in 0, 1:
        finished = run_python("-c", program, 0, workers, cwd=tmp_path)
        assert (finished.returncode, finished.stderr) == (0, "")
    assert "'net' changed" in run_python("-c", program, 1, 0, cwd=tmp_path).stderr


def test_a_bot_that_holds_a_grid_is_the_same_as_when_grids_were_unsigned(tmp_path):
    def holder(view, legal, rng, cells):
        return legal[0]

    cells = playout.load("copenhagen").actions["cells"]
    run({"it": playout.bot(holder, cells=cells.astype("uint8")), "m": "match"}, tmp_path, 100)
    assert run({"it": playout.bot(holder, cells=cells), "m": "match"}, tmp_path).games == 200
    with pytest.raises(playout.InputError, match="other code or options"):
        run({"it": playout.bot(holder, cells=cells[1:]), "m": "match"}, tmp_path)
