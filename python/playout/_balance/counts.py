"""What has been counted in the deals of one experiment. Parts add up in any order."""

from __future__ import annotations

import dataclasses
from collections import Counter
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from playout._model.totals import Moments, Totals


class Usage(NamedTuple):
    """Of an action or a kind, as cpp/run/census.hpp explains it."""

    offers: int
    takes: int
    forced: int
    offer_squares: int
    take_squares: int
    forced_squares: int
    products: int
    at_random: int


class Specimen(NamedTuple):
    merit: int  # negative if there is no such game
    deal: int
    moves: list[tuple[int, int]]


def _no_usage() -> NDArray[np.int64]:
    return np.zeros((0, len(Usage._fields)), np.int64)


@dataclass(frozen=True)
class Counts:
    deals: int = 0
    stalled: int = 0  # games
    # Of one bot among others, in each deal:
    won: Moments = field(default_factory=Moments)
    # The rest is of a bot against itself, and is the Census of cpp/run/census.hpp.
    shares: tuple[int, ...] = ()  # by seat
    draws: int = 0
    lengths: Counter[int] = field(default_factory=Counter)
    margins: Counter[int] = field(default_factory=Counter)
    choices: int = 0
    usage: NDArray[np.int64] = field(default_factory=_no_usage)
    judged: int = 0
    favourites: tuple[int, ...] = ()
    specimens: tuple[Specimen, ...] = ()

    @staticmethod
    def of_totals(totals: Totals) -> Counts:
        first = totals.seatings[0]
        if len(totals.seatings) > 1:
            return Counts(deals=first.games, won=totals.block_shares)
        return Counts(deals=first.games, shares=first.shares, draws=first.draws)

    @staticmethod
    def of_census(census: dict[str, Any]) -> Counts:
        specimens = (
            Specimen(merit, deal, list(map(tuple, moves)))
            for merit, deal, moves in census["specimens"]
        )
        return dataclasses.replace(
            Counts(**census),
            lengths=Counter(dict(census["lengths"])),
            margins=Counter(dict(census["margins"])),
            favourites=tuple(census["favourites"]),
            specimens=tuple(specimens),
        )

    def usage_of(self, item: int) -> Usage:
        """Actions come first, and then kinds."""
        return Usage(*self.usage[item].tolist())

    def __add__(self, other: Counts) -> Counts:
        return Counts(**{name: _sum(one, vars(other)[name]) for name, one in vars(self).items()})

    def to_dict(self) -> dict[str, Any]:
        """For a journal."""
        return vars(self) | {
            "won": dataclasses.astuple(self.won),
            "lengths": sorted(self.lengths.items()),
            "margins": sorted(self.margins.items()),
            "usage": self.usage.tolist(),
        }

    @staticmethod
    def from_dict(stored: dict[str, Any]) -> Counts:
        usage = np.array(stored["usage"], np.int64).reshape(-1, len(Usage._fields))
        own = {"won": Moments(*stored["won"]), "shares": tuple(stored["shares"]), "usage": usage}
        return Counts.of_census(stored | own)


def _sum(one: Any, other: Any) -> Any:
    if isinstance(one, Specimen):
        return min(one, other, key=lambda game: (-game.merit, game.deal))
    if isinstance(one, tuple | np.ndarray) and not (len(one) and len(other)):
        return one if len(one) else other
    return tuple(map(_sum, one, other)) if isinstance(one, tuple) else one + other
