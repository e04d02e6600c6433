"""`playout review`"""

from typing import Annotated

import typer

from playout._base.flags import BOT_HELP, GameArgument, JsonOption, SeedOption, ThreadsOption
from playout._base.terminal import print_json, print_table, progress_bar
from playout.cli._file_kinds import PAGE
from playout.cli._options import AgainstOption, ProcessesOption, SchedulerOption
from playout.cli._outputs import guarded_outputs
from playout.cli._placement import placement
from playout.cli._printing import say, say_wrapped


def review(
    game: GameArgument,
    bot: Annotated[str, typer.Argument(metavar="BOT", help=f"The bot to review: {BOT_HELP}.")],
    against: AgainstOption = None,
    games: Annotated[str, typer.Option(metavar="COUNT", help="How many games to judge.")] = "200",
    judge: Annotated[
        str | None, typer.Option(metavar="BOT", help="The game's strongest bot if left out.")
    ] = None,
    effort: Annotated[int, typer.Option(help="Multiplies the samples that measure a loss.")] = 1,
    seed: SeedOption = None,
    threads: ThreadsOption = None,
    workers: ProcessesOption = None,
    scheduler: SchedulerOption = None,
    html: Annotated[
        str | None, typer.Option(metavar="FILE", help="Write a page with the worst moves' replays.")
    ] = None,
    json: JsonOption = False,
) -> None:
    """Find out which of a bot's moves lose.

    It plays against greedy unless told otherwise, or against random if the game has no greedy, or
    three or more seats move at once.
    """
    from playout import arena
    from playout.arena import _wording

    with guarded_outputs() as outputs:
        page = outputs.claim_if_given("--html", html, PAGE)
        with placement(scheduler, workers) as place, progress_bar("judging", None) as report:
            found = arena.review(
                game,
                bot,
                against or None,
                games,
                judge=judge,
                effort=effort,
                seed=seed,
                threads=threads,
                progress=report,
                **place,
            )
        outputs.write_if_claimed(page, found.report)
    if json:
        print_json(found.to_dict())
    else:
        say(_wording.review_title(found))
        say_wrapped(_wording.review_summary(found))
        for split in _wording.useful_splits(found):
            say()
            print_table(*_wording.loss_table(found, split))
        if found.worst:
            say()
            say("The worst moves:")
            print_table(*_wording.worst_table(found), left=2)
