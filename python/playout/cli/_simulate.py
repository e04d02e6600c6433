"""`playout simulate`"""

import time

from playout._base import numbers
from playout._base.flags import GameArgument, JsonOption, SeedOption, ThreadsOption
from playout._base.native import build_info
from playout._base.terminal import print_json, print_table, progress_bar
from playout._base.text import clock_notes, printable, with_interval
from playout._model.loading import game_to_start
from playout._model.result import Result
from playout._run.simulate import simulate as simulate_games
from playout.cli._options import BotsArgument, GamesOption, ProcessesOption, SchedulerOption
from playout.cli._placement import placement
from playout.cli._positions import FromOption, StepOption, start_from


def simulate(
    game: GameArgument,
    bots: BotsArgument = None,
    games: GamesOption = "10k",
    seed: SeedOption = None,
    position: FromOption = None,
    step: StepOption = None,
    threads: ThreadsOption = None,
    workers: ProcessesOption = None,
    scheduler: SchedulerOption = None,
    json: JsonOption = False,
) -> None:
    """Play many games, and print the results by seat."""
    count = numbers.count(games)
    threads = numbers.threads_or_all(threads)  # off the clock: it may load a library
    start = start_from(game, position, step)
    with placement(scheduler, workers) as place, progress_bar("playing", count) as report:
        rules = game_to_start(game, start)  # off the clock: it may be compiled
        began = time.perf_counter()
        result = simulate_games(
            rules,
            bots or "random",
            count,
            seed=seed,
            threads=threads,
            progress=report,
            start=start,
            **place,
        )
        seconds = time.perf_counter() - began
    if json:
        print_json(result.to_dict())
    else:
        _print(result, seconds)


def _print(result: Result, seconds: float) -> None:
    origin = "" if result.start is None else ", from a position"
    print(f"{printable(str(result.game))}, {result.games:,} games, seed {result.seed}{origin}\n")
    rows = [
        (
            str(seat),
            bot,
            *with_interval(result.win_share[seat], result.win_share_interval[seat], percent=True),
            *with_interval(result.mean_score[seat], result.mean_score_interval[seat]),
        )
        for seat, bot in enumerate(result.bots)
    ]
    print_table(
        ["seat", "bot", "win share", "95 % interval", "mean score", "95 % interval"], rows, 2
    )
    print(f"\ndraws {result.draw_rate * 100:.2f} %, mean length {result.mean_length:.2f}")
    for note in clock_notes(result.by_clock):
        print(printable(note))
    print(
        f"{seconds:.2f} s, {result.games / seconds:,.0f} games a second "
        f"on the {build_info()['cpu']} path"
    )
