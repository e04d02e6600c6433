"""`playout balance`"""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

import typer

from playout._base import specs
from playout._base.flags import BOT_HELP, GameArgument, JsonOption, SeedOption
from playout._base.messages import shown
from playout._base.terminal import print_json, print_table, progress_bar
from playout.cli._file_kinds import PAGE
from playout.cli._options import SchedulerOption, WorkersOption
from playout.cli._outputs import guarded_outputs
from playout.cli._placement import placement
from playout.cli._printing import say, say_wrapped
from playout.errors import InputError

if TYPE_CHECKING:
    from playout._balance import Study


def balance(
    game: GameArgument,
    vary: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME=VALUES",
            help="Such as target=8..16, target=8..16:2 or players=2,4; repeat it for a grid.",
        ),
    ] = None,
    bot: Annotated[
        list[str] | None,
        typer.Option(
            "--bot",
            metavar="BOT",
            help=f"Repeat it, from the weak bot to the strong one: trained, {BOT_HELP}.",
        ),
    ] = None,
    games: Annotated[
        str | None,
        typer.Option(
            metavar="COUNT", help="For each bot and variant; by the game's size if left out."
        ),
    ] = None,
    training: Annotated[
        str | None,
        typer.Option(metavar="COUNT", help="Games of training for each variant; likewise."),
    ] = None,
    seed: SeedOption = None,
    out: Annotated[
        str | None,
        typer.Option(metavar="FOLDER", help="Run it again to resume, or to add variants."),
    ] = None,
    workers: WorkersOption = None,
    scheduler: SchedulerOption = None,
    html: Annotated[
        str | None, typer.Option(metavar="FILE", help="Write a page with plots and replays.")
    ] = None,
    json: JsonOption = False,
) -> None:
    """Find out whether a game is balanced, under each value of some options."""
    from playout import _balance  # slow to import

    with guarded_outputs() as outputs:
        if out is not None:
            outputs.claim_folder("--out", out)
        page = outputs.claim_if_given("--html", html, PAGE)
        with placement(scheduler, workers) as place, progress_bar("studying", None) as report:
            study = _balance.balance(
                game,
                _varied(vary or []),
                bots=bot or None,
                games=games,
                training=training,
                seed=seed,
                out=out,
                progress=report,
                **place,
            )
        outputs.write_if_claimed(page, study.report)
    if json:
        print_json(study.to_dict())
    else:
        _print(study, has_page=html is not None)
    if not any(study._figures):  # the rules fail in every variant
        raise typer.Exit(1)


def _print(study: Study, has_page: bool) -> None:
    from playout._balance import wording

    say_wrapped(wording.title(study))
    for text in wording.verdicts(study):
        say()
        say_wrapped(text)
    headers, rows, left = wording.summary_table(study)
    if rows:
        say()
        print_table(headers, rows, left)
        say()
        say_wrapped(wording.SUMMARY_KEY + " --html shows the actions too." * (not has_page))


def _varied(typed: list[str]) -> dict[str, str]:
    varied: dict[str, str] = {}
    for text in typed:
        target, options = specs.parse(f":{text}")
        if target or not options:
            raise InputError(f"--vary takes NAME=VALUES, such as target=8..16, not {shown(text)}")
        if twice := varied.keys() & options.keys():
            raise InputError(f"the option {min(twice)} is given twice")
        varied |= options
    return varied
