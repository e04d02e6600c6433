"""What a bot thinks of the moves in one position."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any, overload

from playout._base.pickling import pickled_as
from playout._base.text import with_interval
from playout._model.game import Game
from playout._model.intervals import interval_of_mean, share_interval
from playout._model.notebooks import HtmlTable, notebook_html

if TYPE_CHECKING:
    from playout._base._core import _Figure, _Opinion

SHOWN_MOVES = 10


@pickled_as("playout:Opinion")
@dataclass(frozen=True, kw_only=True)
class Opinion:
    """What a bot thinks of one move. Whatever it cannot tell is None."""

    action: int  # its id
    name: str  # as `game.action_name` gives it
    probability: float  # with which the bot plays it
    win_share: float | None  # that the seat can expect after it
    interval: tuple[float, float] | None  # 95 %, of the win share
    lead: float | None  # over the best rival at the end, in points
    lead_interval: tuple[float, float] | None  # 95 %, of the lead
    rating: float | None  # by rules of thumb, in points; only differences count


@pickled_as("playout:Advice")
@dataclass(frozen=True, repr=False, kw_only=True)
class Advice(Sequence[Opinion]):
    """An Opinion of each legal move, best first. Get one from `playout.advise`."""

    game: Game  # with its options
    seat: int  # that is to move
    bot: str  # the name of the one that was asked
    seed: int  # the same seed gives the same advice
    opinions: tuple[Opinion, ...]  # which indexing and iteration give too

    def __len__(self) -> int:
        return len(self.opinions)

    @overload
    def __getitem__(self, place: int) -> Opinion: ...
    @overload
    def __getitem__(self, place: slice) -> tuple[Opinion, ...]: ...
    def __getitem__(self, place: int | slice) -> Opinion | tuple[Opinion, ...]:
        return self.opinions[place]

    def to_dict(self) -> dict[str, Any]:
        """Plain data that JSON can hold."""
        return {
            "game": self.game.name,
            "options": self.game.options,
            "seat": self.seat,
            "bot": self.bot,
            "seed": self.seed,
            "moves": [asdict(opinion) for opinion in self.opinions],
        }

    def __str__(self) -> str:
        headers, rows = table_of(self, SHOWN_MOVES)
        widths = [max(map(len, column)) for column in zip(headers, *rows, strict=True)]
        lines = [
            "  ".join([name.ljust(widths[0]), *map(str.rjust, figures, widths[1:])]).rstrip()
            for name, *figures in (headers, *rows)
        ]
        return "\n".join(lines + notes_on_the_rest(self, SHOWN_MOVES, rows))

    def _repr_html_(self) -> str:
        headers, rows = table_of(self, SHOWN_MOVES)
        return notebook_html(
            f"{self.bot} for seat {self.seat}, seed {self.seed}",
            HtmlTable(headers, rows),
            notes=notes_on_the_rest(self, SHOWN_MOVES, rows),
        )

    def __repr__(self) -> str:
        return f"<playout.Advice of {self.bot}: {self[0].name!r} is the first of {len(self)}>"


def opinion_of(game: Game, native: _Opinion) -> Opinion:
    action, probability, share, lead, rating = native
    return Opinion(
        action=action,
        name=game.action_name(action),
        probability=probability,
        win_share=None if share is None else share[2],
        interval=_interval(share, is_share=True),
        lead=None if lead is None else lead[2],
        lead_interval=_interval(lead, is_share=False),
        rating=rating,
    )


def _interval(figure: _Figure | None, is_share: bool) -> tuple[float, float] | None:
    match figure:
        case ("exact", _, value, _):
            return value, value
        case ("fresh samples", samples, share, _) if is_share:
            return share_interval(share, samples)
        case ("fresh samples" | "fresh estimates", samples, mean, spread) if samples > 1:
            low, high = interval_of_mean(samples, mean, spread)
            return (max(0.0, low), min(1.0, high)) if is_share else (low, high)
    return None


def table_of(advice: Advice, top: int) -> tuple[list[str], list[list[str]]]:
    """Headers and rows, without empty columns or the moves that the bot has not ranked."""
    headers = ["move", "plays it", "win share", "95 % interval", "lead", "95 % interval", "rating"]
    rows = [
        [
            one.name,
            f"{one.probability * 100:.0f} %",
            *_cells(one.win_share, one.interval, percent=True),
            *_cells(one.lead, one.lead_interval, percent=False),
            "" if one.rating is None else f"{one.rating:.2f}",
        ]
        for one in advice[:top]
        if one.probability > 0 or (one.win_share, one.lead, one.rating) != (None, None, None)
    ]
    used = [place for place in range(len(headers)) if any(row[place] for row in rows)]
    return [headers[place] for place in used], [[row[place] for place in used] for row in rows]


def notes_on_the_rest(advice: Advice, top: int, rows: Sequence[object]) -> list[str]:
    why = " that it has not ranked" if len(rows) < min(top, len(advice)) else ""
    return [f"and {len(advice) - len(rows):,} more{why}"] if len(advice) > len(rows) else []


def _cells(
    value: float | None, interval: tuple[float, float] | None, percent: bool
) -> tuple[str, str]:
    if value is None:
        return "", ""
    if interval is not None and interval[0] < interval[1]:
        return with_interval(value, interval, percent)
    return f"{value * 100:z.2f} %" if percent else f"{value:z.2f}", "exact" if interval else ""
