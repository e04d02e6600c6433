"""`playout solve`"""

import shlex
import sys
import time
from typing import Annotated, Any

import typer

from playout import gops
from playout._base.flags import GameArgument, JsonOption, ThreadsOption
from playout._base.numbers import threads_or_all
from playout._base.paths import path_of
from playout._base.terminal import console, plain, print_json, print_table, progress_bar
from playout._base.text import size_text
from playout._model.loading import load


def solve(
    game: GameArgument,
    objective: Annotated[
        str, typer.Option(metavar="points|win", help="Play for the margin of points, or to win.")
    ] = "points",
    out: Annotated[
        str | None,
        typer.Option(
            metavar="FILE", help="Save the solution here. Run again to go on after an interruption."
        ),
    ] = None,
    threads: ThreadsOption = None,
    json: JsonOption = False,
) -> None:
    """Solve two-player GOPS, and print the best opening bids."""
    threads = threads_or_all(threads)  # off the clock: it may load a library
    began = time.perf_counter()
    try:
        with progress_bar("solving" if out else "solving (no --out: not saved)", None) as report:
            solution = gops.solve(load(game), objective, out=out, threads=threads, progress=report)
    except KeyboardInterrupt:
        if out is not None:
            print("playout: stopped; run the same command again to go on", file=sys.stderr)
        raise
    seconds = time.perf_counter() - began
    if json:
        print_json(_as_dict(solution, out))
        return
    print(f"{solution.game}, objective {solution.objective}")
    print("the chance of each first bid, in %, by first prize\n")
    _print_opening(solution)
    print(f"\n{solution.states:,} states, {seconds:.2f} s")
    if out is not None:
        size = size_text(path_of(out).stat().st_size)
        bot = shlex.quote(f"nash:solution={out}")
        console().print(plain(f"saved in {out} ({size}); the bot {bot} plays it"), soft_wrap=True)


def _as_dict(solution: gops.Solution, out: str | None) -> dict[str, Any]:
    return {
        "game": solution.game.name,
        "options": solution.game.options,
        "objective": solution.objective,
        "states": solution.states,
        "opening": solution.opening.tolist(),
        "out": out,
    }


def _print_opening(solution: gops.Solution) -> None:
    opening = solution.opening
    # Thirteen columns with a decimal do not fit a terminal of 80.
    digits = 1 if console().width >= 7 * len(opening) + 6 else 0
    rows = [
        [str(prize), *(f"{100 * chance:.{digits}f}" if chance > 1e-9 else "·" for chance in row)]
        for prize, row in enumerate(opening, 1)
        if row.any()
    ]
    print_table(["prize", *map(str, range(1, len(opening) + 1))], rows, left=0)


COMMANDS = [solve]
