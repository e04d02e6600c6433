"""The units of work, and what can come of each."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, TypeAlias

from playout._base.messages import ADDRESS
from playout._bots.entrants import Entrant
from playout._execution.play.scripts import Recheck, Rechecked
from playout._execution.play.seatings import Block, Names
from playout._execution.play.table import Arrays
from playout._execution.play.tally import Forfeit, Tally
from playout._execution.play.watched_table import Fault, RetryPlan
from playout._execution.settings import RunSettings

MAX_MESSAGE_LENGTH = 500
MAX_TRACEBACK_LENGTH = 4000


@dataclass(frozen=True)
class Job:
    settings: RunSettings
    sides: tuple[Entrant, ...]
    block: Block
    deals: range
    sample: bool = False
    per_game: bool = False
    is_trial: bool = False
    transcribe: bool = False
    replay: int | None = None  # a seating: record that one game of the first deal instead
    recheck: Recheck | None = None  # give side 0 these games again instead

    @property
    def names(self) -> Names:
        return tuple(side.name for side in self.sides)

    @property
    def indexes(self) -> range:
        return self.block.indexes(self.names, self.deals)

    @property
    def is_built_in(self) -> bool:
        return all(side.is_built_in for side in self.sides)

    def forfeit(self, game: int, fault: Fault, trace: str) -> Forfeit:
        index = self.indexes[game // len(self.block)]
        seating = self.block.seating(game % len(self.block), self.settings.seed, index)
        return Forfeit(
            bot=self.names[fault.side],
            cause=fault.cause,
            message=_without_addresses(fault.message)[:MAX_MESSAGE_LENGTH],
            traceback=_without_addresses(trace)[-MAX_TRACEBACK_LENGTH:],
            bots=tuple(self.names[side] for side in seating.players),
            index=index,
            rotation=seating.rotation,
        )


def _without_addresses(text: str) -> str:
    """They differ from run to run, and results must not."""
    return ADDRESS.sub("", text)


@dataclass(frozen=True)
class Order:
    """A job as one worker process gets it."""

    job: Job
    retry_plan: RetryPlan
    side: int  # whose process it is
    hosts: tuple[int, ...]  # by side, that in whose process it plays; links follow if they differ
    is_muted: bool  # it has printed more than is kept


@dataclass(frozen=True)
class Played:
    tally: Tally
    seconds: float
    arrays: Arrays  # empty unless the job is per_game; "forfeits" has the side that did, or -1
    moves: list[list[int]]  # of each game, if the job says to transcribe


@dataclass(frozen=True)
class Replayed:
    record: dict[str, Any] | None = None  # None if a bot failed this time
    seconds: list[float] = field(default_factory=list)  # by side, if there is a record
    moves: list[int] = field(default_factory=list)


@dataclass(frozen=True)
class BotFailure:
    """A bot that cannot go on. Without forfeits, it could not be loaded."""

    bot: str
    reason: str
    forfeits: list[Forfeit] = field(default_factory=list)
    traceback: str = ""
    is_mistake: bool = False  # in how it was named, rather than in its code


@dataclass(frozen=True)
class Abandoned:
    """The process of another side did not see the job through."""


JobResult: TypeAlias = Played | Replayed | Rechecked | BotFailure
