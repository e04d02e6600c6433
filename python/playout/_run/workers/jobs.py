"""The units of work, and what can come of each."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, TypeAlias

from playout._base.errors import ADDRESS
from playout._bots.entrants import Entrant
from playout._run.scripts import Recheck, Rechecked
from playout._run.seatings import block_size, seatings
from playout._run.table import Arrays
from playout._run.tally import Forfeit, Tally
from playout._run.workers.settings import RunSettings
from playout._run.workers.watched_table import Fault, RetryPlan

MAX_MESSAGE_LENGTH = 500
MAX_TRACEBACK_LENGTH = 4000


@dataclass(frozen=True)
class Job:
    settings: RunSettings
    sides: tuple[Entrant, Entrant]
    deals: range
    sample: bool = False
    per_game: bool = False
    is_trial: bool = False
    transcribe: bool = False
    replay: int | None = None  # a seating: record that one game of the first deal instead
    recheck: Recheck | None = None  # give side 0 these games again instead

    @property
    def pair(self) -> tuple[str, str]:
        return self.sides[0].name, self.sides[1].name

    @property
    def is_built_in(self) -> bool:
        return all(side.is_built_in for side in self.sides)

    def forfeit(self, game: int, fault: Fault, trace: str) -> Forfeit:
        deal, place = divmod(game, block_size(self.settings.game))
        seating = seatings(self.settings.game.players)[place]
        return Forfeit(
            bot=self.pair[fault.side],
            cause=fault.cause,
            message=_without_addresses(fault.message)[:MAX_MESSAGE_LENGTH],
            traceback=_without_addresses(trace)[-MAX_TRACEBACK_LENGTH:],
            bots=tuple(self.pair[side] for side in seating.players),
            index=self.deals[deal],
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
    side: int | None  # its own, if another process has the other: then a link follows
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
    seconds: list[float] = field(default_factory=lambda: [0.0, 0.0])  # by side
    moves: list[int] = field(default_factory=lambda: [0, 0])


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
    """The process of the other side did not see the job through."""


JobResult: TypeAlias = Played | Replayed | Rechecked | BotFailure
