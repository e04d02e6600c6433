"""Threads, forks, signals and imports."""

import multiprocessing
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import playout
from tests.helpers import games_of, run_python


def test_one_game_serves_several_python_threads():
    game = playout.load("gops")
    view = game.start(1).view(0)

    def work(bot):
        return games_of(game, bot, 2000, threads=2), view.evaluate(50, playout.Rng(1)).tolist()

    bots = ["random", lambda view, legal, rng: rng.choice(legal)] * 4
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(work, bots)) == [work("random")] * 8


def test_a_bot_may_run_simulations_of_its_own():
    def searcher(view, legal, rng):
        playout.simulate(view.game, lambda view, legal, rng: legal[0], 2, seed=1)
        view.sample(rng).playouts(100, seed=1, threads=2)
        return legal[0]

    expected = games_of("gops:cards=4", [lambda view, legal, rng: legal[0], "random"], 5)
    assert games_of("gops:cards=4", [searcher, "random"], 5) == expected


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_runs_work_after_a_fork():
    expected = games_of("gops", "random", 5000, threads=2)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        call = pool.apply_async(games_of, ("gops", "random", 5000), {"threads": 2})
        assert call.get(timeout=60) == expected


@pytest.mark.parametrize(
    "call",
    [
        "playout.simulate('gops', games='1000B', threads=1)",
        "playout.simulate('gops:deals=100', 'match', games='1000B', threads=3)",
        "playout.simulate('gops', lambda view, legal, rng: legal[0], games='1B')",
        "playout.simulate('gops', 'flat:playouts=1M', games=4, threads=2)",
        "playout.simulate('gops', ['mcts:iterations=1M', lambda v, legal, r: legal[0]], threads=2)",
        "playout.load('gops').start().view(0).evaluate(10**9)",
    ],
)
def test_ctrl_c_stops_any_run(call):
    code = (
        "import playout, signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        f"try: print(flush=True); {call}\n"
        "except KeyboardInterrupt: print('stopped')"
    )
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE, text=True) as child:
        try:
            child.stdout.readline()
            time.sleep(0.2)
            child.send_signal(signal.SIGINT)
            assert child.communicate(timeout=20)[0] == "stopped\n"
        finally:
            child.kill()


@pytest.mark.skipif(sys.platform != "linux", reason="counts threads in /proc")
def test_too_many_threads_cannot_starve_the_one_that_hears_ctrl_c():
    counts = []

    def count_threads(done):
        counts.append(len(list(Path("/proc/self/task").iterdir())))
        raise KeyboardInterrupt

    before = len(list(Path("/proc/self/task").iterdir()))
    with pytest.raises(KeyboardInterrupt):
        playout.simulate("gops", games="1000B", threads=1024, progress=count_threads)
    assert counts[0] - before <= 16 * os.cpu_count()


def test_a_progress_function_may_make_long_calls_of_its_own():
    def busy(done):
        playout.gops.exploitability(
            "gops:cards=4", lambda view: view.hands[0] / view.hands[0].sum()
        )
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        playout.simulate("gops", games="1000B", threads=2, progress=busy)


DAEMONS = """
import numpy as np, playout, sys, threading, time
view = playout.load("gops").start(1).view(0)
started = threading.Event()

def pause(answer=None):
    started.set()
    time.sleep(0.001)
    return answer

def bot(view, legal, rng):
    return pause(legal[0])

def steps(opponent):
    env = playout.rl.vector_env("gops", opponents=opponent, num_envs=8)
    masks = env.reset(seed=1)[1]["action_mask"]
    while pause(True):
        masks = env.step(masks.argmax(axis=1))[4]["action_mask"]

def forever():
    while True:
        CALL
        started.set()

class SlowToEnd:
    def __del__(self, sleep=time.sleep):
        sleep(0.15)

threading.Thread(target=forever, daemon=True).start()
assert started.wait(100)
sys.modules["slow"] = SlowToEnd()  # so that the thread asks for the GIL while Python shuts down
"""


@pytest.mark.parametrize(
    "call",
    [
        "playout.simulate('gops', games=3000, threads=2)",
        "playout.simulate('gops', games='1000B', threads=2, progress=lambda done: started.set())",
        "playout.simulate('gops', games='1000B', threads=1, progress=pause)",
        "playout.simulate('gops', bot)",
        "playout.simulate('gops', playout.bot('mcts', value=lambda view: pause(0)))",
        "playout.simulate('gops:cards=5', 'nash', games=10)",
        "view.evaluate(1000, bots=bot)",
        "playout.gops.solve('gops:cards=11', threads=2, progress=lambda done, total: pause())",
        "playout.gops.exploitability('gops:cards=7', lambda v: pause(v.hands[0] / (7 - v.round)))",
        "steps('random')",
        "steps(bot)",
        "playout.simulate('gops', playout.compiled(lambda view, legal, rng: print(1) or legal[0]),"
        " '1000B', threads=2, progress=pause)",
    ],
)
def test_python_exits_cleanly_while_a_daemon_thread_works(call):
    finished = run_python("-c", DAEMONS.replace("CALL", call))
    assert (finished.returncode, finished.stderr) == (0, "")


@pytest.mark.parametrize("cls", [playout.View, playout.BatchRng])
def test_native_objects_cannot_be_made_empty(cls):
    for make in (cls, lambda: cls.__new__(cls), lambda: object.__new__(cls)):
        with pytest.raises(TypeError):
            make()


def test_import_loads_numpy_and_the_core_only():
    code = (
        "import sys, numpy; before = set(sys.modules); import playout\n"
        "print({name.split('.')[0] for name in set(sys.modules) - before} - sys.stdlib_module_names"
        " - {'numpy'})"
    )
    assert run_python("-c", code).stdout == "{'playout'}\n"


def test_an_unknown_processor_path_is_named():
    finished = run_python("-c", "import playout", env={"PLAYOUT_CPU": "avx9"})
    assert "PLAYOUT_CPU is 'avx9', but here it can be baseline" in finished.stderr
