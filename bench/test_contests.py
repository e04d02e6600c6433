"""Programs and clocks: docs/performance.md."""

import os
import subprocess
import time

import pytest

import playout
from tests.helpers import ROOT

STARTERS = ROOT / "starters"


@pytest.fixture(scope="module")
def in_cpp(tmp_path_factory):
    built = tmp_path_factory.mktemp("starter") / "bot"
    subprocess.run(["c++", "-O2", "-o", built, STARTERS / "bot.cpp"], check=True)
    return playout.bot("program", command=[built])


def lowest(view, legal, rng):
    return legal[0]


def moves_a_game(game):
    records = (playout.replay(game, "random", seed=1, index=index) for index in range(200))
    return sum(len(record.moves) for record in records) / 400


def comparing(game, first, second, games, **options):
    moves = games * moves_a_game(game)

    def work():
        playout.compare(game, first, second, games=games, seed=1, **{"workers": 1} | options)
        return moves

    return work


@pytest.mark.parametrize(
    ("game", "games"), [("gops", 20_000), ("copenhagen", 3000), ("longshot", 5000)]
)
@pytest.mark.parametrize("language", ["C++", "JavaScript", "Python"])
def test_a_starter(ratio, in_cpp, game, games, language):
    commands = {
        "JavaScript": ["node", STARTERS / "bot.js"],
        "Python": ["python3", STARTERS / "bot.py"],
    }
    bot = playout.bot("program", command=commands[language]) if language in commands else in_cpp
    work, peer = (comparing(game, one, "random", games) for one in (bot, lowest))
    ratio(f"{game}: {language} program to a Python function", work, peer, unit="moves", rounds=3)


@pytest.mark.parametrize("other", ["itself", "a Python function"])
def test_other_opponents(ratio, in_cpp, other):
    opponent = in_cpp if other == "itself" else lowest
    work, peer = (comparing("gops", in_cpp, one, 4000) for one in (opponent, "random"))
    ratio(f"a program against {other}, to random", work, peer, unit="moves", rounds=3)


def test_two_workers(ratio, in_cpp):
    work, peer = (comparing("gops", in_cpp, "random", 50_000, workers=count) for count in (2, 1))
    ratio("a program, two workers to one", work, peer, target=1.7, unit="moves", rounds=3)


@pytest.mark.parametrize(
    ("name", "games"),
    [
        ("program", 20_000),
        ("plain", 100_000),
        ("compiled", 2_000_000),
        ("learned", 5000),
        ("mcts", 30),
    ],
)
def test_the_cost_of_a_clock(ratio, in_cpp, name, games):
    bot = {"program": in_cpp, "plain": lowest, "compiled": playout.compiled(lowest)}.get(name, name)
    work, peer = (comparing("gops", bot, "random", games, time_limit=limit) for limit in (10, None))
    ratio(f"{name} with a time limit, to none", work, peer, unit="moves", rounds=3)


def four_fifths(view, legal, rng):
    while playout.time_left() > 0.01:
        pass
    return legal[0]


def test_waiting_for_a_core_is_not_charged(note):
    def bot(view, legal, rng):
        while playout.time_left() > 0.004:
            pass
        return legal[0]

    options = {"time_limit": 0.02, "workers": 6 * os.cpu_count(), "max_crashes": 1000}
    found = playout.compare("gops", bot, "random", games=400, seed=1, **options)
    note(f"16 ms of 20 ms, with six workers a core: {found.forfeit_counts[0]} forfeits")


def test_a_bot_that_stops_in_time_never_forfeits(note):
    """It takes 200 seconds on two cores."""
    began = time.perf_counter()
    found = playout.compare("gops", four_fifths, "random", games=770, seed=1, time_limit=0.05)
    note(
        f"40 ms of 50 ms, for {13 * found.games:,} moves in {time.perf_counter() - began:.0f} s: "
        f"{found.forfeit_counts[0]} forfeits"
    )
