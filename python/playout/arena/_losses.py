"""Adds up what a bot's moves have lost, by kind of move and by stage of the game."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from playout._base import _core
from playout._base.pickling import pickled_as
from playout._model.game import Game
from playout._model.totals import Moments
from playout._run.judging import CHOSEN, LOSS_UNITS, PLAYED
from playout._run.review_tasks import Reviewed
from playout.arena._skewed import PowerSums

Split: TypeAlias = Literal["kind", "better kind", "stage"]
STAGES = ("early", "middle", "late")  # thirds of a game's moves
# How far from the mean a deal that has not been seen is taken to lie, at the least.
UNSEEN_LOSS = LOSS_UNITS  # a whole win is thrown away
UNSEEN_GAIN = LOSS_UNITS / 2  # it is the judge who blunders
UNSEEN_DEVIATIONS = 1.5  # where losses are larger than those anyway


@pickled_as("playout:Loss")
@dataclass(frozen=True, kw_only=True)
class Loss:
    """The win share that some of a bot's moves have lost."""

    split: Split  # by the kind of the move that it played, of the judge's move, or by stage
    name: str  # of the kind or the stage
    loss_per_game: float  # the win share that these moves give away in a mean game
    interval: tuple[float, float]  # 95 %
    moves_per_game: float  # that had a choice


def kinds_of(game: Game) -> list[str]:
    """By action: its `kind`, or in a game that has no such field, the first word of its name."""
    if (names := game.labels.get("kind")) and "kind" in (game.actions.dtype.names or ()):
        return [names[kind] for kind in game.actions["kind"].tolist()]
    return [game.action_name(action).partition(" ")[0] for action in range(len(game.actions))]


class Losses:
    """One value for each deal, since the games of a deal share their luck."""

    def __init__(self, game: Game) -> None:
        self._games_a_deal = game.players
        kinds, self._kind_of = np.unique(kinds_of(game), return_inverse=True)
        self._kinds: list[str] = kinds.tolist()
        self._sums: defaultdict[tuple[Split, str], PowerSums] = defaultdict(PowerSums)
        self._moves: Counter[tuple[Split, str]] = Counter()
        self._total = PowerSums()
        self._disputed = 0  # moves for which the judge had another
        self._has_noise = False
        self._most_gained = 0  # in one deal, by moves that were better than the judge's
        self.won = Moments()
        self.moves = 0

    def add(self, some: Reviewed) -> None:
        deals, deal_of, found = len(some.won), some.deal_of, some.verdicts
        played, chosen = found.candidates[:, PLAYED], found.candidates[:, CHOSEN]
        splits: dict[Split, tuple[list[str], NDArray[np.int64]]] = {
            "kind": (self._kinds, self._kind_of[played]),
            "better kind": (self._kinds, self._kind_of[chosen]),
            "stage": (list(STAGES), len(STAGES) * some.steps // some.lengths),
        }
        losses, is_judged = found.losses, found.is_judged
        for split, (names, groups) in splits.items():
            by_deal = np.zeros((len(names), deals), np.int64)
            np.add.at(by_deal, (groups, deal_of), losses)
            moves = np.bincount(groups[is_judged], minlength=len(names)).tolist()
            for name, sums, count in zip(names, by_deal, moves, strict=True):
                self._sums[split, name] += PowerSums.of(sums)
                self._moves[split, name] += count
        self._total += PowerSums.of(by_deal.sum(axis=0))
        self._disputed += int((played != chosen).sum())
        self._has_noise |= bool((found.errors > 0).any())
        gains = np.bincount(deal_of, np.maximum(-losses, 0), deals)
        self._most_gained = max(self._most_gained, int(gains.max()))
        self.won += Moments(deals, int(some.won.sum()), int(some.won @ some.won))
        self.moves += int(is_judged.sum())

    def per_game(self) -> tuple[float, tuple[float, float]]:
        return self._per_game(self._total)

    def rows(self) -> list[Loss]:
        """Stages in their order, and kinds from the costliest."""
        rows = []
        for (split, name), sums in self._sums.items():
            if moves := self._moves[split, name] / (sums.count * self._games_a_deal):
                loss, interval = self._per_game(sums)
                rows.append(
                    Loss(
                        split=split,
                        name=name,
                        loss_per_game=loss,
                        interval=interval,
                        moves_per_game=moves,
                    )
                )
        kinds = sorted(
            (one for one in rows if one.split != "stage"),
            key=lambda one: (one.split != "kind", -one.loss_per_game),
        )
        return kinds + [one for one in rows if one.split == "stage"]

    def _per_game(self, sums: PowerSums) -> tuple[float, tuple[float, float]]:
        usual = UNSEEN_DEVIATIONS * sums.deviation
        # The same luck may make it throw away all that it wins of a deal, in every seat.
        at_stake = self.won.mean / _core.WHOLE_WIN * LOSS_UNITS
        highest = sums.mean + max(UNSEEN_LOSS, at_stake, usual)
        # A judge that needs no samples is never unlucky in its choice.
        is_steady = not self._has_noise and self._disputed >= sums.count
        floor = -self._most_gained if is_steady else -math.inf
        low, high = sums.interval(max(floor, sums.mean - max(UNSEEN_GAIN, usual)), highest)
        unit = LOSS_UNITS * self._games_a_deal
        return sums.mean / unit, (max(floor, low) / unit, high / unit)
