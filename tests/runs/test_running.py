"""Every command plays the bots and the game that it was begun with, wherever it plays them."""

import contextlib
import os
import pickle
import signal
import socket
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import playout
from playout._bots.ref import BotRef
from tests.arena.tools import failing, is_running, write_bot
from tests.own_games.stored_games import race_in
from tests.report.tools import command as run_command
from tests.runs.tools import GAME, MINE, SCALED, SOURCE, WITHOUT, call, write_mine

COMMANDS = ["tournament", "compare", "collect", "tune", *WITHOUT]


def in_new_folder(command, name, **options):
    return call(command, **options, **({} if command in WITHOUT else {"out": name}))


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize("workers", [0, 1])
def test_an_edit_during_a_run_changes_nothing(command, workers):
    def edit(*_):
        Path("mine.py").write_text("def bot(")

    edited = in_new_folder(command, "edited", workers=workers, progress=edit)
    write_mine()
    assert edited == in_new_folder(command, "run")


def test_a_review_is_the_same_on_workers_and_executors():
    def judge(view):
        return view.scores[0] - view.scores[1]

    def review(**place):
        by = playout.bot("lookahead", value=judge)
        return playout.review(GAME, SCALED, [SCALED, "match"], 30, judge=by, seed=1, **place)

    here = review()
    assert here.worst
    assert review(workers=2) == here
    with ThreadPoolExecutor(2) as executor:
        assert review(executor=executor) == here


def test_the_command_reviews_on_workers_and_outlives_a_crash():
    spec = write_bot(Path(), "fatal", failing("os._exit(3)", "True"))
    finished = run_command("review", GAME, spec, "--workers", 1, "--judge", "flat")
    assert finished.returncode == 2
    assert "ended (exit status 3)" in finished.stderr


def test_a_judge_that_cannot_judge_is_refused_on_workers_too():
    with pytest.raises(playout.InputError, match="cannot value moves"):
        playout.review(GAME, MINE, judge="greedy", workers=1)


def test_a_start_that_fails_does_not_cost_a_tuning_run():
    def bot(view, legal, rng, k=0.0):
        return legal[int(1 / k) % len(legal)]

    space = {"k": {"start": 0.0, "step": 100}}
    with pytest.warns(UserWarning, match="forfeited 100 of 200"):
        found = playout.tune(GAME, bot, space, games=160, seed=1, workers=0)
    assert found.comparison.winner == "first"


@pytest.fixture
def short_timeout():
    socket.setdefaulttimeout(0.001)
    yield
    socket.setdefaulttimeout(None)


@pytest.mark.usefixtures("short_timeout")
def test_a_default_timeout_for_sockets_harms_no_bot():
    def batched(views, mask, rng):
        socket.setdefaulttimeout(0.001)
        return rng.choice(mask)

    bots = {"a": playout.batched(batched), "b": playout.batched(batched)}
    found = playout.tournament("gops:cards=3", bots, "200k", out="run", per_game=True, workers=1)
    assert (found.set_aside, found.forfeits) == ({}, [])


def test_signals_that_the_caller_blocks_still_stop_a_bot():
    spec = write_bot(Path(), "hangs", failing("time.sleep(60)", "True"))
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGCHLD, signal.SIGUSR1])
    try:
        found = playout.check(GAME, spec, time_limit=0.05)
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)
    assert "hangs.py" in found.forfeits[0].traceback


@contextlib.contextmanager
def interrupted():
    """An alarm stands in for Ctrl-C, in a call that would take minutes."""
    before, began = signal.signal(signal.SIGALRM, signal.default_int_handler), time.monotonic()
    signal.setitimer(signal.ITIMER_REAL, 0.5)
    try:
        with pytest.raises(KeyboardInterrupt):
            yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, before)
    assert time.monotonic() - began < 15


def test_ctrl_c_reaches_a_long_game_of_self_play():
    train = playout.train
    with interrupted():
        train("gops:players=3,deals=100", units=512, threads=2, seed=1)


def test_a_game_that_is_loaded_at_run_time_reaches_the_workers(tmp_path):
    with race_in(tmp_path):
        game = playout.load("race.py:Race")
        Path("race.py").unlink()
        here, there = (
            playout.tournament(game, ["bots.py:bold", "random"], 40, seed=1, out=str(n), workers=n)
            for n in (0, 1)
        )
        assert here.standings == there.standings
        assert playout.load_tournament("1") == there


@pytest.mark.parametrize("workers", [0, 1])
@pytest.mark.parametrize("rival", ["random", SCALED])
def test_a_solution_that_is_replaced_during_a_run_changes_nothing(workers, rival):
    game, bots = "gops:cards=4", ["nash:solution=saved", rival]

    def rows(out, **options):
        playout.gops.solve(game, "points").save("saved")
        return playout.collect(game, bots, 600, out, seed=1, **options).move_rows.to_table()

    other = playout.gops.solve(game, "win")
    assert rows("a", workers=workers, progress=lambda _: other.save("saved")) == rows("b")


def test_a_process_that_comes_too_late_for_the_solution_says_so():
    game = playout.load("gops:cards=4")
    playout.gops.solve(game, "points").save("saved")
    sent = pickle.dumps(BotRef.of("nash:solution=saved", game))
    assert pickle.loads(sent).load().name == "nash:solution=saved"
    playout.gops.solve(game, "win").save("saved")
    with pytest.raises(playout.InputError, match="saved was changed or removed after the run"):
        pickle.loads(sent).load()


def test_source_files_may_be_removed_during_a_run():
    Path("helpers").mkdir()
    sources = {"helpers/__init__.py": "", "helpers/near.py": "", "far.py": ""}
    sources["mine.py"] = "import far, helpers.near\n" + SOURCE
    for name, source in sources.items():
        Path(name).write_text(source)
    expected = call("tune", workers=1)
    assert call("tune", workers=1, progress=lambda *_: [*map(os.remove, sources)]) == expected


def test_workers_start_whatever_python_passes_over_in_its_path(monkeypatch, home):
    monkeypatch.setattr("sys.path", ["", None, *sys.path])
    (gone := home / "gone").mkdir()
    os.chdir(gone)
    gone.rmdir()
    assert playout.simulate(GAME, f"{home}/{MINE}", 8, workers=1).games == 8


@pytest.mark.parametrize("command", [playout.collect, playout.review])
def test_ctrl_c_leaves_no_built_in_bot_thinking(command):
    threads, slow = set(threading.enumerate()), "mcts:iterations=1000000"
    options = {"out": "run"} if command is playout.collect else {}
    with interrupted():
        command("copenhagen", slow, workers=1, **options)
    assert {one for one in threading.enumerate() if not one.daemon} <= threads


def test_a_later_run_has_the_same_launcher_but_todays_directory_and_variables(monkeypatch):
    def tells(view, legal, rng):
        Path("told").write_text(f"{os.getppid()} {os.getpid()} {os.environ.get('MOOD')}")
        return legal[0]

    def told():
        playout.simulate(GAME, tells, 1, workers=1)
        return Path("told").read_text().split()

    launcher, worker, _ = told()
    assert not is_running(int(worker))
    Path("inner").mkdir()
    monkeypatch.chdir("inner")
    assert told()[0] == launcher
    monkeypatch.setenv("MOOD", "bold")
    assert told()[2] == "bold"
    assert not is_running(int(launcher))
