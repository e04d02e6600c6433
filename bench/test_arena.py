import itertools
import subprocess
import sys

import pytest

import playout


def bold(view, legal, rng):
    return legal[-1] if view.pot > 7 else rng.choice(legal)


@pytest.mark.parametrize("is_journalled", [False, True])
@pytest.mark.parametrize(
    ("game", "bots", "games"),
    [
        ("gops", ["match", "random", "random"], 20_000_000),
        ("copenhagen:players=2", ["greedy", "random", "random"], 4000),
    ],
)
def test_cost_of_a_tournament(ratio, tmp_path_factory, game, bots, games, is_journalled):
    def tournament():
        out = tmp_path_factory.mktemp("run") if is_journalled else None
        field = dict(zip("abc", bots, strict=True))
        return 3 * playout.tournament(game, field, games, seed=1, workers=1, out=out).games

    def simulate():
        return sum(
            playout.simulate(game, seated, games // 2, seed=1, threads=1).games
            for seated in itertools.permutations(bots, 2)
        )

    label = f"{game.partition(':')[0]} tournament{' with out' * is_journalled} to simulate"
    ratio(label, tournament, simulate, target=round(1 / 1.2, 3), rounds=5)


def test_two_workers(ratio):
    def on(workers):
        bots = [bold, "random"]
        return lambda: playout.tournament("gops", bots, "1M", seed=1, workers=workers).games

    ratio("per-move Python bot, two workers to one", on(2), on(1), target=1.7, rounds=3)


@pytest.mark.parametrize(
    ("label", "games", "options"),
    [("", 10**7, ""), (" with Parquet", 10**6, "per_game=True")],
)
def test_memory(note, tmp_path, label, games, options):
    def peak_megabytes(count):
        code = (
            "import playout; playout.tournament('gops', ['match', 'random'], "
            f"{count}, out={str(tmp_path / str(count))!r}, {options});"
            "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
        )
        return int(subprocess.check_output([sys.executable, "-c", code])) / 1024

    note(
        f"tournament{label}, peak memory: {peak_megabytes(games):.1f} MiB for {games:,} games, "
        f"{peak_megabytes(10 * games):.1f} MiB for ten times as many"
    )
