"""A page for the author of each bot, which holds no other bot's code or output."""

import dataclasses
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path

from playout._base.text import file_stem
from playout._execution.output import output_file
from playout._execution.play.tally import SAMPLED_DEALS, Forfeit
from playout.arena import Tournament
from playout.report._highlights import films_of
from playout.report._pages import write_page

MAX_KINDS = 10  # of forfeits shown, for each cause


def bot_page_paths(tournament: Tournament, folder: Path) -> dict[str, Path]:
    entrants = [*tournament.bots, *tournament.set_aside]
    return {bot: folder / f"{file_stem(bot)}.html" for bot in entrants}


def write_bot_pages(tournament: Tournament, out: Path, paths: Mapping[str, Path]) -> None:
    """`out` is the tournament's folder, which keeps what the bots printed."""
    standings = {one.bot: one for one in tournament.standings}
    forfeits: dict[str, list[Forfeit]] = defaultdict(list)
    for one in tournament.forfeits:
        forfeits[one.bot].append(one)
    # The template gets nothing of the others but names and figures, so it has nothing to leak.
    figures = dataclasses.replace(tournament, forfeits=[])
    setting = {"game": tournament.game, "_size": tournament._size, "seed": tournament.seed}
    for bot, path in paths.items():
        others = [one for one in tournament.standings if tournament._have_met(bot, one.bot)]
        kinds, kinds_left_out = _first_of_each_kind(forfeits[bot])
        write_page(
            path,
            "bot.html",
            setting=setting,
            is_mixed=tournament.tables == "mixed",
            notes=tournament._notes,
            anchor=tournament.anchor,
            entrants=len(standings),
            bot=bot,
            standing=standings.get(bot),
            pairings=[(other.rank, figures.pairing(bot, other.bot)) for other in others],
            why_set_aside=tournament.set_aside.get(bot),
            forfeits=kinds,
            kinds_left_out=kinds_left_out,
            printed=_printed(out, bot),
            sampled_deals=SAMPLED_DEALS,
            films=films_of([one for one in tournament.highlights if one.bot == bot])[0],
        )


def _first_of_each_kind(forfeits: Iterable[Forfeit]) -> tuple[list[Forfeit], int]:
    """One forfeit for each error and place in the code, and how many such kinds did not fit."""
    by_cause: dict[str, dict[object, Forfeit]] = defaultdict(dict)
    for one in forfeits:
        error = re.sub(r"-?\d+|'.*'", "", one.message.partition(":")[0])  # without its values
        place = tuple(re.findall(r'File ".*", line \d+', one.traceback))
        by_cause[one.cause].setdefault((error, place), one)
    shown = [one for kinds in by_cause.values() for one in list(kinds.values())[:MAX_KINDS]]
    return shown, sum(map(len, by_cause.values())) - len(shown)


def _printed(out: Path, bot: str) -> str:
    try:
        return output_file(out, bot).read_bytes().decode(errors="backslashreplace")
    except FileNotFoundError:
        return ""
