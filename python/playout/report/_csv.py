"""The standings as a table for spreadsheets, with a row for every entrant."""

import math
import re
from typing import TypeAlias

from playout._base.paths import PathLike
from playout._base.text import printable
from playout._base.writing import replacing
from playout.arena import Standing, Tournament

Cell: TypeAlias = str | float | None

_FIGURES = (
    "rating",
    "rating_low",
    "rating_high",
    "win_share",
    "win_share_low",
    "win_share_high",
    "mean_score",
    "games",
    "forfeits",
    "seconds_per_move",
)
# Where decimals have a comma, Excel starts a new cell at each semicolon, even within quotes.
_BEFORE_FORMULA = re.compile(r'(?:^|(?<=;))(?=[ "]*[-=+@])')


def csv_of(tournament: Tournament) -> str:
    seats = [f"seat_{seat}_win_share" for seat in range(tournament.game.players)]
    figures = [*_FIGURES, *seats]
    columns = ["rank", "bot", *figures, "set_aside", "set_aside_reason", "problems"]
    rows: list[dict[str, Cell]] = []
    for one in tournament.standings:
        rows.append({"bot": one.bot, "set_aside": 0, "problems": "; ".join(one.problems)})
        if len(tournament.standings) > 1:  # a lone bot's figures rest on no games
            rows[-1] |= dict(zip(figures, _figures(one), strict=True), rank=one.rank)
    for bot, why in tournament.set_aside.items():
        rows.append({"bot": bot, "set_aside": 1, "set_aside_reason": why.partition("\n")[0]})
    lines = [columns, *([_field(row.get(column)) for column in columns] for row in rows)]
    return "".join(",".join(line) + "\n" for line in lines)


def write_csv(tournament: Tournament, path: PathLike) -> None:
    text = csv_of(tournament)
    with replacing(path) as temporary:
        # Excel knows UTF-8 only by its byte order mark, which some other readers trip over.
        temporary.write_bytes(text.encode("ascii" if text.isascii() else "utf-8-sig"))


def _figures(one: Standing) -> tuple[float | None, ...]:
    return (
        one.rating,
        *one.rating_interval,
        one.win_share,
        *one.win_share_interval,
        one.mean_score,
        one.games,
        one.forfeits,
        one.seconds_per_move,
        *one.seat_win_share,
    )


def _field(cell: Cell) -> str:
    """All text in quotes, and nothing else: the csv module can do that only from Python 3.12."""
    if isinstance(cell, str):
        inert = _BEFORE_FORMULA.sub("'", printable(cell))
        return '"' + inert.replace('"', '""') + '"' if cell else ""
    return str(cell) if cell is not None and math.isfinite(cell) else ""
