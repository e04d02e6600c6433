"""Turns the tallies of a round robin into standings."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

import numpy as np

from .. import _core
from .._game import Game
from .._totals import Moments
from . import _ratings
from ._results import Standing
from ._runner import Pair
from ._seatings import block_size, seatings
from ._statistics import Shares
from ._tally import Side, Tally


@dataclass
class Career:
    """One bot in all its pairings."""

    seat_shares: list[int]
    seat_games: list[int]
    side: Side = field(default_factory=Side)
    scores: Moments = field(default_factory=Moments)
    games: int = 0


def sides_of(bot: str, tallies: Mapping[Pair, Tally]) -> Iterator[tuple[Pair, Side]]:
    for pair, tally in tallies.items():
        if bot in pair:
            yield pair, tally.sides[pair.index(bot)]


def careers_of(game: Game, bots: list[str], tallies: Mapping[Pair, Tally]) -> dict[str, Career]:
    careers = {bot: Career([0] * game.players, [0] * game.players) for bot in bots}
    for pair, tally in tallies.items():
        for bot, side in zip(pair, tally.sides, strict=True):
            careers[bot].side += side
            careers[bot].games += tally.games
        for seating, totals in zip(seatings(game.players), tally.totals.seatings, strict=True):
            for seat, index in enumerate(seating.players):
                career = careers[pair[index]]
                career.seat_shares[seat] += totals.shares[seat]
                career.seat_games[seat] += totals.games
                career.scores += totals.scores[seat]
    return careers


def seat_win_share(game: Game, careers: list[Career]) -> tuple[float, ...]:
    games = [sum(one.seat_games[seat] for one in careers) for seat in range(game.players)]
    won = [sum(one.seat_shares[seat] for one in careers) for seat in range(game.players)]
    return tuple(a / (b * _core.WHOLE_WIN) for a, b in zip(won, games, strict=True) if b)


def rank(
    game: Game, careers: Mapping[str, Career], tallies: Mapping[Pair, Tally]
) -> tuple[list[Standing], list[tuple[str, ...]]]:
    """The standings and the cycles."""
    bots = list(careers)
    results = {
        (bots.index(a), bots.index(b)): Shares.of(tally.totals.block_shares, block_size(game))
        for (a, b), tally in tallies.items()
    }
    if results:
        samples = np.array([tally.sampled_shares() for tally in tallies.values()], np.float64)
        found = _ratings.estimate(len(bots), results, samples)
    else:  # all others were set aside, and nothing is known
        found = _ratings.Estimates(*np.array([[0.0], [0.0], [0.5], [0.5]]))
    standings = []
    for index, (bot, career) in enumerate(careers.items()):
        rating, radius = float(found.rating[index]), float(found.rating_radius[index])
        share, reach = float(found.win_share[index]), float(found.win_share_radius[index])
        side = career.side
        standings.append(
            Standing(
                rank=1 + int((found.rating > rating).sum()),
                bot=bot,
                rating=rating,
                rating_interval=(rating - radius, rating + radius),
                win_share=share,
                win_share_interval=(max(0.0, share - reach), min(1.0, share + reach)),
                mean_score=career.scores.mean if career.scores.count else None,
                games=career.games,
                forfeits=side.causes.total(),
                seat_win_share=seat_win_share(game, [career]),
                seconds_per_move=side.seconds / side.moves if side.moves else None,
            )
        )
    cycles = [tuple(bots[at] for at in cycle) for cycle in _ratings.cycles(len(bots), results)]
    return sorted(standings, key=lambda standing: standing.rank), cycles
