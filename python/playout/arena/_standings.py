"""Turns the tallies of a round robin into standings."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

import numpy as np

from playout._base import _core
from playout._execution.play.seatings import Block, Names
from playout._execution.play.tally import Side, Tally
from playout._model.game import Game
from playout._model.totals import Moments
from playout.arena import _mixed_ratings, _ratings
from playout.arena._comparison import Balance
from playout.arena._results import Standing


@dataclass
class BotTotals:
    """One bot at all its tables."""

    seat_shares: list[int]
    seat_games: list[int]
    side: Side = field(default_factory=Side)
    scores: Moments = field(default_factory=Moments)
    games: int = 0


def sides_of(bot: str, tallies: Mapping[Names, Tally]) -> Iterator[tuple[Names, Side]]:
    for names, tally in tallies.items():
        if bot in names:
            yield names, tally.sides[names.index(bot)]


def totals_by_bot(
    game: Game, block: Block, bots: list[str], tallies: Mapping[Names, Tally]
) -> dict[str, BotTotals]:
    by_bot = {bot: BotTotals([0] * game.players, [0] * game.players) for bot in bots}
    for names, tally in tallies.items():
        for bot, side in zip(names, tally.sides, strict=True):
            by_bot[bot].side += side
            by_bot[bot].games += tally.games
        for seating, totals in zip(block.seatings, tally.totals.seatings, strict=True):
            for seat, index in enumerate(seating.players):
                bot_totals = by_bot[names[index]]
                bot_totals.seat_shares[seat] += totals.shares[seat]
                bot_totals.seat_games[seat] += totals.games
                bot_totals.scores += totals.scores[seat]
    return by_bot


def seat_win_share(game: Game, bots: list[BotTotals]) -> tuple[float, ...]:
    games = [sum(one.seat_games[seat] for one in bots) for seat in range(game.players)]
    won = [sum(one.seat_shares[seat] for one in bots) for seat in range(game.players)]
    return tuple(a / (b * _core.WHOLE_WIN) for a, b in zip(won, games, strict=True) if b)


def balances_of(block: Block, tallies: Mapping[Names, Tally]) -> dict[tuple[str, str], Balance]:
    if block.is_mixed:
        return _mixed_ratings.balances_of(block, tallies)
    return {(first, second): Balance.of(tally) for (first, second), tally in tallies.items()}


def rank(
    game: Game,
    block: Block,
    by_bot: Mapping[str, BotTotals],
    tallies: Mapping[Names, Tally],
    balances: Mapping[tuple[str, str], Balance],
    problems: Mapping[str, tuple[str, ...]],
) -> tuple[list[Standing], list[tuple[str, ...]]]:
    """The standings and the cycles."""
    bots = list(by_bot)
    places = {bot: place for place, bot in enumerate(bots)}
    results = {(places[a], places[b]): one.shares_in(block) for (a, b), one in balances.items()}
    if not results:  # all others were set aside, and nothing is known
        found = _ratings.Estimates(*np.array([[0.0], [0.0], [0.5], [0.5]]))
    elif block.is_mixed:
        found = _mixed_ratings.estimate(bots, block, tallies)
    else:
        samples = np.array([tally.sampled_shares() for tally in tallies.values()], np.float64)
        found = _ratings.estimate(len(bots), results, samples)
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
