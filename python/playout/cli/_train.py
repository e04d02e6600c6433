"""`playout train`"""

import time
from typing import Annotated, Any

import typer

from playout._base import numbers
from playout._base.flags import JsonOption, SeedOption, ThreadsOption
from playout._base.terminal import print_json, print_note, progress_bar
from playout._base.text import with_interval
from playout.cli._arena import say


def train(
    variants: Annotated[
        list[str],
        typer.Argument(
            metavar="GAME", help="A game with any options; name it again for other options."
        ),
    ],
    out: Annotated[str, typer.Option(metavar="FILE", help="The model. Run it again to resume.")],
    games: Annotated[str, typer.Option(metavar="COUNT", help="Games against itself.")] = "100k",
    seed: SeedOption = None,
    from_model: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="Go on from this model; a game's name is its own."),
    ] = None,
    units: Annotated[
        int | None, typer.Option(help="The size of a new network; 64 if left out.")
    ] = None,
    rate: Annotated[
        float | None, typer.Option(help="The size of the first steps; 0.0003 if left out.")
    ] = None,
    threads: ThreadsOption = None,
    json: JsonOption = False,
) -> None:
    """Train a model by self-play, for `learned`, `expert`, `lookahead` and `mcts`."""
    from playout import learn  # slow to import

    count = numbers.count(games)
    began = time.perf_counter()
    told: set[int] = set()
    with progress_bar("training", count) as report:

        def progress(done: int, history: list[dict[str, Any]]) -> None:
            report(done)
            if history and done < count and len(history) not in told:
                told.add(len(history))
                print_note(_standing(history[-1]))

        model = learn.train(
            variants,
            count,
            seed=seed,
            out=out,
            from_model=from_model,
            units=units,
            rate=rate,
            threads=threads,
            progress=progress,
        )
    if json:
        print_json(model.to_dict())
        return
    say(f"{model.game}, seed {model.seed}, {time.perf_counter() - began:.1f} s")
    for row in model.history[-1:]:
        say(_standing(row))
    say(f"Play it as learned:value={out} or expert:value={out}")


def _standing(row: dict[str, Any]) -> str:
    share, interval = with_interval(row["win_share"], (row["low"], row["high"]), percent=True)
    return f"after {row['games']:,} games it wins {share} against {row['opponent']} ({interval})"
