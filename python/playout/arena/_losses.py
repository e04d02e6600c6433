"""Adds up what a bot's moves have lost, by kind of move and by stage of the game."""

from __future__ import annotations

from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from playout._base.pickling import pickled_as
from playout._model.game import Game
from playout._model.intervals import interval_of_mean
from playout._model.totals import Moments
from playout._run.judging import CHOSEN, LOSS_UNITS, PLAYED, Verdicts

Split: TypeAlias = Literal["kind", "better kind", "stage"]
STAGES = ("early", "middle", "late")  # thirds of a game's moves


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
    if "kind" in game.labels and "kind" in (game.actions.dtype.names or ()):
        return [game.labels["kind"][kind] for kind in game.actions["kind"].tolist()]
    return [game.action_name(action).partition(" ")[0] for action in range(len(game.actions))]


class Losses:
    """One value for each deal, since the games of a deal share their luck."""

    def __init__(self, game: Game) -> None:
        self._games_a_deal = game.players
        kinds, self._kind_of = np.unique(kinds_of(game), return_inverse=True)
        self._kinds: list[str] = kinds.tolist()
        self._sums: defaultdict[tuple[Split, str], Moments] = defaultdict(Moments)
        self._moves: Counter[tuple[Split, str]] = Counter()
        self._total = Moments()
        self.moves = 0

    def add(
        self, deals: int, deal_of: NDArray[np.int64], stages: NDArray[np.int64], found: Verdicts
    ) -> None:
        """`deal_of` says in which of the `deals` each move was played, counting from 0."""
        splits: dict[Split, tuple[list[str], NDArray[np.int64]]] = {
            "kind": (self._kinds, self._kind_of[found.candidates[:, PLAYED]]),
            "better kind": (self._kinds, self._kind_of[found.candidates[:, CHOSEN]]),
            "stage": (list(STAGES), stages),
        }
        losses, is_judged = found.losses, found.is_judged
        for split, (names, groups) in splits.items():
            by_deal = np.zeros((len(names), deals), np.int64)
            np.add.at(by_deal, (groups, deal_of), losses)
            moves = np.bincount(groups[is_judged], minlength=len(names)).tolist()
            for name, sums, count in zip(names, by_deal, moves, strict=True):
                self._sums[split, name] += _moments(sums)
                self._moves[split, name] += count
        self._total += _moments(by_deal.sum(axis=0))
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

    def _per_game(self, sums: Moments) -> tuple[float, tuple[float, float]]:
        point = LOSS_UNITS / 100 * self._games_a_deal  # by which an interval is padded
        low, high = interval_of_mean(sums.count, sums.mean / point, sums.spread / point**2)
        return sums.mean / point / 100, (low / 100, high / 100)


def _moments(values: NDArray[np.int64]) -> Moments:
    exact = values[values != 0].astype(object)
    return Moments(len(values), int(exact.sum()), int(exact @ exact))
