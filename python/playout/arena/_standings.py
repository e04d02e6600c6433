"""Turns the tallies of a round robin into standings."""

from __future__ import annotations

import dataclasses
import math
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
from playout.arena._statistics import Shares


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
    seated = [*bots, *block.filler_names]
    by_bot = {bot: BotTotals([0] * game.players, [0] * game.players) for bot in seated}
    sides_by_seat = block.sides_by_seat
    for names, tally in tallies.items():
        for bot, side in zip(names, tally.sides, strict=True):
            by_bot[bot].side += side
            by_bot[bot].games += tally.games
        for sides, totals in zip(sides_by_seat, tally.totals.seatings, strict=True):
            for seat, index in enumerate(sides):
                bot_totals = by_bot[names[index]]
                bot_totals.seat_shares[seat] += totals.shares[seat]
                bot_totals.seat_games[seat] += totals.games
                bot_totals.scores += totals.scores[seat]
    return {bot: by_bot[bot] for bot in bots}


def seat_win_share(game: Game, tallies: Mapping[Names, Tally]) -> tuple[float, ...]:
    seatings = [one for tally in tallies.values() for one in tally.totals.seatings]
    won = [sum(one.shares[seat] for one in seatings) for seat in range(game.players)]
    return _win_shares(won, [sum(one.games for one in seatings)] * game.players)


def _win_shares(won: list[int], games: list[int]) -> tuple[float, ...]:
    return tuple(a / (b * _core.WHOLE_WIN) for a, b in zip(won, games, strict=True) if b)


def balances_of(block: Block, tallies: Mapping[Names, Tally]) -> dict[tuple[str, str], Balance]:
    if block.is_mixed:
        return _mixed_ratings.balances_of(block, tallies)
    return {(names[0], names[1]): Balance.of(tally) for names, tally in tallies.items()}


def rank(
    block: Block,
    by_bot: Mapping[str, BotTotals],
    tallies: Mapping[Names, Tally],
    balances: Mapping[tuple[str, str], Balance],
    problems: Mapping[str, tuple[str, ...]],
    anchor: str | None,
    gauntlet: str | None,
) -> tuple[list[Standing], list[tuple[str, ...]]]:
    """The standings and the cycles."""
    bots = list(by_bot)
    places = {bot: place for place, bot in enumerate(bots)}
    results = {(places[a], places[b]): one.shares_in(block) for (a, b), one in balances.items()}
    fixed = None if anchor is None else places[anchor]
    if not results:  # all others were set aside, and nothing is known
        found = _ratings.Estimates(*np.array([[0.0], [0.0], [0.5], [0.5]]))
    elif block.is_mixed:
        found = _mixed_ratings.estimate(bots, block, tallies, fixed, gauntlet)
    elif block.filler:
        found = _estimate_beside_filler(block, by_bot, tallies, results, fixed)
    else:
        samples = np.array([tally.sampled_shares() for tally in tallies.values()], np.float64)
        found = _ratings.estimate(len(bots), results, samples, fixed)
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
                seat_win_share=_win_shares(bot_totals.seat_shares, bot_totals.seat_games),
                seconds_per_move=side.seconds / side.moves if side.moves else None,
                problems=problems.get(bot, ()),
            )
        )
    cycles = [tuple(bots[at] for at in cycle) for cycle in _ratings.cycles(len(bots), results)]
    return sorted(standings, key=lambda standing: standing.rank), cycles


def _estimate_beside_filler(
    block: Block,
    by_bot: Mapping[str, BotTotals],
    tallies: Mapping[Names, Tally],
    results: _ratings.Results,
    anchor: int | None,
) -> _ratings.Estimates:
    """The filler wins games too, so a bot's own wins do not follow from its pairings' results.

    How they scatter is known from the sampled deals, which all pairings share.
    """
    whole = _core.WHOLE_WIN * len(block)
    samples = {names: one.sampled_shares().reshape(-1, 2) / whole for names, one in tallies.items()}
    leads = np.array([one[:, 0] - one[:, 1] for one in samples.values()])
    deals = next(iter(results.values())).blocks
    shares, radii = [], []
    for bot, totals in by_bot.items():
        own = [one[:, names.index(bot)] for names, one in samples.items() if bot in names]
        by_deal = np.mean(own, axis=0)
        sample = Shares(len(by_deal), by_deal.mean(), by_deal.var() * len(by_deal))
        shares.append(sum(totals.seat_shares) / (totals.games * _core.WHOLE_WIN))
        radii.append(sample.radius() * math.sqrt(sample.blocks / deals))
    return dataclasses.replace(
        _ratings.estimate(len(by_bot), results, leads, anchor),
        win_share=np.array(shares),
        win_share_radius=np.array(radii),
    )
