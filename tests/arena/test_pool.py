"""`compare` against a pool, with a threshold, and with a folder."""

import json
import shutil
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import playout
from playout._execution.play.seatings import against_pool
from tests.arena.tools import BOLD, bold, contents, failing, jobs_in, write_bot
from tests.helpers import SAMPLES, assert_one_line_error
from tests.report.tools import command

THREE = "gops:players=3"


def lowest(view, legal, rng):
    return legal[0]


@pytest.mark.parametrize(
    ("game", "bots", "deals"),
    [
        ("gops", ["match", "random", "random", "match", "greedy"], 200),
        (THREE, [bold, "match", lowest, "random"], 30),
        ("longshot:players=4", ["random", "greedy", "random", "greedy"], 20),
    ],
)
def test_it_is_the_games_that_replay_plays(game, bots, deals):
    game = playout.load(game)
    block = against_pool(game, 2, len(bots) - 2)
    found = playout.compare(
        game, *bots[:2], against=bots[2:], games=deals * len(block), seed=3, workers=0
    )
    won, scores, places = np.zeros((2, deals)), np.zeros(2), {}
    for index in range(deals):
        for place in range(len(block)):
            seating = block.seating(place, 3, index)
            side = min(seating.players)
            seat = seating.players.index(side)
            seated = [bots[one] for one in seating.players]
            record = playout.replay(game, seated, seed=3, index=index, rotation=seating.rotation)
            won[side, index] += (record.ranks[seat] == 1) / record.ranks.count(1) / game.players
            scores[side] += record.scores[seat] / game.players / deals
            company = [one for one in seating.players if one > 1], seating.rotation
            assert places.setdefault((index, seat), company) == company
    assert len(places) == deals * game.players == found.games / 2
    assert found.pool_win_shares == pytest.approx(won.mean(axis=1))
    assert found.gain == pytest.approx((won[0] - won[1]).mean())
    assert found.win_share == pytest.approx((1 + found.gain) / 2)
    assert found.margin == pytest.approx(scores[0] - scores[1])
    error = (won[0] - won[1]).std() / deals**0.5
    assert (
        1.8 * error < (found.gain_interval[1] - found.gain_interval[0]) / 2 < 2 * error + 4 / deals
    )


def test_each_seat_is_drawn_evenly_and_by_itself():
    block = against_pool(playout.load("longshot:players=3"), 2, 3)
    drawn = Counter(block.seating(0, 1, index).players[1:] for index in range(9000))
    assert len(drawn) == 9
    assert all(900 < times < 1100 for times in drawn.values())


def test_equal_bots_share_their_luck():
    found = playout.compare(THREE, "random", "random", against=["random", "match"], games=600)
    assert (found.gain, found.margin, found.winner, found.passed) == (0, 0, None, None)
    assert found.against == ("random (opponent 1)", "match")


def test_processes_and_an_executor_give_the_same_and_a_crash_forfeits(tmp_path):
    crashes = write_bot(tmp_path, "crashes", failing("os._exit(3)"))
    raises = write_bot(tmp_path, "raises", failing("1 / 0"))

    def run(third, **where):
        pool = {"against": ["greedy", lowest, third], "games": 180, "seed": 1}
        with pytest.warns(UserWarning, match=r"\.py:bot' forfeited"):
            return playout.compare(THREE, bold, "match", **pool, **where)

    here = run(raises, workers=0)
    with ThreadPoolExecutor(2) as executor:
        assert run(raises, executor=executor) == here
    crashed = run(crashes, workers=1)
    assert (crashed.gain, crashed.forfeit_counts) == (here.gain, (0, 0))
    assert [(one.index, one.cause) for one in crashed.forfeits] == [
        (one.index, "crash") for one in here.forfeits
    ]
    assert here.pool_forfeits == len(here.forfeits) > 0
    first = here.forfeits[0]
    seated = [{"bold": bold, "lowest": lowest}.get(name, name) for name in first.bots]
    with pytest.raises(playout.BotError, match="ZeroDivisionError"):
        playout.replay(THREE, seated, seed=1, index=first.index, rotation=first.rotation)


@pytest.mark.parametrize("broken", [(0, 1), (1,), (4,)])
def test_games_that_are_mostly_forfeited_pass_no_change(broken):
    bots = [(lambda view, legal, rng: 99) if at in broken else "random" for at in range(5)]
    with pytest.raises(playout.BotError, match=r"forfeited most of its games.*returned 99"):
        playout.compare("gops", *bots[:2], against=bots[2:], at_least=-0.01, seed=1, workers=0)


def test_an_opponent_that_does_not_repeat_itself_is_named():
    unseeded = np.random.default_rng()

    def erratic(view, legal, rng):
        return legal[unseeded.integers(len(legal))]

    with pytest.warns(UserWarning, match="'erratic' does not repeat itself"):
        playout.compare(THREE, bold, "match", against=[erratic, "greedy"], games=60, workers=0)


def test_a_threshold_ends_a_useless_change_early():
    same = {"against": "greedy", "seed": 1}
    assert playout.compare(THREE, "random", "random", **same).games > 99_000
    useless = playout.compare(THREE, "random", "random", at_least=0.02, **same)
    assert (useless.passed, useless.winner) == (False, None)
    assert useless.games < 8000
    assert useless.gain_interval[1] < 0.02
    assert playout.compare(THREE, "random", "random", at_least=-0.02, **same).passed is True


@pytest.mark.parametrize("size", [{}, {"games": 20_000}])
def test_the_threshold_is_a_gain(size):
    def passed(at_least):  # `match` wins 93 % of its games
        return playout.compare("gops", "match", "random", at_least=at_least, seed=1, **size).passed

    assert (passed(0.84), passed(0.89)) == (True, False)


def test_more_confidence_takes_more_games_or_a_wider_interval():
    def run(**options):
        return playout.compare("gops", "greedy", "match", seed=1, **options)

    assert run(confidence=0.999999).games > run().games == run(confidence=0.95).games
    usual, sure = (run(games=100_000, confidence=level) for level in (0.95, 0.99))
    for name in "interval", "margin_interval":
        widths = [np.ptp(getattr(one, name)) for one in (usual, sure)]
        assert widths[1] / widths[0] == pytest.approx(2.576 / 1.960, rel=0.01)


@pytest.mark.parametrize(
    ("flags", "status", "word"),
    [
        (["--at-least", "0.1"], 0, "Passed"),
        (["--at-least", "0.99"], 1, "Failed"),
        (["--at-least", "0.1", "--max-games", "12"], 3, "Undecided"),
        (["--max-games", "12"], 0, "Neither"),
    ],
)
def test_the_exit_status_is_the_verdict(flags, status, word):
    call = "compare", THREE, "match", "random", "--against", "random", "--against", "greedy"
    finished = command(*call, "--seed", 1, *flags)
    assert (finished.returncode, word in finished.stdout) == (status, True)
    finished = command(*call, "--seed", 1, *flags, "--json")
    assert finished.returncode == status
    assert json.loads(finished.stdout)["passed"] == {"Passed": True, "Failed": False}.get(word)


def kept(folder, first=bold, **options):
    usual = {"against": ["greedy", "random"], "seed": 1, "workers": 0, "out": folder}
    return playout.compare(THREE, first, "random", **usual | options)


def test_a_folder_resumes_and_gives_what_a_new_run_would(tmp_path):
    def stop(done, total):
        if done > 400:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        kept(tmp_path, at_least=0.1, progress=stop)
    assert jobs_in(tmp_path) > 1
    for options in {"at_least": 0.1}, {"games": 3000}, {"games": 600}, {"confidence": 0.9}:
        assert kept(tmp_path, seed=None, **options) == kept(None, **options)
        jobs = jobs_in(tmp_path)
        kept(tmp_path, **options)
        assert jobs_in(tmp_path) == jobs


def test_a_folder_is_not_mixed_with_another_run(tmp_path):
    spec, out = write_bot(tmp_path, "mine", BOLD), tmp_path / "run"
    kept(out, spec, games=60)
    before = contents(out)
    for change in {"seed": 2}, {"against": "greedy"}, {"against": None}, {"first": "match"}:
        with pytest.raises(playout.InputError, match="was begun with"):
            kept(out, **{"first": spec, "games": 60} | change)
    write_bot(tmp_path, "mine", BOLD.replace("7", "8"))
    with pytest.raises(playout.InputError, match=r"changed since.*use another `out`"):
        kept(out, spec, games=60)
    with pytest.raises(playout.InputError, match="holds a comparison, not a tournament"):
        playout.tournament(THREE, ["match", "random"], out=out)
    assert contents(out) == before


def test_a_folder_of_format_1_resumes(tmp_path):
    folder = shutil.copytree(SAMPLES / "half-comparison-1", tmp_path / "run")
    jobs = jobs_in(folder)
    assert kept(folder, "match", games=192).games == 192
    assert jobs_in(folder) == jobs
    assert kept(folder, "match", games=600) == kept(None, "match", games=600)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"against": []}, "empty pool"),
        ({"out": ""}, "out is empty"),
        ({"against": 7}, "against must be one bot or a list"),
        ({"against": ["greedy"] * 201}, "1 to 200 bots"),
        ({"against": [bold] * 31}, "at most 30 Python bots"),
        ({"against": "gredy"}, "gredy"),
        *(({"at_least": bad}, "at_least.*0.01 is one point") for bad in (1, -1, 5, np.nan, "1")),
        *(({"confidence": bad}, "confidence.*0.95") for bad in (95, 1, 0.05, None, True)),
    ],
)
def test_bad_input(options, words):
    with pytest.raises(playout.InputError, match=words):
        playout.compare("gops", "match", "random", **options)


def test_a_mistake_is_not_taken_for_a_verdict():
    assert_one_line_error(
        command("compare", "gops", "match", "random", "--at-least", 2), "at_least"
    )
