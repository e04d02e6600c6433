"""Turns the tallies of a round robin into standings."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

import numpy as np

from playout._base import _core
from playout._model.game import Game
from playout._model.totals import Moments
from playout._run.seatings import Pair, block_size, seatings
from playout._run.tally import Side, Tally
from playout.arena import _ratings
from playout.arena._results import Standing
from playout.arena._statistics import Shares


@dataclass
class BotTotals:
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


def totals_by_bot(
    game: Game, bots: list[str], tallies: Mapping[Pair, Tally]
) -> dict[str, BotTotals]:
    by_bot = {bot: BotTotals([0] * game.players, [0] * game.players) for bot in bots}
    for pair, tally in tallies.items():
        for bot, side in zip(pair, tally.sides, strict=True):
            by_bot[bot].side += side
            by_bot[bot].games += tally.games
        for seating, totals in zip(seatings(game.players), tally.totals.seatings, strict=True):
            for seat, index in enumerate(seating.players):
                bot_totals = by_bot[pair[index]]
                bot_totals.seat_shares[seat] += totals.shares[seat]
                bot_totals.seat_games[seat] += totals.games
                bot_totals.scores += totals.scores[seat]
    return by_bot


def seat_win_share(game: Game, bots: list[BotTotals]) -> tuple[float, ...]:
    games = [sum(one.seat_games[seat] for one in bots) for seat in range(game.players)]
    won = [sum(one.seat_shares[seat] for one in bots) for seat in range(game.players)]
    return tuple(a / (b * _core.WHOLE_WIN) for a, b in zip(won, games, strict=True) if b)


def rank(
    game: Game,
    by_bot: Mapping[str, BotTotals],
    tallies: Mapping[Pair, Tally],
    problems: Mapping[str, tuple[str, ...]],
) -> tuple[list[Standing], list[tuple[str, ...]]]:
    """The standings and the cycles."""
    bots = list(by_bot)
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
    for index, (bot, bot_totals) in enumerate(by_bot.items()):
        rating, radius = float(found.rating[index]), float(found.rating_radius[index])
        share, reach = float(found.win_share[index]), float(found.win_share_radius[index])
        side = bot_totals.side
        standings.append(
            Standing(
                rank=1 + int((found.rating > rating).sum()),
                bot=bot,
                rating=rating,
                rating_interval=(rating - radius, rating + radius),
                win_share=share,
                win_share_interval=(max(0.0, share - reach), min(1.0, share + reach)),
                mean_score=bot_totals.scores.mean if bot_totals.scores.count else None,
                games=bot_totals.games,
                forfeits=side.causes.total(),
                seat_win_share=seat_win_share(game, [bot_totals]),
                seconds_per_move=side.seconds / side.moves if side.moves else None,
                problems=problems.get(bot, ()),
            )
        )
    cycles = [tuple(bots[at] for at in cycle) for cycle in _ratings.cycles(len(bots), results)]
    return sorted(standings, key=lambda standing: standing.rank), cycles
