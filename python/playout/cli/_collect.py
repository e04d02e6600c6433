"""`playout collect`"""

import time
from typing import Annotated

import typer

from playout._base import numbers
from playout._base.flags import GameArgument, JsonOption, SeedOption, ThreadsOption
from playout._base.terminal import print_json, progress_bar
from playout._base.text import size_text
from playout.cli._options import BotsArgument, GamesOption, ProcessesOption, SchedulerOption
from playout.cli._placement import placement
from playout.cli._positions import FromOption, StepOption, start_from
from playout.cli._printing import say


def collect(
    game: GameArgument,
    out: Annotated[str, typer.Option(metavar="FOLDER", help="Run it again to resume or grow.")],
    bots: BotsArgument = None,
    games: GamesOption = "10k",
    seed: SeedOption = None,
    explore: Annotated[
        float, typer.Option(metavar="CHANCE", help="How often a move is random, from 0 to 1.")
    ] = 0.0,
    fields: Annotated[
        list[str] | None,
        typer.Option(metavar="NAMES", help="Fields of the view to keep, with commas between."),
    ] = None,
    moves: Annotated[bool, typer.Option(help="Keep a row for each move too.")] = True,
    position: FromOption = None,
    step: StepOption = None,
    threads: ThreadsOption = None,
    workers: ProcessesOption = None,
    scheduler: SchedulerOption = None,
    json: JsonOption = False,
) -> None:
    """Play many games, and store them and their moves as Parquet."""
    from playout._run import data  # slow to import

    count = numbers.count(games)
    start = start_from(game, position, step)
    names = [name for typed in fields or () for name in typed.replace(",", " ").split()]
    began = time.perf_counter()
    with placement(scheduler, workers) as place, progress_bar("collecting", count) as report:
        found = data.collect(
            game,
            bots or "random",
            count,
            out,
            seed=seed,
            explore=explore,
            fields=names,
            moves=moves,
            start=start,
            threads=threads,
            progress=report,
            **place,
        )
    if json:
        print_json(found.to_dict())
        return
    origin = "" if start is None else ", from a position"
    say(f"{found.game}, {', '.join(found.bots)}, seed {found.seed}{origin}")
    for kind, rows in ("games", found.games), ("moves", found.moves):
        if rows:
            size = sum(file.stat().st_size for file in (found.folder / kind).glob("*.parquet"))
            say(f"{rows:,} {kind} in {out.rstrip('/')}/{kind}, {size_text(size)}")
    say(f"{time.perf_counter() - began:.2f} s")
