"""Threads, forks, signals and imports."""

import multiprocessing
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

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


def test_python_exits_cleanly_while_a_daemon_thread_plays():
    code = (
        "import playout, threading, time\n"
        "def play():\n"
        "    while True: playout.simulate('gops', games=3000, threads=2)\n"
        "threading.Thread(target=play, daemon=True).start(); time.sleep(0.1)"
    )
    finished = run_python("-c", code)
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
