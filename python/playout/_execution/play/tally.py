"""What is kept of some blocks of a table. Tallies add up to the same in any order."""

from __future__ import annotations

import base64
import dataclasses
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from playout._base.failures import Cause
from playout._base.pickling import pickled_as
from playout._execution.play.seatings import Block
from playout._execution.play.table import Arrays
from playout._model.result import whole_shares
from playout._model.totals import Totals

SAMPLED_DEALS = 1024
KEPT_FORFEITS = 100  # of each cause, for each bot at a table
TOLERATED_FORFEITS = 8  # whatever their rate

# How well a side did in a game, and which it was: share of the win, lead in points, deal, seating.
GameMerit: TypeAlias = tuple[int, int, int, int]


@pickled_as("playout:Forfeit")
@dataclass(frozen=True, kw_only=True)
class Forfeit:
    """A game that a bot lost by failing. `playout.replay` takes its `index` and `rotation`."""

    bot: str  # the name of the one that failed
    cause: Cause  # the kind of failure
    message: str  # what the bot did, in words that follow its name
    traceback: str  # empty if it returned a wrong answer; of a program, its last lines
    bots: tuple[str, ...]  # by seat
    index: int  # of the deal in its run
    rotation: int  # which of that deal's seatings

    @staticmethod
    def _from_dict(stored: dict[str, Any]) -> Forfeit:
        return dataclasses.replace(Forfeit(**stored), bots=tuple(stored["bots"]))


def how_stopped(causes: Iterable[str], usual: str = "hung or crashed") -> str:
    """What a bot did that has cost too many processes, in words that follow its name."""
    stops = set(causes) - {"error", "illegal"}
    if "memory" not in stops:
        return usual
    return "took too much memory" if len(stops) == 1 else f"took too much memory, {usual}"


def earliest(forfeits: Iterable[Forfeit]) -> list[Forfeit]:
    """The first of each cause, so that a common failure does not hide a rare one."""
    seen: Counter[str] = Counter()
    kept = []
    for one in sorted(forfeits, key=lambda one: (one.index, one.rotation, one.bots)):
        seen[one.cause] += 1
        if seen[one.cause] <= KEPT_FORFEITS:
            kept.append(one)
    return kept


@dataclass
class Side:
    """What one of the bots did. `scores`, `worst` and `best` are from the sampled deals."""

    causes: Counter[str] = field(default_factory=Counter)  # of all its forfeits
    forfeits: list[Forfeit] = field(default_factory=list)
    seconds: float = 0.0  # of `moves`; built-in bots are timed elsewhere
    moves: int = 0
    scores: Counter[int] = field(default_factory=Counter)
    worst: GameMerit | None = None
    best: GameMerit | None = None
    is_by_clock: bool = False  # the time has had a say in its moves

    def __add__(self, other: Side) -> Side:
        return Side(
            self.causes + other.causes,
            earliest(self.forfeits + other.forfeits),
            self.seconds + other.seconds,
            self.moves + other.moves,
            self.scores + other.scores,
            min(filter(None, (self.worst, other.worst)), default=None),
            max(filter(None, (self.best, other.best)), default=None),
            self.is_by_clock or other.is_by_clock,
        )

    @property
    def stops(self) -> int:
        """The forfeits that cost a process."""
        return self.overruns + self.causes["crash"]

    @property
    def overruns(self) -> int:
        """The forfeits for passing a limit, which depend on more than the game."""
        return self.causes["timeout"] + self.causes["memory"]

    def to_dict(self) -> dict[str, Any]:
        forfeits = [dataclasses.asdict(one) for one in self.forfeits]
        return vars(self) | {"forfeits": forfeits, "scores": sorted(self.scores.items())}

    @staticmethod
    def from_dict(stored: dict[str, Any]) -> Side:
        return Side(
            Counter(stored["causes"]),
            [Forfeit._from_dict(one) for one in stored["forfeits"]],
            stored["seconds"],
            stored["moves"],
            Counter(dict(stored["scores"])),
            stored["worst"] and tuple(stored["worst"]),
            stored["best"] and tuple(stored["best"]),
            stored.get("is_by_clock", False),
        )


@dataclass
class Tally:
    totals: Totals
    sides: tuple[Side, ...]
    # In a duel, side 0's share of each sampled block, as little-endian uint16, by the first deal
    # of a task. Beside a filler, side 1's follows each.
    sample: dict[int, bytes] = field(default_factory=dict)

    def __add__(self, other: Tally) -> Tally:
        sides = tuple(a + b for a, b in zip(self.sides, other.sides, strict=True))
        return Tally(self.totals + other.totals, sides, self.sample | other.sample)

    @property
    def games(self) -> int:
        return sum(seating.games for seating in self.totals.seatings)

    def sampled_shares(self) -> NDArray[np.uint16]:
        return np.frombuffer(b"".join(part for _, part in sorted(self.sample.items())), "<u2")

    def take_sample(self, block: Block, first_deal: int, arrays: Arrays) -> None:
        """Notes the games in `arrays`, which are whole blocks from `first_deal` on."""
        owners = np.tile(block.sides_by_seat, (len(arrays["scores"]) // len(block), 1))
        scores, shares = arrays["scores"].astype(np.int64), whole_shares(arrays["ranks"])
        finished = np.flatnonzero(arrays["forfeits"] < 0)
        if not block.is_mixed:
            sampled = (0, 1) if block.filler else (0,)
            by_block = [
                (shares * (owners == side)).reshape(-1, len(block) * owners.shape[1]).sum(axis=1)
                for side in sampled
            ]
            self.sample[first_deal] = np.column_stack(by_block).astype("<u2").tobytes()
        if not len(finished):
            return
        for index, side in enumerate(self.sides):
            is_own = owners == index
            won = (shares * is_own).sum(axis=1)
            values, counts = np.unique(scores[finished][is_own[finished]], return_counts=True)
            side.scores = Counter(dict(zip(values.tolist(), counts.tolist(), strict=True)))
            own, other = (np.where(at, scores, -(2**40)).max(axis=1) for at in (is_own, ~is_own))
            lead = own - other
            order = finished[np.lexsort((lead[finished], won[finished]))]
            side.worst, side.best = (
                (int(won[at]), int(lead[at]), first_deal + at // len(block), at % len(block))
                for at in (int(order[0]), int(order[-1]))
            )

    def to_dict(self) -> dict[str, Any]:
        return {
            "totals": dataclasses.astuple(self.totals),
            "sides": [side.to_dict() for side in self.sides],
            "sample": [[at, base64.b64encode(part).decode()] for at, part in self.sample.items()],
        }

    @staticmethod
    def from_dict(stored: dict[str, Any]) -> Tally:
        sides = tuple(map(Side.from_dict, stored["sides"]))
        sample = {at: base64.b64decode(part) for at, part in stored["sample"]}
        return Tally(Totals.from_core(stored["totals"]), sides, sample)
