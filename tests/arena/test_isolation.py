"""What a bot does to its process, and what it prints, harms no other bot."""

import gc
import os
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

import playout
from playout._execution.output import MAX_OUTPUT_BYTES
from tests.arena.tools import BOLD, failing, write_bot
from tests.helpers import assert_one_line_error, run_cli, run_python

NOTES_PID = """
import os

with open(__file__ + ".pids", "a") as file:
    print(os.getpid(), file=file)

def bot(view, legal, rng):
    return rng.choice(legal)
"""

# By culprit: what it does as it is loaded, and a harmless line that would then fail.
HARMS = {
    "seterr": ("np.seterr(all='raise')", "np.exp(-1000.0)"),
    "warnings": ("warnings.simplefilter('error')", "np.log(0)"),
    "patch": ("json.dumps = None", "json.dumps(1)"),
    "recursion": ("sys.setrecursionlimit(60)", "assert sys.getrecursionlimit() > 60"),
}
IMPORTS = "import json, sys, warnings\nimport numpy as np\n"


@pytest.mark.parametrize("on_executor", [False, True])
def test_no_two_bots_share_a_process(tmp_path, on_executor):
    for name in "abc":
        write_bot(tmp_path, name, NOTES_PID)
    with ThreadPoolExecutor(2) as executor:
        where = {"executor": executor} if on_executor else {"workers": 2}
        playout.tournament("gops", [f"{tmp_path}/*.py:bot"], 100, seed=1, **where)
    pids = [pid for name in "abc" for pid in (tmp_path / f"{name}.py.pids").read_text().split()]
    assert len(pids) == len({*pids} - {str(os.getpid())}) >= 3


def test_a_setting_of_one_bot_costs_no_other_a_game(tmp_path):
    for name, (harm, line) in HARMS.items():
        write_bot(tmp_path, f"culprit_{name}", f"{IMPORTS}{harm}\n{BOLD}")
        write_bot(tmp_path, f"victim_{name}", IMPORTS + failing(line, when="view.round == 0"))
    found = playout.tournament("gops", [f"{tmp_path}/*.py:bot", "random"], 10, seed=1, workers=1)
    assert (found.set_aside, found.forfeits, len(found.bots)) == ({}, [], 2 * len(HARMS) + 1)


@pytest.mark.parametrize("game", ["gops:players=3", "copenhagen", "longshot:players=3"])
def test_two_processes_play_the_games_of_one(game):
    def moody(view, legal, rng):
        return -1 if rng.below(500) == 0 else rng.choice(legal)

    bots = {"moody": moody, "batched": playout.batched(lambda views, mask, rng: rng.choice(mask))}
    apart, together = (playout.tournament(game, bots, 120, seed=1, workers=n) for n in (1, 0))
    assert apart == together
    assert apart.forfeits


def test_only_the_bot_that_takes_too_much_memory_forfeits(tmp_path):
    greedy = write_bot(tmp_path, "hog", failing("held = b'x' * 400_000_000; time.sleep(60)"))
    bots = {"hog": greedy, "bold": write_bot(tmp_path, "bold", BOLD)}
    found = playout.tournament("gops", bots, 20, seed=2, workers=1, memory_limit="200MB")
    assert {(one.bot, one.cause) for one in found.forfeits} == {("hog", "memory")}
    assert found.forfeits[0].message == "took more than 200.0 MB of memory"
    assert "hog.py" in found.forfeits[0].traceback


def test_a_bot_that_is_too_large_as_it_loads_is_set_aside(tmp_path):
    hog = write_bot(tmp_path, "hog", f"import time\nX = b'x' * 400_000_000\ntime.sleep(60){BOLD}")
    bots = {"hog": hog, "match": "match", "random": "random"}
    found = playout.tournament("gops", bots, 10, seed=1, workers=1, memory_limit=200_000_000)
    assert found.set_aside["hog"].startswith("took more than 200.0 MB of memory while loading")


@pytest.mark.parametrize(
    ("limit", "words"),
    [(500, "from 64MB"), ("1.000GB", "such as 500MB"), ("lots", "such as 500MB"), (True, "bytes")],
)
def test_a_bad_memory_limit_is_refused(limit, words):
    with pytest.raises(playout.InputError, match=f"memory_limit must be .*{words}"):
        playout.compare("gops", "match", "random", memory_limit=limit)


def test_a_memory_limit_needs_workers():
    flags = ["--memory-limit", "1GB", "--workers", 0]
    assert_one_line_error(run_cli("compare", "gops", "match", "random", *flags), "memory limit")


def test_output_is_kept_by_bot_and_bounded_also_over_resumes(tmp_path, capfd):
    bots = {
        "loud": write_bot(tmp_path, "loud", failing("print('x' * 999)", when="True")),
        "low": write_bot(tmp_path, "low", f"import os\nos.write(2, b'from C\\xff')\n{BOLD}"),
    }
    out = tmp_path / "run"

    def printed(games, **options):
        playout.tournament("gops", bots, games, seed=1, workers=1, out=out, **options)
        return {path.stem: path.read_bytes() for path in (out / "output").iterdir()}

    first = printed(20)
    assert first["low"] == b"from C\xff"
    assert first["loud"][:MAX_OUTPUT_BYTES] == ((b"x" * 999 + b"\n") * 66)[:MAX_OUTPUT_BYTES]
    assert first["loud"][MAX_OUTPUT_BYTES:] == b"\n[only the first 64 KiB of output are kept]\n"
    assert printed(40)["loud"] == first["loud"]
    write_bot(tmp_path, "loud", BOLD)
    assert "loud" not in printed(40, replace="loud")
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("on_executor", [False, True])
def test_without_a_folder_output_follows_the_name_of_its_bot(tmp_path, capfd, on_executor):
    bots = {
        name: write_bot(tmp_path, name, f"print('I am {name}\\x1b[2J')\n{BOLD}") for name in "ab"
    }
    with ThreadPoolExecutor(1) as executor:
        playout.tournament("gops", bots, 2, workers=1, executor=executor if on_executor else None)
    out, err = capfd.readouterr()
    assert (out, "\x1b" in err) == ("", False)
    assert sorted(line[:10] for line in err.splitlines()) == ["[a] I am a", "[b] I am b"]


def test_a_bot_that_prints_loses_nothing_to_a_full_stream(tmp_path):
    chatty = write_bot(tmp_path, "chatty", failing("print('thinking')", when="True"))
    program = f"""if True:
        import os, playout
        os.dup2(os.open("/dev/full", os.O_WRONLY), 2)
        found = playout.compare("gops", {chatty!r}, "match", games=20, workers=1)
        print(found.games, found.forfeits, flush=True)"""
    assert run_python("-c", program).stdout == "20 []\n"


@pytest.mark.slow
def test_many_bots_and_workers_keep_within_few_open_files(tmp_path):
    for number in range(20):
        write_bot(tmp_path, f"bot{number}", BOLD.replace("7", str(number)))
    program = """if True:
        import playout, psutil, resource
        resource.setrlimit(resource.RLIMIT_NOFILE, (64, 64))
        counts = []
        def count(*_):
            counts.append(len(psutil.Process().children(recursive=True)))
        found = playout.tournament("gops", ["*.py:bot"], 2, seed=1, workers=256, progress=count)
        print(len(found.bots), len(found.forfeits), sorted(counts)[len(counts) // 2])"""
    finished = run_python("-c", program, cwd=tmp_path)
    assert finished.returncode == 0, finished.stderr
    bots, forfeits, processes = map(int, finished.stdout.split())
    assert (bots, forfeits) == (20, 0)
    assert processes <= 20  # 16 workers and their launcher, and a few that are just ending


def test_no_process_or_file_outlives_a_run(tmp_path):
    bots = [write_bot(tmp_path, name, BOLD) for name in "ab"]
    me = psutil.Process()
    playout.tournament("gops", bots, 10, workers=2)
    children, files = set(me.children(recursive=True)), me.num_fds()
    playout.tournament("gops", bots, 10, workers=2)
    assert set(me.children(recursive=True)) <= children
    assert me.num_fds() <= files


@pytest.mark.filterwarnings("ignore:bot .* forfeited")
def test_a_forfeit_keeps_nothing_of_its_move():
    alive = weakref.WeakSet()
    counts = []

    def wasteful(view, legal, rng):
        counts.append(len(alive))
        alive.add(table := threading.Event())
        return legal[0] if view.round or view.prize > 3 else table.absent

    gc.disable()
    try:
        found = playout.tournament("gops", [wasteful, "match"], 100, seed=1, workers=0)
    finally:
        gc.enable()
    assert found.standings[-1].forfeits > 10
    assert max(counts) <= 2
