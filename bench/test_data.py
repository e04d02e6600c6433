"""Collecting games and reading them back."""

import itertools
import subprocess
import sys

import pytest

import playout
from bench.peers import simulation


@pytest.fixture
def collecting(tmp_path):
    folders = (tmp_path / str(number) for number in itertools.count())

    def work(game, bots, games, unit="games", **options):
        return lambda: getattr(
            playout.collect(game, bots, games, next(folders), seed=1, threads=1, **options), unit
        )

    return work


@pytest.mark.parametrize(("game", "target"), [("copenhagen", 0.25), ("longshot", 0.4)])
def test_collect_with_moves(ratio, collecting, game, target):
    ratio(f"collect {game}, greedy", collecting(game, "greedy", 20_000), target=target)


def test_collect_without_moves(ratio, collecting):
    ratio("collect gops, moves=False", collecting("gops", "random", 10**7, moves=False), target=90)


@pytest.mark.parametrize(("fields", "target"), [([], 200), (["scores"], 100)])
def test_rows_of_moves(ratio, collecting, fields, target):
    work = collecting("longshot:players=3", "random", 30_000, "moves", fields=fields)
    ratio(f"collect longshot, three random, fields={fields}", work, target=target, unit="rows")


@pytest.mark.parametrize("game", playout.games())
def test_batches(ratio, tmp_path, game):
    data = playout.collect(game, "random", {"copenhagen": 3000}.get(game, 10_000), tmp_path, seed=1)

    def by_replay():
        views = 0
        for index in range(200):
            record = playout.replay(game, "random", seed=1, index=index)
            for state, (seat, _) in zip(record.states(), record.moves, strict=False):
                state.view(seat)
                views += 1
        return views

    def batches():
        return sum(map(len, data.batches(shuffle=1)))

    ratio(f"batches of {game}, shuffled / replay", batches, by_replay, 20, "views")


@pytest.mark.parametrize(
    ("game", "bot", "games"),
    [
        ("gops", "greedy", 200_000),
        ("copenhagen", "greedy", 5000),
        ("longshot", "greedy", 10_000),
        ("gops", "random", 5_000_000),
        ("copenhagen", "random", 100_000),
        ("longshot", "random", 200_000),
    ],
)
def test_start(ratio, game, bot, games):
    start = playout.load(game).start(1)

    def work():
        return playout.simulate(game, bot, games, seed=1, threads=1, start=start).games

    ratio(f"{game}, {bot}, start= / without", work, simulation(game, bot, games), 0.95)


def test_memory(note, tmp_path):
    def peak(statement):
        status = "open('/proc/self/status').read()"
        program = f"import playout; {statement}; print({status}.split('VmHWM:')[1].split()[0])"
        return int(subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path)) // 1024

    for games in 50_000, 500_000:
        writing = peak(f"playout.collect('longshot', 'random', {games}, '{games}', seed=1)")
        reading = peak(f"sum(map(len, playout.load_data('{games}').batches(shuffle=1)))")
        note(f"Long Shot, {games:,} games: collect peaks at {writing} MiB, batches at {reading}")
