"""`playout train`"""

import time
from typing import Annotated, Any

import typer

from playout._base import numbers
from playout._base.flags import JsonOption, SeedOption, ThreadsOption
from playout._base.terminal import print_json, print_note, progress_bar
from playout._base.text import with_interval
from playout.cli._options import FromModelOption
from playout.cli._printing import say


def train(
    variants: Annotated[
        list[str],
        typer.Argument(
            metavar="GAME", help="A game with any options; name it again for other options."
        ),
    ],
    out: Annotated[str, typer.Option(metavar="FILE", help="The model. Run it again to resume.")],
    games: Annotated[str, typer.Option(metavar="COUNT", help="Games to learn from.")] = "100k",
    against: Annotated[
        list[str] | None,
        typer.Option(metavar="BOT", help="Learn to beat it; repeat it for more."),
    ] = None,
    objective: Annotated[
        str, typer.Option(metavar="NAME", help="With --against: play for the win, or for points.")
    ] = "win",
    seed: SeedOption = None,
    from_model: FromModelOption = None,
    units: Annotated[
        int | None, typer.Option(help="The size of a new network; 64 if left out.")
    ] = None,
    rate: Annotated[
        float | None, typer.Option(help="The size of the first steps; mostly 0.0003 if left out.")
    ] = None,
    threads: ThreadsOption = None,
    json: JsonOption = False,
) -> None:
    """Train a model for `learned` and `expert`, by self-play or against bots."""
    from playout import learn  # slow to import

    count = numbers.count(games)
    began = time.perf_counter()
    told: set[int] = set()
    with progress_bar("training", count) as report:

        def progress(done: int, history: list[dict[str, Any]]) -> None:
            report(done)
            if history and done < count and len(history) not in told:
                told.add(len(history))
                for row in _last_check(history):
                    print_note(_standing(row))

        model = learn.train(
            variants,
            count,
            against=against or None,
            objective=objective,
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
    for row in _last_check(model.history):
        say(_standing(row))
    say(f"Play it as learned:value={out} or expert:value={out}")


def _last_check(history: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """It has a row for each opponent."""
    return [row for row in history if row["games"] == history[-1]["games"]]


def _standing(row: dict[str, Any]) -> str:
    share, interval = with_interval(row["win_share"], (row["low"], row["high"]), percent=True)
    margin = f", with a margin of {row['margin']:+.2f}" if "margin" in row else ""
    won = f"it wins {share} against {row['opponent']} ({interval})"
    return f"after {row['games']:,} games {won}{margin}"
