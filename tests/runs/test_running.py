"""Every command plays the bots and the game that it was begun with, wherever it plays them."""

import dataclasses
import signal
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import playout
from playout._model import registry
from tests.arena.tools import failing, write_bot
from tests.report.tools import command as run_command
from tests.runs.tools import GAME, MINE, SCALED, WITHOUT, call, write_mine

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
    with pytest.warns(UserWarning, match="forfeited 200 of 200"):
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


def test_ctrl_c_reaches_a_long_game_of_self_play():
    """The alarm stands in for Ctrl-C. One of these games would take minutes."""

    def interrupt(*_):
        raise KeyboardInterrupt

    before, began = signal.signal(signal.SIGALRM, interrupt), time.monotonic()
    signal.setitimer(signal.ITIMER_REAL, 0.5)
    try:
        with pytest.raises(KeyboardInterrupt):
            playout.train("gops:players=3,deals=100", units=512, threads=2, seed=1)
    finally:
        signal.signal(signal.SIGALRM, before)
    assert time.monotonic() - began < 10


@dataclasses.dataclass(frozen=True)
class ShortGops:
    cards: int
    model_path = None

    @property
    def info(self):
        return registry.game_type("gops").info | {"name": "short_gops"}

    def engine(self, options):
        return registry.game_type("gops").engine({**options, "cards": self.cards})


def test_a_game_that_is_registered_at_run_time_reaches_the_workers(monkeypatch):
    monkeypatch.setattr(registry, "_types", dict(registry._types))
    registry.register(ShortGops(7))
    with pytest.raises(playout.InputError, match="another game is called 'short_gops'"):
        registry.register(ShortGops(5))
    ours, theirs = (
        playout.tournament(game, [SCALED, "match"], 40, seed=1, out=game[:4], workers=1)
        for game in ("short_gops", GAME)
    )
    assert (ours.game.name, ours.standings) == ("short_gops", theirs.standings)
    assert playout.load_tournament("shor") == ours
