"""How one bot fares among copies of another, when it takes each seat of a deal in turn."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from playout._bots.players import Player
from playout._execution.play.restarts import again_if_spoiled
from playout._execution.play.seatings import alone_among
from playout._execution.play.table import Progress, Table
from playout._model.game import Game
from playout._model.intervals import mean_interval
from playout._model.result import new_arrays
from playout._model.totals import Moments
from playout.arena._statistics import Shares


@dataclass(frozen=True)
class Alone:
    shares: Shares
    # By deal and by its seat: its score less each other seat's, added up; and whether it won alone.
    leads: NDArray[np.int64]
    wins: NDArray[np.bool_]

    def share_columns(self) -> dict[str, float]:
        low, high = self.shares.interval()
        return {"win_share": self.shares.mean, "low": low, "high": high}

    def margin_columns(self) -> dict[str, float]:
        """Its score less the mean of the others'."""
        by_deal, seats = self.leads.sum(axis=1).tolist(), self.leads.shape[1]
        moments = Moments(len(by_deal), sum(by_deal), sum(one * one for one in by_deal))
        figures = moments.mean, *mean_interval(moments)
        names = "margin", "margin_low", "margin_high"
        return {name: one / seats / (seats - 1) for name, one in zip(names, figures, strict=True)}


@again_if_spoiled
def play_alone(
    game: Game,
    player: Player,
    rival: Player,
    seed: int,
    deals: range,
    threads: int,
    progress: Progress | None = None,
) -> Alone:
    seats = game.players
    arrays = new_arrays(game, len(deals) * seats, per_game=True)
    table = Table(game, [player, rival], alone_among(game))
    totals = table.play(seed, deals, threads, arrays=arrays, progress=progress)
    scores = arrays["scores"].reshape(-1, seats, seats).astype(np.int64)
    is_first = arrays["ranks"].reshape(-1, seats, seats) == 1
    return Alone(
        Shares.of(totals.block_shares, seats),
        seats * scores.diagonal(axis1=1, axis2=2) - scores.sum(axis=2),
        is_first.diagonal(axis1=1, axis2=2) & (is_first.sum(axis=2) == 1),
    )
