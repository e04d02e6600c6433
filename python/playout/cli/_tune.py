"""`playout tune`"""

from __future__ import annotations

import json as json_text
from typing import TYPE_CHECKING, Annotated, Any

import typer

from playout._base import numbers, specs
from playout._base.flags import BOT_HELP, GameArgument, JsonOption, SeedOption
from playout._base.messages import shown
from playout._base.terminal import print_json, print_table, progress_bar
from playout._base.text import with_interval
from playout.cli._arena import SchedulerOption, WorkersOption, placement, print_problems, say
from playout.errors import InputError

if TYPE_CHECKING:
    from playout.learn import Tuning

_FORMS = "NAME=START, NAME=[START,START] or NAME=LOW..HIGH"


def tune(
    game: GameArgument,
    bot: Annotated[str, typer.Argument(metavar="BOT", help=f"The bot to tune: {BOT_HELP}.")],
    space: Annotated[
        list[str], typer.Argument(metavar="OPTION", help=f"What to tune, each as {_FORMS}.")
    ],
    against: Annotated[
        list[str] | None,
        typer.Option(metavar="BOT", help="greedy if left out; give it again for a pool."),
    ] = None,
    games: Annotated[str, typer.Option(metavar="COUNT", help="For all candidates.")] = "200k",
    seed: SeedOption = None,
    out: Annotated[
        str | None, typer.Option(metavar="FOLDER", help="Run it again to resume.")
    ] = None,
    workers: WorkersOption = None,
    scheduler: SchedulerOption = None,
    json: JsonOption = False,
) -> None:
    """Find the numeric options under which a bot wins most."""
    from playout import learn  # slow to import

    count, axes = numbers.count(games), _space(space)
    with progress_bar("tuning", count) as report, placement(scheduler, workers) as where:
        found = learn.tune(
            game,
            bot,
            axes,
            against or "greedy",
            count,
            seed=seed,
            out=out,
            progress=lambda done, _: report(done),
            **where,
        )
    if json:
        print_json(found.to_dict())
    else:
        _print(found)


def _space(typed: list[str]) -> dict[str, Any]:
    space: dict[str, Any] = {}
    for text in typed:
        name, _, value = (part.strip() for part in text.partition("="))
        if not name or not value:
            raise InputError(f"an option to tune is {_FORMS}, unlike {shown(text)}")
        if name in space:
            raise InputError(f"the option {name} is given twice")
        ends = [specs.python_value(specs.Typed(end.strip()), True) for end in value.split("..", 1)]
        space[name] = ends[0] if len(ends) == 1 else {"low": ends[0], "high": ends[1]}
    return space


def _print(found: Tuning) -> None:
    verdict = found.comparison
    rounds = len(found.history)
    say(f"{found.game}, {found.games:,} games in {rounds} generations, seed {found.seed}")
    say()
    for name, value in found.options.items():
        say(f"{name}={json_text.dumps(value, separators=(',', ':'))}")
    say()
    rows = [("win share", *with_interval(verdict.win_share, verdict.interval, percent=True))]
    print_table([f"against the start, {verdict.games:,} new games", "mean", "95 % interval"], rows)
    say()
    better = {"first": "The tuned bot is better.", "second": "The starting bot is better."}
    say(better.get(verdict.winner or "", "Neither is clearly better. Try more --games."))
    print_problems("the tuned bot", verdict.problems[0])
