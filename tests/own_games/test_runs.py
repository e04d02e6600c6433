"""Every way of running, on games of a user's own."""

import enum
import pickle
import sys
import time
import warnings
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq
import pytest

import playout
from playout import rules
from playout._execution import settings
from playout.errors import RulesError
from playout.rules import NOBODY, OWNER, PLAYERS, Cards, Deck, Int, Option, Rules
from tests.helpers import games_of, run_python

DECK = Deck([1, 2, 3, 4])
MOVES = 40
COAST, DIVE = 0, 1


class Trap(enum.IntEnum):
    NONE = 0
    FAILING_DIVE = 1
    ENDLESS_DIVE = 2
    ENDLESS_COAST = 3  # after a whole game without a dive, which random play never finds
    RARE_DEAL = 4


class Dive(Rules):
    """Its fields are called like a view's method and like the columns of a data set."""

    trap = Option(0, 0, 4)
    stock = Cards(DECK, NOBODY, full=True)
    hands = Cards(DECK, OWNER)[PLAYERS]
    row = Int(-3 * MOVES, 1, start=0)[PLAYERS]
    row_0 = Int(0, 7, start=7)
    step = Int(0, MOVES)
    action = Int(0, 1)
    view_action = Int(0, 9, start=9)

    def setup(self, chance):
        for seat in range(self.players):
            self.stock.deal(self.hands[seat], chance)
        if self.trap == Trap.RARE_DEAL and chance.below(500) == 0:
            self.action = 2

    def legal(self, seat, offer):
        offer.coast()
        offer.dive()

    @rules.action()
    def coast(self, seat, chance):
        while self.trap == Trap.ENDLESS_COAST and self.step == MOVES - 1 and self.action == 0:
            pass
        self.end_turn()

    @rules.action()
    def dive(self, seat, chance):
        while self.trap == Trap.ENDLESS_DIVE:
            pass
        self.row[seat] -= 1 + chance.below(3)
        self.action = 2 if self.trap == Trap.FAILING_DIVE else 1
        self.end_turn()

    def end_turn(self):
        self.step += 1
        self.turn = 1 - self.turn
        self.over = self.step == MOVES

    def score(self, seat):
        return max(self.hands[seat]) - self.row[seat]


def line_with(text):
    return next(
        at for at, line in enumerate(Path(__file__).read_text().splitlines(), 1) if text in line
    )


def dive(trap=Trap.NONE):
    return playout.load(Dive, trap=int(trap))


def coaster(view, legal, rng):
    return COAST


@playout.batched
def batched_coaster(views, mask, rng):
    return np.full(len(views), COAST)


def scout(view, legal, rng):
    return int(view.after(rng, whole_turn=False)[DIVE]["row"][0] < view.row[0] - 1)


compiled_scout = playout.compiled(scout)


@playout.factory
def batched_scout(game):
    @playout.batched
    def move(views, mask, rng):
        after = game.after(views, mask, rng, whole_turn=False)[2]
        return (after["row"][DIVE::2, 0] < views["row"][:, 0] - 1).astype(int)

    return move


def sampler(view, legal, rng):
    view.sample(rng).apply(view.seat, DIVE)
    return COAST


compiled_sampler = playout.compiled(sampler)


def evaluator(view, legal, rng):
    view.evaluate(1, rng, bots=batched_coaster)
    return COAST


def depth(view):
    return view.row[1] - view.row[0]


@playout.batched
def batched_depth(views):
    return views["row"][:, 1] - views["row"][:, 0]


DEPTHS = [depth, batched_depth, playout.compiled(depth)]
SCOUTS = [scout, batched_scout, compiled_scout]
LOOKERS = {
    "per move": scout,
    "batched": batched_scout,
    "compiled": compiled_scout,
    "sample": sampler,
    "compiled sample": compiled_sampler,
    "evaluate": evaluator,
    "mcts": "mcts:iterations=10",
    "value": playout.bot("lookahead", value=depth),
    "batched value": playout.bot("mcts", iterations=10, value=batched_depth),
    "compiled value": playout.bot("lookahead", value=DEPTHS[2]),
}


def assert_failed_dive(run):
    with pytest.raises(RulesError) as caught:
        run()
    error = pickle.loads(pickle.dumps(caught.value))
    facts = error.file, error.line, error.function, error.action
    assert facts == (__file__, line_with("self.action = 2 if"), "dive", "dive")
    assert str(error).count("in dive") == 1
    assert dive(Trap.FAILING_DIVE).from_dict(error.position).to_act == (error.seat,)
    with pytest.raises(RulesError) as again:
        error.replay()
    assert again.value.line == error.line
    return error


@pytest.mark.early
def test_all_forms_of_a_bot_play_the_same_games():
    first, *others = (games_of(dive(), [one, "random"], 20) for one in SCOUTS)
    assert others == [first, first]
    record = playout.replay(dive(), [compiled_scout, "random"], seed=1, index=7)
    assert list(record.scores) == first[0][7]


def test_all_forms_of_a_value_play_the_same_games():
    bots = (playout.bot("lookahead", value=one) for one in DEPTHS)
    first, *others = (games_of(dive(), [one, "random"], 5) for one in bots)
    assert others == [first, first]
    assert all(own > other for own, other in first[0])


def test_games_of_one_name_do_not_share_a_bots_machine_code():
    class Other(Rules):
        row = Int(-500, 500, start=-300)[PLAYERS]

        def legal(self, seat, offer):
            offer.stop()

        @rules.action()
        def stop(self, seat, chance):
            self.row[seat] -= 50
            self.over = self.row[seat] < -350

        def score(self, seat):
            return 0

    Other.__name__ = Dive.__name__
    advice = []
    for game in dive(), playout.load(Other):
        for value in depth, DEPTHS[2]:
            view = game.start(1).view(0)
            advice.append(
                playout.advise(view, playout.bot("lookahead", value=value), seed=1).opinions
            )
    assert (advice[1], advice[3]) == (advice[0], advice[2])


@pytest.mark.parametrize("bot", LOOKERS)
def test_a_failure_of_the_rules_is_not_that_of_the_bot_that_looked_ahead(bot):
    game, bots = dive(Trap.FAILING_DIVE), [LOOKERS[bot], coaster]
    assert_failed_dive(lambda: playout.simulate(game, bots, games=4))
    assert_failed_dive(lambda: playout.compare(game, *bots, games=4, workers=0))
    error = assert_failed_dive(lambda: playout.replay(game, bots, seed=5, index=3))
    assert (error.seed, error.game_index) == (5, 3)


def test_a_rollout_is_not_called_a_game_of_some_seed():
    view = dive(Trap.FAILING_DIVE).start(1).view(0)
    assert assert_failed_dive(lambda: view.evaluate(2, bots=coaster)).seed is None


def tunable(view, legal, rng, caution=1.0):
    return scout(view, legal, rng)


@playout.factory
def rehearser(game):
    game.start(0).apply(0, DIVE)
    return coaster


RUNS = {
    "factory": lambda game, out: playout.compare(game, rehearser, coaster, games=4, workers=1),
    "tune": lambda game, out: playout.tune(
        game, tunable, {"caution": 1.0}, coaster, 1000, workers=1
    ),
    "advise": lambda game, out: playout.advise(game.start(1).view(0), LOOKERS["value"]),
    "simulate": lambda game, out: playout.simulate(game, batched_scout, games=4, workers=1),
    "tournament": lambda game, out: playout.tournament(
        game, [batched_scout, coaster], games=4, workers=1, out=out
    ),
    "check": lambda game, out: playout.check(game, batched_scout, games=4),
    "review": lambda game, out: playout.review(game, coaster, coaster, 1, judge=LOOKERS["mcts"]),
    "collect": lambda game, out: playout.collect(game, batched_scout, 4, out, workers=1),
}


@pytest.mark.parametrize("run", RUNS)
def test_a_failure_of_the_rules_reaches_the_caller_whole(run, tmp_path):
    assert_failed_dive(lambda: RUNS[run](dive(Trap.FAILING_DIVE), tmp_path))


def test_a_data_set_keeps_the_games_before_a_failure(tmp_path):
    done = [0]
    with pytest.raises(RulesError) as caught:
        playout.collect(
            dive(Trap.RARE_DEAL), "random", 10_000, tmp_path, seed=1, progress=done.append
        )
    assert 0 < done[-1] <= caught.value.game_index
    assert pq.read_table(tmp_path / "games")["index"].to_pylist() == list(range(done[-1]))


def test_fields_take_no_column_of_a_data_set(tmp_path):
    fields = ["row", "row_0", "step", "action", "view_action"]
    data = playout.collect(dive(), "random", 5, tmp_path, seed=1, fields=fields)
    rows = pq.read_table(tmp_path / "moves").to_pydict()
    [batch] = data.batches(5 * MOVES)
    views = batch.views
    expected = {
        "action": batch.actions,
        "row_0": views["row"][:, 0],
        "view_row_0": views["row_0"],
        "view_step": views["step"],
        "view_action": views["action"],
        "view_view_action": views["view_action"],
    }
    assert {name: rows[name] for name in expected} == {k: v.tolist() for k, v in expected.items()}


def test_a_review_finds_the_moves_that_lose():
    review = playout.review(dive(), coaster, coaster, 2, judge="mcts:iterations=50", seed=1)
    assert review.worst


def test_workers_take_the_same_game_from_the_disk():
    dtype = dive().view_dtype

    def bot(view, legal, rng):
        assert view.game.view_dtype == dtype
        assert view.game._type.is_compiled
        assert "playout._jit.game.linking" not in sys.modules
        return COAST

    assert games_of(dive(), bot, 4, workers=1) == games_of(dive(), coaster, 4)


def test_a_bot_that_loads_the_class_in_its_worker_gets_the_same_game():
    def bot(view, legal, rng):
        assert playout.load(Dive) == view.game
        return COAST

    assert games_of(dive(), bot, 1, workers=1) == games_of(dive(), coaster, 1)


def test_a_time_limit_does_not_blame_a_bot_that_looks_into_an_endless_move(monkeypatch):
    monkeypatch.setattr(settings, "RULES_SECONDS", 0.2)
    with pytest.raises(RulesError, match="never ends") as caught:
        playout.compare(dive(Trap.ENDLESS_DIVE), sampler, coaster, games=2, time_limit=0.2)
    assert caught.value.function == "dive"


class Coaster:
    def __call__(self, view, legal, rng):
        return COAST


@pytest.mark.parametrize(
    "bot",
    [coaster, Coaster, batched_coaster, playout.compiled(coaster)],
    ids=["per move", "class", "batched", "compiled"],
)
def test_a_time_limit_does_not_blame_a_bot_whose_move_is_endless(bot, monkeypatch):
    monkeypatch.setattr(settings, "RULES_SECONDS", 0.2)
    bots = {"one": bot, "other": bot}
    with pytest.raises(RulesError, match=r"one move of '\w+', in game \d of seed 1"):
        playout.tournament(
            dive(Trap.ENDLESS_COAST), bots, games=2, seed=1, time_limit=0.2, workers=1
        )


def test_a_time_limit_still_holds_for_a_bot():
    def sleeper(view, legal, rng):
        time.sleep(60 * (view.step == 4))
        return COAST

    result = playout.check(dive(), sleeper, games=2, time_limit=0.2)
    assert {one.cause for one in result.forfeits} == {"timeout"}


SCRIPT = """
import playout
from playout.rules import PLAYERS, Int, Option, Rules, action

class Count(Rules):
    is_endless = Option(0, 0, 1)
    row = Int(0, 20)[PLAYERS]

    def legal(self, seat, offer):
        offer.add(1)
        offer.add(2)

    @action(points=[1, 2])
    def add(self, seat, points, chance):
        while self.is_endless:
            pass
        self.row[seat] += points + chance.below(2)
        self.over = self.row[seat] > 9
        self.turn = 1 - seat

    def score(self, seat):
        return self.row[seat]

@playout.compiled
def keen(view, legal, rng):
    return int(view.after(rng, whole_turn=False)[1].row[0] > view.row[0] + 2)

@playout.compiled
def lead(view):
    return view.row[0] - view.row[1]
"""
PLAIN = {"NUMBA_DISABLE_JIT": "1"}


def test_a_plain_class_of_main_plays_alike_here_and_on_workers():
    main = """
bots = {"keen": keen, "ahead": playout.bot("lookahead", value=lead), "random": "random"}
here, there = (playout.tournament(Count, bots, games=10, seed=1, workers=n) for n in (0, 1))
assert here == there and not here.forfeits
"""
    finished = run_python("-c", SCRIPT + main, env=PLAIN)
    assert finished.returncode == 0, finished.stderr


ENDLESS_RUNS = [
    "playout.simulate(game, threads=2)",
    "playout.compare(game, 'random', 'mcts', workers=2)",
    "playout.tune(game, 'mcts', {'iterations': {'low': 2, 'high': 9}}, workers=2)",
]


def test_endless_plain_rules_do_not_outlast_ctrl_c():
    main = f"""
import os, signal, threading
game = playout.load(Count, is_endless=1)
for run in {ENDLESS_RUNS}:
    threading.Timer(0.4, os.kill, [os.getpid(), signal.SIGINT]).start()
    try:
        eval(run)
    except KeyboardInterrupt:
        print("stopped")
"""
    finished = run_python("-c", SCRIPT + main, env=PLAIN, timeout=60)
    assert finished.stdout.split() == ["stopped"] * len(ENDLESS_RUNS), finished.stderr


@pytest.mark.slow
def test_on_dask():
    from distributed import Client

    cluster = {"n_workers": 1, "threads_per_worker": 1, "dashboard_address": None}
    bots = [batched_scout, coaster, "random", "mcts:iterations=4"]
    with warnings.catch_warnings(action="ignore"), Client(host="127.0.0.1", **cluster) as client:
        there = {"executor": client.get_executor()}
        first, second = (
            playout.tournament(dive(), bots, games=4, seed=1, **place)
            for place in (there, {"workers": 0})
        )
        assert first == second
        for bot in batched_scout, "random":
            failing = dive(Trap.FAILING_DIVE)
            assert_failed_dive(lambda: playout.compare(failing, bot, "random", games=4, **there))  # noqa: B023
