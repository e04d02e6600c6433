"""Bots that raise, cheat, hang, crash or do not load."""

import os
import signal
import threading

import numpy as np
import pytest

import playout
from tests.arena.tools import (
    BOLD,
    bold,
    deals_that_open_with_13,
    failing,
    is_running,
    start_python,
    wait_until,
    write_bot,
)

SEED = 2
GAMES = 20
BAD_DEALS = deals_that_open_with_13(SEED, GAMES // 2)
LIMIT = 0.5


def play(bot, games=GAMES, **options):
    return playout.tournament("gops", {"bad": bot, "match": "match"}, games, seed=SEED, **options)


def assert_forfeits_the_bad_deals(found, cause, words):
    assert len(BAD_DEALS) == 1
    assert [one.index for one in found.forfeits] == BAD_DEALS * 2
    assert {one.bots for one in found.forfeits} == {("bad", "match"), ("match", "bad")}
    for one in found.forfeits:
        assert (one.bot, one.cause) == ("bad", cause)
        assert words in one.message + one.traceback
    # All other games are those of `random`, and a forfeit is a loss without a score.
    scores, won = [], 0
    for seat in (0, 1):
        bots = ["random", "match"][:: 1 - 2 * seat]
        run = playout.simulate("gops", bots, GAMES // 2, seed=SEED, per_game=True)
        for index in set(range(GAMES // 2)) - set(BAD_DEALS):
            scores.append(run.scores[index, seat])
            won += (run.ranks[index, seat] == 1) / (run.ranks[index] == 1).sum()
    assert found.head_to_head["bad"]["match"] == pytest.approx(won / GAMES)
    assert found.standings[1].mean_score == pytest.approx(sum(scores) / len(scores))


@pytest.mark.parametrize(
    ("how", "cause", "words"),
    [
        ("1 / 0", "error", 'bad.py", line 6, in bot'),
        ("sys.exit(1)", "error", "raised SystemExit"),
        ("return 13", "illegal", "returned 13"),
        ("os._exit(3)", "crash", "exit status 3"),
        ("ctypes.string_at(0)", "crash", 'bad.py", line 6 in bot'),
        pytest.param("raise KeyboardInterrupt", "crash", "ended", marks=pytest.mark.slow),
        pytest.param("os.kill(os.getpid(), 9)", "crash", "Killed", marks=pytest.mark.slow),
    ],
)
def test_a_failure_costs_that_game_alone(tmp_path, how, cause, words):
    found = play(write_bot(tmp_path, "bad", failing(how)), workers=1)
    assert_forfeits_the_bad_deals(found, cause, words)


def test_a_bot_that_hangs_in_c_is_stopped_and_its_line_is_named(tmp_path):
    spec = write_bot(tmp_path, "bad", failing("sum(range(10**15))"))
    found = play(spec, workers=1, time_limit=LIMIT)
    assert_forfeits_the_bad_deals(found, "timeout", 'bad.py", line 6 in bot')


@playout.batched
def batched_crasher(views, mask, rng):
    if ((views["prize"] == 13) & (mask.sum(axis=1) == 13)).any():
        os.abort()
    return rng.choice(mask)


def test_the_game_in_which_a_batched_bot_crashes_is_found():
    assert_forfeits_the_bad_deals(play(batched_crasher, workers=1), "crash", "Aborted")


@pytest.mark.parametrize(
    ("how", "cause", "workers"),
    [
        ("return 13", "illegal", 0),
        ("return 13", "illegal", 1),
        pytest.param("abort()", "crash", 1, marks=pytest.mark.slow),
    ],
)
def test_a_compiled_bot_loses_only_the_late_game_in_which_it_fails(tmp_path, how, cause, workers):
    """The first games are played move by move, and the later ones in the engine's own loop."""
    source = f"""
    import ctypes, playout

    abort = ctypes.CDLL(None).abort
    abort.argtypes, abort.restype = (), None

    @playout.compiled
    def bot(view, legal, rng):
        if len(legal) == 11 and view.prize == 1 and view.past_prizes[:2].sum() == 25:
            {how}
        return rng.choice(legal)
    """
    deals = playout.simulate("gops", ["random", "match"], 2000, seed=SEED, final_views=True)
    prizes = deals.final_views["past_prizes"]
    bad = np.flatnonzero((prizes[:, 2] == 1) & (prizes[:, :2].sum(axis=1) == 25)).tolist()
    assert max(bad) > 500
    found = play(write_bot(tmp_path, "bad", source), 4000, workers=workers)
    assert sorted((one.index, one.cause) for one in found.forfeits) == sorted(
        (index, cause) for index in bad * 2
    )


@pytest.mark.slow
def test_the_game_in_which_a_compiled_bot_hangs_is_found():
    @playout.compiled
    def bot(view, legal, rng):
        while view.prize == 13 and len(legal) == 13 and rng.random() < 2:
            pass
        return rng.choice(legal)

    found = play(bot, workers=1, time_limit=LIMIT, load_limit=120)
    assert_forfeits_the_bad_deals(found, "timeout", "took more than 0.5 s")


def test_the_limit_is_for_a_move_not_for_a_batch(tmp_path):
    source = """
    import playout, time

    @playout.batched
    def bot(views, mask, rng):
        if len(views) > 1:
            time.sleep(60)
        return rng.choice(mask)
    """
    found = play(write_bot(tmp_path, "bad", source), workers=1, time_limit=LIMIT)
    assert (found.forfeits, found.set_aside) == ([], {})


def test_a_worker_that_is_killed_from_outside_costs_no_game(tmp_path):
    once = f"not os.path.exists({str(tmp_path / 'done')!r}) and view.prize == 5"
    how = f"open({str(tmp_path / 'done')!r}, 'w'); os.kill(os.getpid(), signal.SIGKILL)"
    found = play(write_bot(tmp_path, "bad", failing(how, once)), workers=1)
    assert found == play(lambda view, legal, rng: rng.choice(legal), workers=0)
    assert (tmp_path / "done").exists()


@pytest.mark.slow
def test_a_class_of_bots_is_rated_without_the_broken_ones(tmp_path):
    broken = {
        "syntax": ("def bot(:", "SyntaxError"),
        "library": ("import nothing_of_the_kind", "ModuleNotFoundError"),
        "misnamed": ("def robot(view, legal, rng): pass", "did you mean 'robot'"),
        "asks": ("input()", "EOFError"),
        "exits": ("import os; os._exit(7)", "exit status 7) while loading"),
        "sleeps": ("import time; time.sleep(600)", "took more than 3 s while loading"),
        "raises": (failing("1 / 0", "True"), "forfeited 16 of 16 games of its trial"),
        "hangs": (failing("time.sleep(600)", "True"), "hung or crashed in 2 games of its trial"),
    }
    sound = {f"pupil{n}": BOLD.replace("7", str(n % 14)) for n in range(22)}
    for name, source in sound.items():
        write_bot(tmp_path, name, source)
    pattern = [f"{tmp_path}/*.py:bot"]
    expected = playout.tournament("gops", pattern, 8, seed=1, workers=0)
    for name, (source, _) in broken.items():
        write_bot(tmp_path, name, source)
    limits = {"time_limit": 1, "load_limit": 3, "max_crashes": 8}
    found = playout.tournament("gops", pattern, 8, seed=1, workers=2, **limits)
    assert found.standings == expected.standings
    assert set(found.set_aside) == set(broken)
    for name, (_, words) in broken.items():
        assert words in found.set_aside[name]
    assert {one.bot for one in found.forfeits} == {"raises", "hangs"}


def fails_when_behind(view, legal, rng):
    """Gets through its trial against `random` often enough, but not past better bots."""
    return None if view.scores[1] - view.scores[0] > 30 else rng.choice(legal)


def test_a_bot_that_keeps_forfeiting_is_set_aside_early_and_alike_on_any_workers():
    bots = {"bad": fails_when_behind, "match": "match", "random": "random"}
    here, there = (
        playout.tournament("gops", bots, "1M", seed=1, max_forfeit_rate=0.2, workers=workers)
        for workers in (0, 2)
    )
    assert here == there
    assert here.bots == ["match", "random"]
    assert "trial" not in here.set_aside["bad"]
    assert 8 < len(here.forfeits) < 100


def test_games_played_ahead_of_their_round_change_no_verdict():
    def worsens(views, mask, rng):
        return np.where(rng.game_index >= 100, -1, rng.choice(mask))

    bots = {"worsens": playout.batched(worsens), "bold": bold, "random": "random"}
    found = playout.tournament("gops", bots, 2000, seed=1, workers=0)
    assert found.set_aside == {"worsens": "forfeited 624 of 1,024 games"}  # after 256 deals


def test_only_the_first_forfeits_are_kept_but_all_are_counted():
    found = play(lambda *_: None, 600, workers=0, max_forfeit_rate=1)
    assert [one.index for one in found.forfeits] == sorted([*range(50)] * 2)
    assert (found.standings[1].forfeits, found.standings[1].mean_score) == (600, None)


@pytest.mark.slow
@pytest.mark.parametrize("how", ["os._exit(1)", "time.sleep(600)"])
def test_a_bot_that_costs_too_many_processes_is_set_aside(tmp_path, how):
    spec = write_bot(tmp_path, "bad", failing(how, "view.scores[1] > 80"))
    found = play(spec, "1M", workers=2, time_limit=LIMIT, max_crashes=3)
    assert found.set_aside["bad"].startswith("hung")
    assert found.bots == ["match"]
    with pytest.raises(playout.BotError, match="hung or crashed"):
        playout.compare("gops", spec, "match", games="1M", seed=1, time_limit=LIMIT, max_crashes=1)


def test_a_bot_that_cannot_be_sent_says_what_to_do():
    lock = threading.Lock()

    def bot(view, legal, rng):
        with lock:
            return legal[0]

    with pytest.raises(playout.InputError, match="workers=0"):
        play(bot)
    assert play(bot, workers=0).forfeits == []


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
def test_a_hung_worker_ends_with_the_run(tmp_path, stop):
    note = tmp_path / "pid"
    how = f"open({str(note)!r}, 'w').write(str(os.getpid())); sum(range(10**15))"
    spec = write_bot(tmp_path, "bad", failing(how, "True"))
    code = (
        "import playout, signal; signal.signal(signal.SIGINT, signal.default_int_handler);"
        f"playout.compare('gops', {spec!r}, 'match', workers=1)"
    )
    with start_python("-c", code) as run:
        try:
            wait_until(lambda: note.exists() and note.read_text())
            run.send_signal(stop)
            run.wait(60)
        finally:
            run.kill()
    wait_until(lambda: not is_running(int(note.read_text())), 10)


def test_a_second_ctrl_c_does_not_leave_a_hung_worker_behind(tmp_path):
    how = "os.kill(int(os.environ['CALLER']), 2); sum(range(10**15))"
    spec = write_bot(tmp_path, "bad", failing(how, "True"))
    code = f"""
import os, playout, signal
from playout._execution.workers.pool import POOL
os.environ["CALLER"] = str(os.getpid())
signal.signal(signal.SIGINT, signal.default_int_handler)
end = POOL.end
POOL.end = lambda run: (signal.raise_signal(signal.SIGINT), end(run))
try:
    playout.compare("gops", {spec!r}, "match", workers=1)
except KeyboardInterrupt:
    raise SystemExit(7 if signal.getsignal(signal.SIGINT) is signal.default_int_handler else 1)
"""
    with start_python("-c", code) as run:
        try:
            assert run.wait(20) == 7
        finally:
            run.kill()


@pytest.mark.parametrize("workers", [0, 1])
def test_a_change_of_directory_harms_no_other_bot(tmp_path, monkeypatch, workers):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "data.txt").touch()
    lowest = "def bot(view, legal, rng):\n    {}\n    return legal[0]"
    (tmp_path / "a.py").write_text("import os; os.chdir('/')\n" + lowest.format("pass"))
    (tmp_path / "b.py").write_text(lowest.format("open('data.txt').close()"))
    found = playout.tournament("gops", ["a.py:bot", "b.py:bot"], 4, workers=workers)
    assert (found.forfeits, found.set_aside, len(found.standings)) == ([], {}, 2)


def test_a_common_failure_does_not_hide_a_rare_one():
    def shaky(view, legal, rng):
        if view.round == 0 and rng.below(100) < 30:
            return None if rng.below(100) == 0 else 1 / 0
        return legal[0]

    found = play(shaky, 10_000, workers=0)
    errors, illegal = (
        [one.index for one in found.forfeits if one.cause == cause]
        for cause in ("error", "illegal")
    )
    assert len(errors) == 100
    assert max(illegal) > 10 * max(errors)


def test_a_bot_that_is_set_aside_is_warned_of():
    with pytest.warns(UserWarning, match="'lost' was set aside: .*forfeited"):
        playout.tournament("gops", {"lost": lambda *_: 99, "a": "match", "b": "random"}, workers=0)
