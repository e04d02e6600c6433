"""What a balance study costs, and how often it errs."""

import subprocess
import sys
import time

import pytest

import playout
from bench.peers import simulation
from playout._balance.experiments import JUDGED_GAMES, Experiment, ExperimentTask, Meddling
from playout._bots.ref import BotRef
from playout._execution.host import Host
from playout._execution.settings import settings_of
from playout._execution.task import Attempt
from tests.balance import planted

PIG, TIC_TAC_TOE = "playout.examples.pig:Pig", "playout.examples.tic_tac_toe:TicTacToe"
SMALL_GAMES = [PIG, TIC_TAC_TOE] + [
    f"playout.examples.{one}"
    for one in ("connect_four:ConnectFour", "love_letter:LoveLetter", "gops:Gops")
]
BUILT_IN_GAMES = [
    "gops",
    "gops:players=3",
    "copenhagen",
    "copenhagen:players=4",
    "longshot",
    "longshot:players=4",
    "longshot:players=8",
]


def short(spec):
    return spec.rpartition(":")[2] if "examples" in spec else spec


def counting(game, bot, games, judge):
    bots = (BotRef.of(bot, game),)
    experiment = Experiment("self", "bot")
    task = ExperimentTask(settings_of(game, 1), bots, range(games), experiment, Meddling(), judge)
    return lambda: task.do(Host(), Attempt()).counts.deals


@pytest.mark.parametrize("bot", ["trained", "greedy", "random"])
@pytest.mark.parametrize("spec", ["gops", "copenhagen", "longshot", PIG, TIC_TAC_TOE])
def test_counting(ratio, spec, bot):
    """The trained bot's games are judged too. Of a quick bot's, a study judges only the first."""
    game, label = playout.load(spec), f"counting {short(spec)}, {bot} / simulate"
    judge, games = None, 10_000 if spec == "copenhagen" else 100_000
    if bot == "trained":
        judge = playout.train(game, 6000, seed=1)
        bot, games = judge.bot, JUDGED_GAMES if spec == TIC_TAC_TOE else 1000
    elif bot not in game.bots:
        pytest.skip("it has no such bot")
    ratio(label, counting(game, bot, games, judge), simulation(game, bot, games), 0.5, rounds=5)


@pytest.mark.parametrize("spec", SMALL_GAMES + BUILT_IN_GAMES)
def test_seconds_with_defaults(note, spec):
    command = [sys.executable, "-m", "playout", "balance", spec, "--seed", "1", "--workers", "2"]
    playout.load(spec)  # so that its machine code is in the cache
    began = time.perf_counter()
    title = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split("\n")[
        0
    ]
    seconds, target = time.perf_counter() - began, 15 if spec in SMALL_GAMES else 60
    note(f"{title}: {seconds:.1f} s, target {target}: {'met' if seconds < target else 'MISSED'}")


def test_memory(note):
    def peak(games):
        code = (
            "import playout, resource;"
            f"playout.balance('longshot', games={games}, training=1000, seed=1);"
            "print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024)"
        )
        return int(subprocess.check_output([sys.executable, "-c", code]))

    note(f"balance longshot: {peak(2500)} MB at 2,500 games, and {peak(25_000)} MB at 25,000")


def test_false_findings(note):
    runs = 100
    studies = (playout.balance(planted.Sound, games=1000, seed=2000 + run) for run in range(runs))
    false = [study.findings for study in studies if study.findings]
    note(f"a sound game has a finding in {len(false)} of {runs} studies, target 1 in 20: {false}")
