import itertools
import subprocess
import sys
import time
from collections import Counter

import pytest

import playout
from bench.peers import simulation
from bench.sweep import bots as own
from tests.arena.resampled import review_of_totals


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


@pytest.mark.parametrize("workers", [1, 2])
@pytest.mark.parametrize(("game", "games"), [("gops", 200_000), ("copenhagen", 10_000)])
def test_cost_of_a_process_for_each_bot(ratio, game, games, workers):
    def on(count):
        bots = [own.plain, own.reading]
        return lambda: playout.tournament(game, bots, games, seed=1, workers=count).games

    ratio(f"{game}, two Python bots, workers={workers} to 0", on(workers), on(0), rounds=3)


@pytest.mark.parametrize(
    ("game", "games"), [("gops", 5_000_000), ("copenhagen", 100_000), ("longshot", 400_000)]
)
def test_cost_of_comparing_a_compiled_bot(ratio, game, games):
    bots = [own.compiled, "random"]

    def compare():
        return playout.compare(game, *bots, games=games, seed=1, workers=1).games

    peer = simulation(game, bots, games)
    ratio(f"{game}, compare of a compiled bot to simulate", compare, peer, rounds=3)


MIXED = "'gops:players=3', ['match', 'random', 'greedy', 'lookahead'], {}, tables='mixed'"


@pytest.mark.parametrize(
    ("call", "games"),
    [
        ("tournament('gops', ['match', 'random'], {}, out='run')", 10**7),
        ("tournament('gops', ['match', 'random'], {}, out='run', per_game=True)", 10**6),
        (f"tournament({MIXED}, out='run')", 10**5),
        ("compare('gops', 'match', 'random', against=['match', 'random'], games={})", 10**7),
        ("review('gops:cards=8', 'random', games={}, judge='nash:objective=win')", 10**5),
    ],
)
def test_memory(note, tmp_path_factory, call, games):
    def peak_megabytes(count):
        code = (
            f"import playout; playout.{call.format(count)};"
            "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
        )
        folder = tmp_path_factory.mktemp("memory")
        return int(subprocess.check_output([sys.executable, "-c", code], cwd=folder)) / 1024

    note(
        f"{call.format(games)}: {peak_megabytes(games):.1f} MiB at the peak, and "
        f"{peak_megabytes(10 * games):.1f} MiB for ten times the games"
    )


@pytest.mark.parametrize(
    ("game", "bots", "games"),
    [
        ("gops", ["match", "random", "random", "match"], 40_000_000),
        ("gops:players=3", ["match", "greedy", "random", "greedy"], 1_000_000),
        ("copenhagen:players=4", ["greedy", "random", "greedy", "random"], 4000),
        ("longshot:players=8", ["greedy", "random", "greedy", "random", "greedy"], 8192),
    ],
)
def test_cost_of_a_pool(ratio, game, bots, games):
    """The peer plays each way to fill the seats equally often, as the pool does in the mean."""
    players = playout.load(game).players
    companies = Counter(itertools.product(bots[2:], repeat=players - 1))
    each = games / (2 * companies.total())

    def compare():
        options = {"against": bots[2:], "games": games, "seed": 1, "workers": 1}
        return playout.compare(game, *bots[:2], **options).games

    def simulate():
        return sum(
            playout.simulate(game, [bot, *company], round(each * times), seed=1, threads=1).games
            for bot in bots[:2]
            for company, times in companies.items()
        )

    ratio(f"{game}, compare with a pool to simulate", compare, simulate, target=0.8, rounds=5)


@pytest.mark.parametrize(
    ("game", "bots", "games", "target"),
    [
        ("gops:players=3", ["match", "random"] * 2, 12_000_000, 1300),
        ("copenhagen:players=4", ["greedy", "random"] * 3, 2400, 0.33),
        ("longshot:players=8", ["greedy", "random"] * 6, 3200, 0.33),
    ],
)
def test_cost_of_mixed_tables(ratio, game, bots, games, target):
    game, field = playout.load(game), {f"{at:02}": bot for at, bot in enumerate(bots)}

    def tournament():
        found = playout.tournament(game, field, games, tables="mixed", seed=1, workers=1)
        return sum(one.games for one in found.standings) / game.players

    ratio(f"{game}, mixed tables", tournament, target=target, rounds=5)


@pytest.mark.parametrize(
    ("game", "judge", "games"),
    [
        *((game, "expert", 20) for game in ("gops", "copenhagen", "longshot")),
        *((game, "mcts", 10) for game in ("gops", "copenhagen", "longshot")),
        *((game, "learned", 200) for game in ("gops", "copenhagen", "longshot")),
    ],
)
def test_cost_of_a_review(ratio, game, judge, games):
    """The peer is the judge's move in each of the same positions."""
    mover, rng = playout.bot(judge), playout.Rng(1)
    views = [
        state.view(seat)
        for index, seat in itertools.product(range(games // 2), range(2))
        for record in [playout.replay(game, "greedy", seed=1, index=index, rotation=seat)]
        for state, move in zip(record.states(), record.moves, strict=False)
        if move[0] == seat and len(state.legal(seat)) > 1
    ]

    def review():
        return review_of_totals(game, "greedy", games=games, judge=judge, seed=1, threads=1).moves

    def play():
        return len([mover(view, view.legal, rng) for view in views])

    ratio(f"{game}, review to moves of {judge}", review, play, 0.333, unit="moves", rounds=1)


@pytest.mark.parametrize("game", ["gops", "copenhagen", "longshot"])
def test_cost_of_playing_the_worst_moves_out(note, game):
    seconds = []
    for review in review_of_totals, playout.review:
        began = time.process_time()
        review(game, "greedy", "learned", games=20, seed=1, threads=1)
        seconds.append(time.process_time() - began)
    note(f"{game}: playouts add {seconds[1] / seconds[0] - 1:.0%} to {seconds[0]:.1f} s")


def test_a_review_on_two_threads(ratio):
    def on(threads):
        return lambda: (
            playout.review("copenhagen", "greedy", games=10, seed=1, threads=threads).moves
        )

    ratio("review, two threads to one", on(2), on(1), target=1.7, unit="moves", rounds=3)
