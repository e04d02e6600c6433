"""What the terminal, notebooks and pages all say of the arena's results."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from playout._base.text import with_interval

if TYPE_CHECKING:
    from playout.arena._comparison import Comparison
    from playout.arena._losses import Split
    from playout.arena._review_results import Mistake, Review

SPLITS: dict[Split, str] = {
    "kind": "it played",
    "better kind": "the judge played",
    "stage": "stage",
}


class Table(NamedTuple):
    headers: list[str]
    rows: list[list[str]]


def points(value: float, interval: Iterable[float], sign: str = "") -> tuple[str, str]:
    """A difference of win shares, in points of a hundred."""
    low, high = interval
    if high - low < 1e-4:  # no luck bears on it, but the judge may still be wrong
        return f"{value * 100:{sign}.1f}", ""
    figure, between = with_interval(value * 100, (low * 100, high * 100))
    return figure if figure.startswith("-") else sign + figure, between


def fault_warnings(bot: str, forfeits: int, problems: Iterable[str]) -> list[str]:
    faults = [f"forfeited {forfeits:,} games"] if forfeits else []
    return [f"Warning: {bot} {problem}." for problem in (*faults, *problems)]


def filled_by(filler: str | None) -> str:
    return f" with {filler} in the other seats" if filler else ""


def filler_notes(filler: str | None) -> list[str]:
    note = (
        f"Seats move at once, so {filler} fills the other seats, and not copies of the two. "
        "The win share of one against the other is 50 % plus half of its lead in wins."
    )
    return [note] if filler else []


def comparison_title(found: Comparison) -> str:
    who = " against ".join(found.bots)
    if found.against:
        who = f"{' and '.join(found.bots)}, each against {', '.join(found.against)}"
    return f"{who}: {found.game}, {found.games:,} games, seed {found.seed}"


def comparison_table(found: Comparison) -> Table:
    rows = []
    if not found.against:
        rows.append(["win share", *with_interval(found.win_share, found.interval, percent=True)])
    if found.against or found.filler or found.at_least is not None:
        rows.append(["gain in points of win share", *points(found.gain, found.gain_interval, "+")])
    if not math.isnan(found.margin):
        rows.append(["margin in score", *with_interval(found.margin, found.margin_interval)])
    return Table([found.bots[0], "mean", f"{found.confidence * 100:g} % interval"], rows)


def pool_results(found: Comparison) -> list[str]:
    shares = zip(found.bots, found.pool_win_shares or (), strict=False)
    lines = [f"{bot} won {share * 100:.2f} % against the pool" for bot, share in shares]
    if found.pool_forfeits:
        lines.append(f"the pool forfeited {found.pool_forfeits:,} games, which draws the gain to 0")
    return lines


def comparison_verdict(found: Comparison) -> str:
    first, second = found.bots
    if found.at_least is None:
        better = {"first": first, "second": second}
        return (
            f"{better[found.winner]} is better." if found.winner else "Neither is clearly better."
        )
    bar = f"{found.at_least * 100:+g} points"
    if found.tolerance is not None and found.passed is not None:
        low, high = (round((found.at_least + side * found.tolerance) * 100, 9) for side in (-1, 1))
        more, less = f"{high:+g} points or more", f"{low:+g} points or less"
        verdict, likely, other = ("Passed", more, less) if found.passed else ("Failed", less, more)
        return f"{verdict}: the games speak for a gain of {likely}, and against one of {other}."
    return {
        True: f"Passed: the gain of {first} is surely above {bar}.",
        False: f"Failed: the gain of {first} is surely below {bar}.",
        None: f"Undecided: the gain of {first} may be above or below {bar}.",
    }[found.passed]


def is_margin_against_winner(found: Comparison) -> bool:
    low, high = found.margin_interval
    return (found.winner == "first" and high < 0) or (found.winner == "second" and low > 0)


def margin_notes(found: Comparison) -> list[str]:
    if not is_margin_against_winner(found):
        return []
    wins, scores = found.bots if found.winner == "first" else found.bots[::-1]
    return [
        f"{wins} wins more games, but {scores} scores more points. If the game is played for "
        "points, as poker is, go by the margin."
    ]


def review_title(found: Review) -> str:
    return (
        f"{found.bot} against {', '.join(found.against)}, judged by {found.judge}: {found.game}, "
        f"{found.games:,} games, seed {found.seed}"
    )


def review_summary(found: Review) -> str:
    share, between = with_interval(found.win_share, found.win_share_interval, percent=True)
    loss, interval = points(found.loss_per_game, found.loss_interval)
    text = f"It won {share} ({between}). Against the judge's moves, its own lose {loss} points of "
    text += f"win share a game ({interval})." if interval else "win share a game."
    if found.win_share_interval[1] + found.loss_interval[1] < 1 / found.game.players:
        text += (
            " That does not explain its results: its opponents may see through it, "
            "or play better than the judge."
        )
    return text


def loss_table(found: Review, split: Split) -> Table:
    rows = [
        [one.name, *points(one.loss_per_game, one.interval), f"{one.moves_per_game:.2f}"]
        for one in found.losses
        if one.split == split
    ]
    return Table([SPLITS[split], "points a game", "95 % interval", "moves a game"], rows)


def useful_splits(found: Review) -> list[Split]:
    """In a game with one kind of move, only the stages tell anything."""
    has_kinds = len(found.by_kind | found.by_better_kind) > 1
    return list(SPLITS) if has_kinds else ["stage"]


def loss_of(one: Mistake) -> tuple[str, str]:
    """More digits would say that a judge is surer than it is."""
    loss, low, high = (f"{value * 100:.1f}" for value in (one.loss, *one.interval))
    return loss, "" if low == high else f"{low} to {high}"


def worst_table(found: Review) -> Table:
    def row(one: Mistake) -> list[str]:
        place = one.record.index, one.seat, one.step + 1
        return [one.name, one.better_name, *loss_of(one), *map(str, place)]

    headers = ["it played", "better", "points", "95 % interval", "deal", "seat", "move"]
    return Table(headers, [row(one) for one in found.worst])
