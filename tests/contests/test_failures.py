"""Programs that go wrong, and what becomes of their processes."""

import os
import re
import signal
import sys
import warnings

import pytest

import playout
from tests.arena.tools import deals_that_open_with_13, failing, start_python, wait_until, write_bot
from tests.contests.tools import alive_in, at_13, by_seed, heard_in, pids_in, program
from tests.helpers import assert_one_line_error, run_cli

pytestmark = pytest.mark.filterwarnings("ignore:bot .* (forfeited|was set aside)")
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="it needs /proc")

DEALS = deals_that_open_with_13(1, 100)[0] + 2
PIG = "playout.examples.pig:Pig:target=10"

# One child in its group, and one that leaves it and loses its parent.
CHILDREN = """
note_pid(subprocess.Popen(["sleep", "600"]).pid)
if not (child := os.fork()):
    os.setsid()
    note_pid(subprocess.Popen(["sleep", "600"]).pid)
    os._exit(0)
os.waitpid(child, 0)
signal.signal(signal.SIGTERM, signal.SIG_IGN)
"""


@pytest.mark.parametrize(
    ("mistake", "cause", "words"),
    [
        ("print('thinking...', flush=True)", "error", ["'thinking...'", "log to stderr"]),
        ("print('bid 5', flush=True)", "error", ["'bid 5'", "double quotes"]),
        ("print(json.dumps({'action': 1}, indent=1), flush=True)", "error", ["on one line"]),
        ("os.write(1, b'\\xff\\xfe4\\0\\n')", "error", ["UTF-8"]),
        ("os.write(1, b'[' * 100000 + b'\\n')", "error", ["not JSON"]),
        ("os.write(1, b'9' * 100000 + b'\\n')", "error", ["'999"]),
        ("say(99)", "illegal", ["'99'", "not a legal action"]),
        ("say(-2)", "illegal", ["'-2'", "not a legal action"]),
        ("say(2**32 + action)", "illegal", ["not a legal action"]),
        ("say(1.0)", "illegal", ["'1.0'", "is no action"]),
        ("say(True)", "illegal", ["'true'", "is no action"]),
        ("say({'move': 1})", "illegal", ['{"action": 4}']),
        ("say('bid 14')", "illegal", ["names no action"]),
        ("while True: print('x' * 999, end='')", "error", ["1 MiB", "'xxx"]),
        ("while True: print('\\n' * 999)", "error", ["1 MiB"]),
        ("time.sleep(600)", "timeout", ["took more than 0.5 s", "flush"]),
        ("print(1, end='', flush=True); time.sleep(600)", "timeout", ["'1' with no newline"]),
        ("time.sleep(0.7); say(action)", "timeout", ["took more than 0.5 s"]),
        ("sys.exit(3)", "crash", ["exit status 3"]),
        ("1 / 0", "crash", ["exit status 1", "ZeroDivisionError"]),
        ("os.kill(os.getpid(), signal.SIGSEGV)", "crash", ["Segmentation fault"]),
        ("os.killpg(0, signal.SIGKILL)", "crash", ["Killed"]),
    ],
)
def test_a_mistake_costs_that_game_alone(mistake, cause, words, tmp_path):
    def twin(view, legal, rng):
        return -1 if view.prize == 13 and len(legal) == 13 else by_seed(view, legal, rng)

    [deal] = deals_that_open_with_13(1, DEALS)
    options = {"games": 2 * DEALS, "seed": 1, "workers": 1}
    bot = program(tmp_path, at_13(mistake))
    found = playout.compare("gops", bot, "greedy", time_limit=0.5, **options)
    expected = playout.compare("gops", twin, "greedy", **options | {"workers": 0})
    assert (found.win_share, found.margin) == (expected.win_share, expected.margin)
    assert [(one.index, one.cause) for one in found.forfeits] == [(deal, cause)] * 2
    assert found.problems == ((), ())
    first = found.forfeits[0]
    assert all(word in first.message for word in words), first.message
    assert 'sent {"type": "move"' in first.traceback
    assert len(first.traceback) < 4000
    assert alive_in(tmp_path) == []


def test_the_other_program_hears_how_a_forfeited_game_has_ended(tmp_path):
    broken, sound = program(tmp_path / "a", at_13("sys.exit(1)")), program(tmp_path / "b")
    found = playout.compare("gops", broken, sound, games=2 * DEALS, seed=1, workers=1)
    assert found.forfeit_counts == (2, 0)
    assert {"type": "end", "scores": [0, 0], "ranks": [1, 2]} in heard_in(tmp_path / "b")[0]


@pytest.mark.parametrize(
    ("parts", "words"),
    [
        pytest.param({"hello": "print('{}')"}, ["hello", "flush"], marks=on_linux),
        pytest.param({"move": "print(action)"}, ["its move", "flush"], marks=on_linux),
        ({"setup": "print('Welcome!', flush=True)"}, ["'Welcome!'", "stderr"]),
        ({"hello": "say(0)"}, ["answered hello with '0'"]),
        ({"setup": "import no_such_library"}, ["hello", "no_such_library"]),
        ({"other": "say({})"}, ["start and end take no answer"]),
        ({"move": "print(f'{action}\\n{action}', flush=True)"}, ["without being asked"]),
        ({"other": "if message['type'] == 'end': break"}, ["must go on"]),
        ({"move": "say(0)"}, ["not with its place"]),
        ({"move": "os.close(1); time.sleep(600)"}, ["closed its stdout"]),
    ],
)
def test_the_usual_mistakes_end_a_simulation_with_their_cause(parts, words, tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    with pytest.raises(playout.BotError) as raised:
        playout.simulate("gops", [program(tmp_path, **parts), "random"], games=5, seed=1)
    assert all(word in str(raised.value) for word in words), raised.value
    assert alive_in(tmp_path) == []


def test_a_program_keeps_its_process_when_a_python_bot_crashes(tmp_path):
    crashing = write_bot(
        tmp_path, "crashing", failing("os._exit(1)", "view.prize == 13 and view.round == 1")
    )
    found = playout.compare("gops", crashing, program(tmp_path), games=40, seed=1, workers=1)
    assert found.forfeit_counts[0] > 0
    for messages in heard_in(tmp_path):
        assert re.fullmatch("h(sm+e)*", "".join(one["type"][0] for one in messages))


def test_stray_output_is_not_taken_for_a_generator(tmp_path):
    bot = program(tmp_path, "print(action, *['done'] * (len(legal) == 1), sep='\\n', flush=True)")
    found = playout.compare("gops:cards=4", bot, "random", games=8, seed=1, workers=1)
    assert (found.forfeit_counts, found.problems) == ((4, 0), ((), ()))


def test_with_no_clock_its_patience_ends_a_hang(tmp_path):
    spec = program(tmp_path, "time.sleep(0.3); say(action)").name + ",patience=0.1"
    with pytest.raises(playout.BotError, match=r"more than 0\.1 s .* patience gives it longer"):
        playout.simulate("gops", [spec, "random"], games=1)
    assert playout.compare("gops:cards=2", spec, "random", games=2, time_limit=60).forfeits == []


def test_check_shows_the_exchange(tmp_path):
    bot = program(tmp_path, "print('oops\\x1b[2J', file=sys.stderr, flush=True); say('pass')")
    finished = run_cli("check", "gops", bot.name, "--seed", 1)
    assert finished.returncode == 1
    for text in 'sent {"type": "start", "seat": ', '"seconds": 10}', 'got  "pass"', "oops\\x1b":
        assert text in finished.stdout


def test_one_that_always_hangs_or_never_loads_is_soon_set_aside(tmp_path):
    bots = {
        "hangs": program(tmp_path / "a", "time.sleep(600)"),
        "asleep": program(tmp_path / "b", setup="time.sleep(600)"),
        "greedy": "greedy",
        "random": "random",
    }
    found = playout.tournament("gops", bots, 1000, seed=1, time_limit=0.05, load_limit=1)
    assert found.bots == ["greedy", "random"]
    assert "took more than 1 s to answer hello" in found.set_aside["asleep"]
    assert len(pids_in(tmp_path / "a")) <= 8
    assert alive_in(tmp_path / "a") == alive_in(tmp_path / "b") == []


@on_linux
def test_memory_limit(tmp_path):
    bot = program(tmp_path, at_13("hoard = b'x' * 300_000_000; time.sleep(600)"))
    found = playout.compare("gops", bot, "random", games=2 * DEALS, seed=1, memory_limit="100MB")
    assert [one.cause for one in found.forfeits] == ["memory"] * 2


@pytest.mark.parametrize(
    ("spec", "words"),
    [
        ("program:command=no-such-tool x", "not on the PATH"),
        ("program:command=./gone", "no such file"),
        ("program:command=entry.py", "not executable"),
        ("program:command=a_script", "write ./a_script"),
        ("program:command=A=1 sh a_script", "`env`"),
        (f"program:command={sys.executable} gone.py", "gone.py is not in"),
        ("program:command=sh 'x", "cannot be split"),
        ("program:command=sh,directory=gone", "is not a folder"),
        ("program:command=", "1 to 1,000 words"),
        ("program:command=sh,depth=2", "no option 'depth'"),
        ("program", "needs its command"),
        ("program:./a_script", "program:command="),
        ("./a_script", "program:command=./a_script"),
    ],
)
def test_a_missing_command_stops_the_run_before_it_starts(spec, words, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    sound = program(tmp_path)
    (tmp_path / "a_script").touch(0o755)
    with pytest.raises(playout.InputError) as raised:
        playout.tournament("gops", [sound, spec], out="run")
    assert words in str(raised.value)
    assert pids_in(tmp_path) == []
    assert not (tmp_path / "run").exists()


def test_a_missing_command_is_one_line():
    assert_one_line_error(run_cli("simulate", "gops", "program:command=no-such-tool"), "PATH")


@on_linux
@pytest.mark.parametrize("workers", [0, 2])
def test_nothing_outlives_the_run(workers, tmp_path):
    bot = program(tmp_path, setup=CHILDREN, parting="time.sleep(600)")
    playout.compare("gops", bot, "random", games=20, seed=1, workers=workers)
    assert len(pids_in(tmp_path)) >= 3
    assert alive_in(tmp_path) == []


@on_linux
@pytest.mark.parametrize("workers", [0, 1])
@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT])
def test_nothing_outlives_a_killed_run(workers, how, tmp_path):
    bot = program(tmp_path, "note_pid(os.getpid())\nwhile True: pass", setup=CHILDREN)
    run = start_python("-m", "playout", "compare", "gops", bot.name, "random", "--workers", workers)
    try:
        wait_until(lambda: len(pids_in(tmp_path)) >= 4)
        run.send_signal(how)
        run.wait(30)
        wait_until(lambda: not alive_in(tmp_path), 10)
    finally:
        run.kill()
        for pid in alive_in(tmp_path):
            os.kill(pid, signal.SIGKILL)


def test_a_bot_that_is_dropped_ends_its_program(tmp_path):
    view, bot = playout.load("gops").start(1).view(0), program(tmp_path)
    for seed in range(3):
        bot(view, view.legal, playout.Rng(seed))
    assert len(alive_in(tmp_path)) == len(pids_in(tmp_path)) == 1
    del bot
    assert alive_in(tmp_path) == []


def test_stderr_is_kept_by_bot_and_a_flood_of_it_blocks_nothing(tmp_path):
    loud = program(tmp_path / "a", "print('x' * 20000, file=sys.stderr); say(action)")
    polite = program(tmp_path / "b", parting="print('goodbye', file=sys.stderr)")
    found = playout.tournament("gops", {"loud": loud, "polite": polite}, 20, out=tmp_path / "run")
    assert found.forfeits == []
    kept = {path.stem: path.read_text() for path in (tmp_path / "run/output").iterdir()}
    assert set(kept["polite"].split()) == {"goodbye"}
    assert kept["loud"].startswith("xxx")
    assert len(kept["loud"]) < 70_000


def test_one_with_a_generator_of_its_own_is_reported(tmp_path):
    bot = program(tmp_path, "say(legal[os.urandom(1)[0] % len(legal)])")
    [problem] = playout.check("gops", bot, games=20, seed=1).problems
    assert problem.startswith("does not repeat itself")


class TestFolder:
    @pytest.fixture
    def run(self, tmp_path):
        bot = program(
            tmp_path,
            "say(legal[(weight + helper.SHIFT + hidden) % len(legal)])",
            setup="import helper\nweight = int(Path(sys.argv[1]).read_text().split()[0])\n"
            "hidden = int(Path(__file__).with_name('hidden').read_text())\n"
            "with open(sys.argv[2], 'a') as log: log.write('begun')",
        )
        for name, text in ("helper.py", "SHIFT = 0"), ("weights", "1"), ("hidden", "0"):
            (tmp_path / name).write_text(text)
        bots = {"v": f"{bot.name} {tmp_path}/weights {tmp_path}/notes.txt", "random": "random"}
        return lambda games: playout.tournament("gops", bots, games, seed=1, out=tmp_path / "run")

    def test_an_unchanged_program_goes_on_though_it_writes_a_log(self, run):
        run(10)
        with warnings.catch_warnings(action="error"):
            assert run(20).games == run(30).games - 10

    @pytest.mark.parametrize("name", ["entry.py", "helper.py", "weights", "hidden"])
    def test_a_changed_one_is_refused(self, run, name, tmp_path):
        run(10)
        with (tmp_path / name).open("a") as file:
            file.write("1" if name == "hidden" else "\n# the same play")
        why = "other moves" if name == "hidden" else "other code"
        with pytest.raises(playout.InputError, match=why):
            run(20)

    def test_opening_it_starts_nothing(self, run, tmp_path):
        found, started = run(10), pids_in(tmp_path)
        assert playout.load_tournament(tmp_path / "run") == found
        assert run_cli("report", tmp_path / "run", "--html", tmp_path / "r.html").returncode == 0
        assert pids_in(tmp_path) == started


def test_a_program_that_is_edited_during_the_run_stops_it(tmp_path):
    bot = program(tmp_path, at_13("open(__file__, 'a').write('# new'); sys.exit(1)"))
    with pytest.raises(playout.InputError, match="changed or removed after the run began"):
        playout.compare("gops", bot, "random", games=2 * DEALS, seed=1, workers=1)


@on_linux
@pytest.mark.parametrize("kept", [None, 1])
def test_a_quick_program_gets_its_own_cores_back_once_it_thinks(kept, tmp_path):
    cores = sorted(os.sched_getaffinity(0))[:kept]
    move = (
        "moves += 1\n"
        "if moves == 2000:\n"
        "    time.sleep(0.2)\n"
        "    print(sorted(os.sched_getaffinity(0)), file=open(__file__ + '.cores', 'w'))\n"
        "say(action)"
    )
    bot = program(tmp_path, move, setup=f"moves = 0; os.sched_setaffinity(0, {cores})")
    playout.simulate("gops", [bot, "random"], games=160)
    assert (tmp_path / "entry.py.cores").read_text().strip() == str(cores)


def test_a_crash_is_quoted_by_its_error_and_not_by_what_follows(tmp_path):
    dying = "sys.exit('Error: oops' + '\\n    at frame' * 20 + '\\nNode.js v20')"
    with pytest.raises(playout.BotError, match="its stderr has 'Error: oops'"):
        playout.simulate("gops", [program(tmp_path, dying), "random"], games=1)


@pytest.mark.parametrize("slip", ["say(0)", "sys.exit(1)"])
def test_a_study_forgives_a_program_that_insists_on_a_withheld_action(slip, tmp_path):
    def study(bot):
        sizes = {"games": 4 if "exit" in slip else 200, "training": 8}
        return playout.balance(PIG, bots={"mine": bot}, seed=1, workers=0, **sizes).table()

    def rolls_once(view, legal, rng):
        return int(view.at_stake > 0)

    move = f"action = int(view['at_stake'] > 0)\nsay(action) if action in legal else {slip}"
    assert study(program(tmp_path, move)) == study(rolls_once)
    assert "exit" in slip or len(pids_in(tmp_path)) < 20
