"""The same results wherever the games are played, and bots that get there by themselves."""

import multiprocessing
import os
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import loky
import pytest

import playout
from playout._execution.workers.pool import _WorkerPool
from tests.arena.cluster import cluster
from tests.arena.tools import BOLD, bold, failing, jobs_in, start_python, wait_until, write_bot
from tests.helpers import run_python

EXECUTORS = {
    "threads": ThreadPoolExecutor,
    "processes": lambda count: ProcessPoolExecutor(count, multiprocessing.get_context("spawn")),
    "loky": loky.ProcessPoolExecutor,
}


class Counting:
    """Remembers its own game, as a class may."""

    def __init__(self):
        self.moves = 0

    def __call__(self, view, legal, rng):
        self.moves += 1
        return legal[self.moves % len(legal)]


@pytest.mark.slow
@pytest.mark.parametrize("kind", EXECUTORS)
def test_any_executor_gives_the_local_results_and_stops_a_hung_bot(tmp_path, kind):
    bots = {"bold": bold, "class": Counting, "match": "match", "random": "random"}
    hangs = write_bot(tmp_path, "hangs", failing("time.sleep(600)"))
    with EXECUTORS[kind](1) as executor:
        found = playout.tournament("gops", bots, 200, seed=1, executor=executor)
        with pytest.warns(UserWarning, match="forfeited 2 of 20 games; first it took more than"):
            playout.compare(
                "gops", hangs, "match", games=20, seed=2, executor=executor, time_limit=0.5
            )
    assert found == playout.tournament("gops", bots, 200, seed=1, workers=0)


def test_a_run_on_an_executor_has_the_launcher_of_the_last(tmp_path):
    def tells(view, legal, rng):
        (tmp_path / str(os.getppid())).touch()
        return legal[0]

    with EXECUTORS["processes"](1) as executor:
        for _ in range(3):
            playout.simulate("gops", tells, 1, executor=executor)
    assert len([one for one in tmp_path.iterdir() if one.name.isdigit()]) == 1


def test_runs_that_take_turns_on_an_executor_soon_keep_their_launchers():
    pool = _WorkerPool()
    launchers = [pool.prepare(run).launcher for run in ["turn a", "turn b"] * 4]
    assert launchers[4:] == launchers[4:6] * 2
    assert launchers[4] is not launchers[5]
    for run in "turn a", "turn b":
        pool.end(run)
    pool.close_spare()


class Elsewhere(ThreadPoolExecutor):
    """Stands for a machine that does not have the bots' folder."""

    def __init__(self, folder):
        super().__init__(1)
        self.folder = folder

    def submit(self, function, *arguments):
        shutil.rmtree(self.folder, ignore_errors=True)
        return super().submit(function, *arguments)


def test_files_modules_and_what_they_import_travel_to_the_workers(tmp_path, monkeypatch):
    home = tmp_path / "bots"
    for name, pot in ("ann", 3), ("bo", 9):
        write_bot(home / name, "knobs", f"POT = {pot}")
        write_bot(home / name, "bot", "from knobs import POT\n" + BOLD.replace("7", "POT"))
    write_bot(home / "travelling", "__init__", "")
    write_bot(home / "travelling", "knobs", "POT = 5")
    write_bot(home / "travelling", "bots", "from . import knobs\n" + BOLD.replace("7", "knobs.POT"))
    write_bot(home, "imported_bot", failing("1 / 0"))
    monkeypatch.syspath_prepend(home)
    bots = {name: f"{home}/{name}/bot.py:bot" for name in ("ann", "bo")}
    bots |= {"module": "travelling.bots:bot", "file": f"{home}/imported_bot.py:bot"}
    expected = playout.tournament("gops", bots, 100, seed=1, workers=0)
    function = __import__("imported_bot").bot
    with Elsewhere(home) as executor:
        assert playout.tournament("gops", bots, 100, seed=1, executor=executor) == expected
        alone = playout.tournament("gops", [function, bold], 100, seed=1, executor=executor)
    assert alone.set_aside == {}
    assert len({standing.rating for standing in expected.standings}) == 4
    del sys.modules["imported_bot"]


def test_a_script_needs_no_main_guard(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        f"import playout\n{BOLD}\nprint('once')\n"
        "print(playout.compare('gops', bot, '__main__:bot', games=10, workers=1).win_share)"
    )
    assert run_python(script).stdout.split() == ["once", "0.5"]


@pytest.mark.slow
def test_dask_gives_the_local_results_though_a_worker_is_killed(tmp_path):
    home, away, out = tmp_path / "home", tmp_path / "away", tmp_path / "run"
    away.mkdir()
    write_bot(home, "bold", BOLD)
    write_bot(home, "bad", failing("1 / 0"))
    path = home / "cup.toml"
    path.write_text('game="gops"\nbots=["*.py:bot", "match", "random"]\ngames=20_000\nseed=1')
    with cluster(away, 2, "--nthreads", 1, "--no-nanny") as (client, workers):
        flags = ["--scheduler", client.scheduler.address, "--out", out]
        with start_python("-m", "playout", "tournament", path, *flags, cwd=away) as run:
            try:
                wait_until(lambda: jobs_in(out) >= 12 and all(client.processing().values()))
                workers[0].kill()
                assert not (out / "results.json").exists()
                assert run.wait(240) == 0
            finally:
                run.kill()
        assert len(client.nthreads()) == 1
    bots = [f"{home}/*.py:bot", "match", "random"]
    expected = playout.tournament("gops", bots, 20_000, seed=1, workers=0)
    assert playout.load_tournament(out) == expected


@pytest.mark.slow
def test_dask_started_as_the_docs_say_plays_a_bot_that_walks_a_set_as_here(tmp_path):
    def walker(view, legal, rng):
        plan = rng.choice(list({"low", "high", "middle", "any"}))
        return legal[{"low": 0, "high": -1, "middle": len(legal) // 2, "any": 0}[plan]]

    def margin(**where):
        return playout.compare("gops", walker, "random", games=400, seed=1, **where).margin

    with cluster(tmp_path, 1, "--nworkers", 1, "--nthreads", 2) as (client, _):
        assert client.submit(os.getenv, "PYTHONHASHSEED").result() not in (None, "0")  # the nanny's
        assert margin(executor=client.get_executor()) == margin()


@pytest.mark.parametrize("bot", ["'mcts:iterations=10000000'", "lambda *_: time.sleep(600)"])
@pytest.mark.parametrize("pool", ["ThreadPoolExecutor", "ProcessPoolExecutor"])
def test_ctrl_c_ends_a_run_on_an_executor(pool, bot):
    program = f"""if True:
        import concurrent.futures, playout, signal, time
        signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
        class Pool(concurrent.futures.{pool}):
            def submit(self, *arguments):
                future = super().submit(*arguments)
                print(flush=True)
                return future
        with Pool(2) as executor:
            playout.compare("gops", {bot}, "greedy", executor=executor)"""
    with start_python("-c", program, stdout=subprocess.PIPE) as process:
        try:
            process.stdout.readline()
            time.sleep(1.5)  # for the jobs to begin; if they have not, less is tested
            process.send_signal(signal.SIGINT)
            assert process.wait(60) == -signal.SIGINT
        finally:
            process.kill()
