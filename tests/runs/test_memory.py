"""A per-move bot gets the result of one game at a time, wherever it keeps its memory."""

import functools
import logging
import re
import threading
import types
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq
import pytest

import playout
import playout.rl
from playout._bots.blueprint import Blueprint
from playout._execution.play import memory_check
from tests.helpers import assert_one_line_error, run_cli

GAME = "gops:cards=7"
SOURCE = """\
import random
import threading

import playout


def choose(seen, view, legal, is_due=True):
    if view.round == 0:
        seen.clear()
    seen.append(view.prize + view.seat)
    return legal[sum(seen[::2]) % len(legal)] if is_due else legal[-1]


def is_rare(view):
    return view.past_prizes[:2].tolist() == [7, 6]


class Sound:
    def __init__(self, k=0):
        self.seen = []

    def __call__(self, view, legal, rng):
        return choose(self.seen, view, legal)


class SoundRarely(Sound):
    def __call__(self, view, legal, rng):
        return choose(self.seen, view, legal, is_rare(view))


class InItsClass:
    seen = []

    def __call__(self, view, legal, rng):
        return choose(self.seen, view, legal)


SEEN = []
BOOK = [[(row, column) for column in range(50)] for row in range(3000)]
OWN = random.Random(0)
last_round = 99
HIDDEN = threading.local()
an_object = Sound()


def in_a_global(view, legal, rng, k=0):
    return choose(SEEN, view, legal)


def noted(seen, view, legal):
    seen.append(view.prize + view.seat)
    return legal[sum(seen[::2]) % len(legal)]


def clears_at_the_end(view, legal, rng):
    move = noted(SEEN, view, legal)
    if len(legal) == 1:
        SEEN.clear()
    return move


def clears_when_the_round_falls(view, legal, rng):
    global last_round
    if view.round < last_round:
        SEEN.clear()
    last_round = view.round
    return noted(SEEN, view, legal)


def beside_a_book(view, legal, rng):
    return choose(SEEN, view, legal, bool(BOOK))


def by_chance(view, legal, rng, own=OWN):
    move = choose(SEEN, view, legal)
    return own.choice(legal) if view.round == 5 else move


def by_the_clock(view, legal, rng):
    return by_chance(view, legal, rng, random.SystemRandom())


def rarely(view, legal, rng):
    return choose(SEEN, view, legal, is_rare(view))


def fails_if_misled(view, legal, rng):
    choose(SEEN, view, legal)
    is_the_game = view.past_prizes[:5].tolist() == [7, 6, 5, 4, 3]
    assert not is_the_game or len(SEEN) == view.round + 1
    return legal[-1]


def in_a_library(view, legal, rng):
    return choose(vars(HIDDEN).setdefault("seen", []), view, legal)


@playout.factory
def in_a_closure(game):
    seen = []
    return lambda view, legal, rng: choose(seen, view, legal)


@playout.batched
def batched(views, mask, rng):
    return rng.choice(mask)


def plain(view, legal, rng, k=0):
    return rng.choice(legal)
"""
KINDS = ["in_a_global", "an_object", "InItsClass", "in_a_closure"]
KINDS += ["clears_at_the_end", "clears_when_the_round_falls", "beside_a_book"]


@pytest.fixture(autouse=True)
def bots(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine.py").write_text(SOURCE)


def scores(names, game=GAME, games=60, **options):
    seated = [name if name.startswith(("random", "flat")) else f"mine.py:{name}" for name in names]
    return playout.simulate(game, seated, games, seed=1, per_game=True, **options).scores.tolist()


@pytest.mark.parametrize("rival", ["random", "flat:playouts=200", "batched", "plain"])
@pytest.mark.parametrize("kind", [*KINDS, "in_a_library"])
def test_simulate_against_each_form(kind, rival):
    assert scores([kind, rival], threads=2) == scores(["Sound", rival])


@pytest.mark.parametrize("kind", KINDS)
def test_seats_do_not_share_it(kind):
    assert scores([kind]) == scores(["Sound"])
    three = functools.partial(scores, game=f"{GAME},players=3")
    assert three([kind, "batched", kind]) == three(["Sound", "batched", "Sound"])
    alone, right = (playout.replay(GAME, f"mine.py:{one}", seed=1) for one in (kind, "Sound"))
    assert alone.moves == right.moves


@pytest.mark.parametrize("kind", ["by_chance", "by_the_clock"])
def test_seats_do_not_share_it_where_the_bot_does_not_repeat_itself(kind):
    def first_bids(name):
        run = playout.simulate(GAME, f"mine.py:{name}", 60, seed=1, final_views=True)
        return run.final_views["past_bids"][:, :2, :5].tolist()

    assert first_bids(kind) == first_bids("Sound")


def test_seats_are_parted_though_an_earlier_run_has_left_its_memory_behind():
    scores(["in_a_global", "random"])
    assert scores(["clears_at_the_end"])[1:] == scores(["Sound"])[1:]


@pytest.mark.parametrize("rival", ["mine.py:batched", None])
def test_each_rollout_has_memory_of_its_own(rival):
    view = playout.load(GAME).start(1).view(0)

    def shares(bot):
        return view.evaluate(20, playout.Rng(1), bots=[bot, rival or bot]).tolist()

    assert shares("mine.py:in_a_global") == shares("mine.py:in_a_global") == shares("mine.py:Sound")


def test_a_person_does_not_play_against_seats_that_share_it():
    def played(bot):
        bids = "".join(f"bid {card}\n" for card in range(1, 8))
        return run_cli("play", f"{GAME},players=3", f"mine.py:{bot}", "--seed", 1, input=bids)

    found, right = (re.findall(r"\d+", played(bot).stdout) for bot in ("in_a_global", "Sound"))
    assert found == right != []
    assert_one_line_error(played("in_a_library"), "share memory")


def test_two_bots_of_one_file_do_not_share_it():
    assert scores(["in_a_global", "in_a_global:k=1"]) == scores(["Sound"])


def test_nor_do_two_that_seldom_meet(monkeypatch):
    monkeypatch.setattr(memory_check, "SECONDS_ONCE_CHANGED", 0)
    monkeypatch.setattr(memory_check, "SHARE_OF_TIME", {False: 0, True: 0})

    def shares(bot):
        pool = [*(f"mine.py:plain:k={k}" for k in range(12)), f"{bot}:k=1"]
        found = playout.compare(GAME, bot, "match", against=pool, games=400, seed=1, workers=0)
        return found.pool_win_shares, found.margin

    assert shares("mine.py:in_a_global") == shares("mine.py:Sound")


def test_seats_are_refused_if_it_cannot_be_copied():
    with pytest.raises(playout.BotError, match=r"share memory.*instance of a class"):
        scores(["in_a_library"])
    pool = ["mine.py:plain", "mine.py:in_a_library"]
    with pytest.raises(playout.BotError, match="share memory"):
        playout.compare(GAME, pool[1], "match", against=pool, games=60, seed=1, workers=0)
    three = "copenhagen:players=3"
    Path("hidden.py").write_text(
        "import threading\nLAST = threading.local()\n"
        "def bot(view, legal, rng):\n"
        "    before, LAST.seat = getattr(LAST, 'seat', view.seat), view.seat\n"
        "    return legal[0] if before == view.seat else rng.choice(legal)\n"
    )
    with pytest.warns(UserWarning, match="set aside.*share memory"):
        found = playout.tournament(three, ["hidden.py:bot", "random"], 12, seed=1, workers=1)
    assert list(found.set_aside) == ["hidden.py:bot"]


def _tournament(bot, **options):
    bots = {"mine": bot, "plain": "mine.py:plain", "batched": "mine.py:batched"}
    return playout.tournament(GAME, bots, 400, seed=1, **options).head_to_head


def _collect(bot, **options):
    playout.collect(GAME, [bot, "mine.py:batched"], 600, bot[8:], seed=1, **options)
    return pq.read_table(f"{bot[8:]}/moves")["action"].to_pylist()


COMMANDS = {
    "simulate": lambda bot, **options: scores([bot[8:], "batched"], games=600, **options),
    "compare": lambda bot, **options: (
        playout.compare(GAME, bot, "mine.py:plain", games=600, seed=1, **options).margin
    ),
    "pool": lambda bot, **options: (
        playout.compare(
            f"{GAME},players=3", "match", "greedy", against=bot, games=60, seed=1, **options
        ).pool_win_shares
    ),
    "tournament": lambda bot, **options: _tournament(bot, out=bot[8:], **options),
    "collect": _collect,
    "review": lambda bot, **options: (
        playout.review(GAME, bot, bot, 8, judge="flat:playouts=4", seed=1, **options).loss_per_game
    ),
    "tune": lambda bot, **options: (
        playout.tune(GAME, "flat", {"playouts": 1}, bot, 160, seed=1, **options).options
    ),
}


@pytest.mark.parametrize("workers", [0, 2])
@pytest.mark.parametrize("command", COMMANDS)
def test_in_every_command(command, workers):
    run = functools.partial(COMMANDS[command], workers=workers)
    assert run("mine.py:in_a_global") == run("mine.py:Sound")


@pytest.mark.parametrize("command", ["simulate", "compare", "tournament", "collect"])
def test_games_are_played_again_if_it_shows_late(command, monkeypatch):
    monkeypatch.setattr(memory_check, "SECONDS_ONCE_CHANGED", 60)  # whatever the machine's pace
    run = functools.partial(COMMANDS[command], workers=0)
    assert run("mine.py:rarely") == run("mine.py:SoundRarely")


@pytest.mark.slow
def test_a_failure_that_interleaving_has_caused_does_not_count():
    bots = "mine.py:fails_if_misled", "mine.py:batched"
    assert playout.simulate(GAME, bots, 8000, seed=1).games == 8000
    assert playout.compare(GAME, *bots, games=8000, seed=1, workers=0).forfeits == []


@pytest.mark.parametrize("kind", ["in_a_global", "clears_at_the_end"])
def test_a_folder_of_a_bot_with_several_seats_resumes(kind):
    run = functools.partial(playout.collect, GAME, f"mine.py:{kind}", out="data", seed=1)
    run(games=10)
    found = run(games=20).game_rows.to_table()["score_0"].to_pylist()
    assert found == [first for first, _ in scores(["Sound"], games=20)]


@pytest.mark.parametrize("rival", ["random", "mine.py:batched", None])
def test_a_bot_that_keeps_a_log_sees_each_move_once(rival, capsys, caplog):
    log = [0] * 20_000

    def logs(view, legal, rng):
        print("moving")
        logging.warning("logged")
        log.append(view.round)
        return rng.choice(legal)

    playout.simulate(GAME, [logs, rival or logs], 50, seed=1)
    printed = capsys.readouterr().out.count("moving")
    assert len(log) - 20_000 == printed == len(caplog.records) == 50 * 7 * (1 if rival else 2)
    # Only a batched rival makes it worth interleaving them.
    assert (log[-7:] == [6] * 7) == (rival == "mine.py:batched")


def test_a_bot_that_plays_by_chance_is_not_refused():
    own = np.random.default_rng()
    assert playout.simulate(GAME, lambda view, legal, rng: own.choice(legal), 50).games == 50


def test_an_environment_refuses_such_an_opponent_unless_it_has_one_game():
    playout.rl.gym_env(GAME, opponents="mine.py:in_a_global")
    playout.rl.vector_env(GAME, num_envs=2, opponents="mine.py:Sound")
    with pytest.raises(playout.InputError, match="remembers its game"):
        playout.rl.vector_env(GAME, num_envs=2, opponents="mine.py:in_a_global")
    with pytest.raises(playout.InputError, match="remembers its game"):
        playout.rl.gym_env(f"{GAME},players=3", opponents="mine.py:in_a_global")


class Base:
    __slots__ = ("own",)
    calls = 0

    def count(self):
        type(self).calls += 1
        self.own[0] += 1
        return self.calls, int(self.own[0])


class Derived(Base):
    space = types.SimpleNamespace(items=[])
    lock = threading.Lock()

    @property
    def size(self):
        return len(self.space.items)

    @staticmethod
    def defaults(kept=[]):  # noqa: B006
        kept.append(0)
        return len(kept)

    def count(self):
        self.space.items.append(0)
        with self.lock:
            return *super().count(), self.size, self.defaults()


def test_a_copy_has_its_own_of_all_that_the_bot_can_write_to():
    bot = Derived()
    bot.own = np.zeros(1)
    blueprint = Blueprint(bot.count)
    first, second = blueprint.copy(), blueprint.copy()
    assert [first(), first(), second()] == [(1,) * 4, (2,) * 4, (1,) * 4]
    assert not blueprint.has_changed()
    assert bot.count() == (1,) * 4
    assert blueprint.has_changed()
