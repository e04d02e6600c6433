"""The figures of one variant. docs/design.md says what each measure is."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, TypeAlias

import numpy as np

from playout._balance import estimates
from playout._balance.counts import Counts, Usage
from playout._balance.estimates import Figure
from playout._balance.experiments import Experiment, kinds_in
from playout._balance.ladder import Ladder
from playout._balance.variant import Variant
from playout._base import _core
from playout._model.game import Game

# By measure, bot, and the name or the number that it is about: the value and its interval.
Figures: TypeAlias = dict[tuple[str, str, Any], tuple[float, float, float]]
_Found: TypeAlias = Iterator[tuple[str, Any, Figure]]

QUANTILES = 0.05, 0.25, 0.5, 0.75, 0.95


def figures_of(variant: Variant, ladder: Ladder) -> Figures:
    """They are plain tuples, since they are pickled with the study."""
    game, found = variant.game, list[tuple[str, str, Any, Figure]]()
    for bot in ladder.sides:
        counts = variant.self_play(bot)
        for part in _of_games(counts), _of_moves(game, counts), _of_kinds(variant, bot):
            found += ((measure, bot, of, figure) for measure, of, figure in part)
    for bot, lower in ladder.pairs:
        won = Figure.of(variant.lone_share(Experiment("ladder", bot, lower)))
        found += ("ladder", bot, lower, won), ("weaker_wins", bot, lower, won.taken_from(1))
    return {
        (measure, bot, of): (value, low, high) for measure, bot, of, (value, low, high) in found
    }


def _of_games(counts: Counts) -> _Found:
    for seat, share in enumerate(estimates.seat_shares(counts)):
        yield "seat", seat, Figure.of(share)
    yield "draws", None, Figure.of(estimates.of_games(counts.draws, counts))
    yield "stalls", None, Figure.of(estimates.of_games(counts.stalled, counts))
    for name, histogram in ("length", counts.lengths), ("margin", counts.margins):
        yield name, None, estimates.mean_in(histogram)
        for part in QUANTILES:
            yield f"{name}_quantile", part, estimates.quantile(histogram, part)
    for stage, share in enumerate(estimates.favourites(counts)):
        yield "favourite", stage / _core.STAGES, Figure.of(share)


def _of_moves(game: Game, counts: Counts) -> _Found:
    for item, name in enumerate(kinds_in(game).names, len(game.actions)):
        yield from _of_usage("kind", name, counts.usage_of(item), counts.deals)
    for item in np.flatnonzero(counts.usage[: len(game.actions)].any(axis=1)).tolist():
        yield from _of_usage("action", game.action_name(item), counts.usage_of(item), counts.deals)


def _of_usage(what: str, name: str, usage: Usage, games: int) -> _Found:
    yield f"{what}_offered", name, estimates.mean_of(games, usage.offers, usage.offer_squares)
    if usage.offers:
        yield f"{what}_taken", name, Figure.of(estimates.taken(usage))
    if usage.forced:
        yield f"{what}_only", name, estimates.mean_of(games, usage.forced, usage.forced_squares)


def _of_kinds(variant: Variant, bot: str) -> _Found:
    """And of the actions that were under suspicion."""
    players = variant.game.players
    experiments = sorted(variant.counts, key=lambda one: (one.purpose, one.subject))
    for one in experiments:
        if one.bot == bot and one.purpose in ("forbid", "force") and variant.counts[one].deals:
            won = Figure.of(variant.lone_share(one))
            measure = "loss_if_forbidden" if one.purpose == "forbid" else "loss_if_forced"
            yield measure, one.subject, won.taken_from(1 / players)
