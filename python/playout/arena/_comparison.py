"""The result of one bot against another."""

from __future__ import annotations

import dataclasses
import math
from dataclasses import dataclass, field
from typing import Any, Literal

from playout._base import _core
from playout._model.game import Game
from playout._model.intervals import mean_interval
from playout._model.notebooks import ShownInNotebooks
from playout._model.totals import Moments
from playout._run.seatings import block_size
from playout._run.tally import Forfeit, Tally
from playout.arena._statistics import Shares


@dataclass(frozen=True, repr=False, kw_only=True)
class Comparison(ShownInNotebooks):
    """Two bots against each other. Figures are those of the first; intervals are 95 %."""

    game: Game
    bots: tuple[str, str]
    bot_versions: tuple[int | None, int | None]  # None for a Python bot
    seed: int
    games: int
    sequential: bool  # whether the run could stop early; `interval` allows for that
    winner: Literal["first", "second"] | None  # None while `interval` holds 0.5
    win_share: float  # a shared win is split; equal bots have 0.5 at any number of seats
    interval: tuple[float, float]
    margin: float  # its mean score less the other's; NaN if every block had a forfeit
    margin_interval: tuple[float, float]
    draw_rate: float  # the part of the games in which first place was shared
    forfeit_counts: tuple[int, int]
    forfeits: list[Forfeit]  # the first 100 of each cause, for each bot
    # For each bot, why its results may mislead, in words that follow its name.
    problems: tuple[tuple[str, ...], tuple[str, ...]] = field(default=((), ()), compare=False)

    def to_dict(self) -> dict[str, Any]:
        """Plain data, which `playout compare --json` prints. What is not finite becomes None."""
        names = [one.name for one in dataclasses.fields(self) if one.name != "game"]
        return game_fields(self.game) | {name: plain(getattr(self, name)) for name in names}

    def __repr__(self) -> str:
        low, high = self.interval
        forfeited = f", {sum(self.forfeit_counts):,} forfeited" if self.forfeits else ""
        return (
            f"<playout.Comparison of {self.bots[0]} with {self.bots[1]}: win share "
            f"{self.win_share:.2%} ({low:.2%} to {high:.2%}), winner {self.winner}, "
            f"{self.games:,} games of {self.game}{forfeited}, seed {self.seed}>"
        )


Comparison.__module__ = "playout"


def game_fields(game: Game) -> dict[str, Any]:
    return {"game": game.name, "options": game.options, "rules_version": game.rules_version}


def plain(value: Any) -> Any:
    """The value as JSON would give it back."""
    if dataclasses.is_dataclass(value):
        return plain(vars(value))
    if isinstance(value, dict):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


@dataclass(frozen=True)
class Balance:
    """The exact sums behind a Comparison."""

    shares: Moments
    margins: Moments
    draws: int
    forfeit_counts: tuple[int, int]

    @staticmethod
    def of(tally: Tally) -> Balance:
        totals, (first, second) = tally.totals, tally.sides
        draws = sum(seating.draws for seating in totals.seatings)
        forfeit_counts = first.causes.total(), second.causes.total()
        return Balance(totals.block_shares, totals.block_margins, draws, forfeit_counts)

    def mirrored(self, game: Game) -> Balance:
        whole = _core.WHOLE_WIN * block_size(game)
        blocks, won, squares = dataclasses.astuple(self.shares)
        return Balance(
            Moments(blocks, blocks * whole - won, blocks * whole**2 - 2 * whole * won + squares),
            dataclasses.replace(self.margins, sum=-self.margins.sum),
            self.draws,
            self.forfeit_counts[::-1],
        )

    def comparison(self, game: Game, *, sequential: bool, **facts: Any) -> Comparison:
        block = block_size(game)
        shares = Shares.of(self.shares, block)
        low, high = shares.sequence() if sequential else shares.interval()
        seats = block * game.players / 2  # of each side in a block
        least, most = mean_interval(self.margins)
        return Comparison(
            game=game,
            games=shares.blocks * block,
            sequential=sequential,
            winner="first" if low > 0.5 else "second" if high < 0.5 else None,
            win_share=shares.mean,
            interval=(low, high),
            margin=self.margins.mean / seats,
            margin_interval=(least / seats, most / seats),
            draw_rate=self.draws / (shares.blocks * block),
            forfeit_counts=self.forfeit_counts,
            **facts,
        )
