"""`playout tune`"""

from __future__ import annotations

import json as json_text
import shlex
from typing import TYPE_CHECKING, Annotated, Any

import typer

from playout._base import numbers, specs
from playout._base.flags import BOT_HELP, GameArgument, JsonOption, SeedOption
from playout._base.messages import shown
from playout._base.terminal import print_json, print_table, progress_bar
from playout.cli._options import SchedulerOption, WorkersOption
from playout.cli._placement import placement
from playout.cli._printing import print_problems, say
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
        typer.Option(
            metavar="BOT",
            help="Give it again for a pool. If left out, greedy, or random if the game has "
            "no greedy, or three or more seats move at once.",
        ),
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
            against or None,
            count,
            seed=seed,
            out=out,
            progress=lambda done, _: report(done),
            **where,
        )
    spec = _spec_with(bot, found)
    if json:
        print_json(found.to_dict() | {"bot": spec})
    else:
        _print(found, spec)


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


def _spec_with(typed: str, found: Tuning) -> str:
    """The tuned bot's name would leave out long lists."""
    target, before = specs.parse(typed)
    options = specs.native_options(before, []) if found.bot._is_native else before
    tuned = {key: json_text.dumps(one, separators=(" ", "")) for key, one in found.options.items()}
    texts = options | tuned
    return specs.spec_of(target, {key: texts[key] for key in found.bot._options if key in texts})


def _print(found: Tuning, spec: str) -> None:
    from playout.arena import _wording  # slow to import

    verdict = found.comparison
    rounds = len(found.history)
    say(f"{found.game}, {found.games:,} games in {rounds} generations, seed {found.seed}")
    say()
    for name, value in found.options.items():
        say(f"{name}={json_text.dumps(value, separators=(',', ':'))}")
    say()
    say(f"As a spec: {shlex.quote(spec)}")
    say()
    headers, rows = _wording.comparison_table(verdict)
    print_table([f"the tuned bot, {verdict.games:,} new games", *headers[1:]], rows)
    say()
    pool = ", ".join(verdict.against)
    for who, share in zip(("tuned", "starting"), verdict.pool_win_shares or (), strict=True):
        say(f"the {who} bot won {share * 100:.2f} % against {pool}")
    better = {"first": "The tuned bot is better.", "second": "The starting bot is better."}
    say(better.get(verdict.winner or "", "Neither is clearly better. Try more --games."))
    print_problems("the tuned bot", verdict.problems[0])
