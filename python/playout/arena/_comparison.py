"""The result of one bot against another."""

from __future__ import annotations

import dataclasses
from dataclasses import dataclass, field
from typing import Any, Literal

from playout._base import _core
from playout._base.pickling import pickled_as
from playout._base.text import clock_notes, unrepeatable
from playout._execution.play.seatings import Block
from playout._execution.play.tally import Forfeit, Tally
from playout._model.game import Game
from playout._model.intervals import CONFIDENCE
from playout._model.notebooks import Bar, HtmlTable, notebook_html
from playout._model.totals import Moments, Rows
from playout.arena import _wording
from playout.arena._plain_data import plain_result
from playout.arena._statistics import Rule, Shares


@pickled_as("playout:Comparison")
@dataclass(frozen=True, repr=False, kw_only=True)
class Comparison:
    """Two bots, against each other or against a pool. Figures are those of the first."""

    game: Game  # with its options
    bots: tuple[str, str]  # the names of the first and the second
    bot_versions: tuple[int | None, int | None]  # None for a Python bot
    seed: int  # the same seed gives the same games
    games: int  # how many were played
    sequential: bool  # whether the run could stop early; the intervals allow for that
    winner: Literal["first", "second"] | None  # None while `interval` holds 0.5
    win_share: float  # (1 + gain) / 2, so equal bots have 0.5 at any number of seats
    interval: tuple[float, float]  # of `win_share`
    margin: float  # its mean score less the other's; NaN if every block had a forfeit
    margin_interval: tuple[float, float]  # of `margin`
    draw_rate: float  # the part of the games in which first place was shared
    forfeit_counts: tuple[int, int]  # the games that each of the two lost by failing
    forfeits: list[Forfeit]  # the first 100 of each cause, for each bot
    # For each bot, why its results may mislead, in words that follow its name.
    problems: tuple[tuple[str, ...], tuple[str, ...]] = field(default=((), ()), compare=False)
    confidence: float = CONFIDENCE  # of all intervals
    against: tuple[str, ...] = ()  # the pool; empty if the two played each other
    pool_win_shares: tuple[float, float] | None = None  # what each of the two won against it
    pool_forfeits: int = 0  # games that a bot of the pool forfeited
    at_least: float | None = None  # the gain that was to be shown
    passed: bool | None = None  # None without `at_least`, and while there is no verdict
    filler: str | None = None  # the bot in the other seats, if not copies of the two, or a pool
    tolerance: float | None = None  # for a gain this near to `at_least`, either verdict will do
    by_clock: tuple[str, ...] = ()  # bots whose moves depend on the time: the seed cannot repeat it

    @property
    def gain(self) -> float:
        """The first bot's share of the wins, less the second's. A shared win is split."""
        return 2 * self.win_share - 1

    @property
    def gain_interval(self) -> tuple[float, float]:
        """Of `gain`."""
        return 2 * self.interval[0] - 1, 2 * self.interval[1] - 1

    def to_dict(self) -> dict[str, Any]:
        """Plain data, which `playout compare --json` prints. What is not finite becomes None."""
        return plain_result(self, properties=["gain", "gain_interval"])

    def _repr_html_(self) -> str:
        headers, rows = _wording.comparison_table(self)
        bars = ["" if self.against else Bar(self.win_share, *self.interval), "", ""]
        notes = [*_wording.filler_notes(self.filler), *_wording.pool_results(self)]
        notes.append(_wording.comparison_verdict(self))
        notes += [*_wording.margin_notes(self), *clock_notes(self.by_clock)]
        for faults in zip(self.bots, self.forfeit_counts, self.problems, strict=True):
            notes += _wording.fault_warnings(*faults)
        table = HtmlTable(
            [*headers, ""], [[*row, bar] for row, bar in zip(rows, bars, strict=False)]
        )
        return notebook_html(_wording.comparison_title(self), table, notes=notes)

    def __repr__(self) -> str:
        low, high = self.interval
        found = f"win share {self.win_share:.2%} ({low:.2%} to {high:.2%}), winner {self.winner}"
        if self.against or self.at_least is not None:
            low, high = self.gain_interval
            found = f"gain {self.gain:+.2%} ({low:+.2%} to {high:+.2%}), "
            found += f"winner {self.winner}" if self.at_least is None else f"passed {self.passed}"
        if _wording.is_margin_against_winner(self):
            found += f", but margin in score {self.margin:+.3g}"
        pool = f" against {', '.join(self.against)}" if self.against else ""
        forfeits = sum(self.forfeit_counts) + self.pool_forfeits
        forfeited = f", {forfeits:,} forfeited" if forfeits else ""
        return (
            f"<playout.Comparison of {self.bots[0]} with {self.bots[1]}{pool}: {found}, "
            f"{self.games:,} games of {self.game}{_wording.filled_by(self.filler)}{forfeited}, "
            f"seed {self.seed}{unrepeatable(self.by_clock)}>"
        )


@pickled_as("playout.arena:_Balance")
@dataclass(frozen=True)
class Balance:
    """The exact sums behind a Comparison."""

    shares: Moments
    margins: Moments
    draws: int
    forfeit_counts: tuple[int, int]
    voids: int = 0  # games at a mixed table that a third bot forfeited; `shares` has them as draws
    share_counts: Rows = ()

    @staticmethod
    def of(tally: Tally) -> Balance:
        totals, (first, second) = tally.totals, tally.sides[:2]
        draws = sum(seating.draws for seating in totals.seatings)
        forfeit_counts = first.causes.total(), second.causes.total()
        return Balance(
            totals.block_shares, totals.block_margins, draws, forfeit_counts, 0, totals.share_counts
        )

    def mirrored(self, block: Block) -> Balance:
        whole = _core.WHOLE_WIN * block.whole_share
        blocks, won, squares = self.shares.count, self.shares.sum, self.shares.squares
        return Balance(
            Moments(blocks, blocks * whole - won, blocks * whole**2 - 2 * whole * won + squares),
            dataclasses.replace(self.margins, sum=-self.margins.sum),
            self.draws,
            self.forfeit_counts[::-1],
            self.voids,
        )

    def shares_in(self, block: Block) -> Shares:
        """Without the voids, which would pull any two bots towards a half."""
        shares = Shares.of(self.shares, block.whole_share, self.share_counts)
        if not self.voids:
            return shares
        games = shares.blocks * len(block)
        if self.voids == games:
            return Shares(1, 0.5, 0.0)
        stretch = games / (games - self.voids)
        mean = min(1.0, max(0.0, 0.5 + (shares.mean - 0.5) * stretch))
        return Shares(shares.blocks, mean, shares.spread * stretch**2)

    def comparison(self, game: Game, block: Block, rule: Rule, **facts: Any) -> Comparison:
        shares = self.shares_in(block)
        low, high = rule.interval(shares)
        games, seats = self.shares.count * len(block), block.seats_each
        least, most = rule.margin_interval(self.margins)
        return Comparison(
            game=game,
            games=games,
            sequential=rule.sequential,
            winner="first" if low > 0.5 else "second" if high < 0.5 else None,
            win_share=shares.mean,
            interval=(low, high),
            margin=self.margins.mean / seats,
            margin_interval=(least / seats, most / seats),
            draw_rate=self.draws / games,
            forfeit_counts=self.forfeit_counts,
            confidence=rule.confidence,
            at_least=rule.at_least,
            tolerance=rule.tolerance,
            passed=rule.passed(shares),
            filler=block.filler,
            **facts,
        )
