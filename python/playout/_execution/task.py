"""A piece of a run's work, which can be done in any process."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Generic, TypeVar

from playout._bots.ref import BotRef
from playout._execution.heartbeat import ProcessEnd
from playout._execution.host import Host
from playout._execution.peer import Link
from playout._execution.play.watched_table import RetryPlan
from playout._execution.settings import RunSettings
from playout._model.registry import is_built_in
from playout.errors import BotError

Outcome = TypeVar("Outcome", covariant=True)


@dataclass(frozen=True)
class Attempt:
    """What a task is told by its supervisor."""

    retry_plan: RetryPlan = field(default_factory=RetryPlan)
    link: Link | None = None  # if only some of its bots are in this process


@dataclass(frozen=True)
class Task(Generic[Outcome]):
    """Unless a subclass says otherwise, its bots share one process, and a failure is an error.

    A bot's place in `bots` is its side.
    """

    is_repeat: ClassVar[bool] = False  # so what its bots print has been heard before
    # Whether built-in bots do it in the caller, which has all threads and hears Ctrl-C.
    prefers_caller: ClassVar[bool] = True

    settings: RunSettings
    bots: tuple[BotRef, ...]

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(one.name for one in self.bots)

    @property
    def is_built_in(self) -> bool:
        return all(one.is_built_in for one in self.bots)

    @property
    def runs_users_code(self) -> bool:
        """Then a thread cannot be told to leave it, but a process can be ended."""
        return not (self.is_built_in and is_built_in(self.settings.game_ref.type))

    def do(self, host: Host, attempt: Attempt) -> Outcome:
        raise NotImplementedError

    def hosts(self, retry_plan: RetryPlan) -> tuple[int, ...]:
        """By side, the side in whose process it plays."""
        return (0,) * len(self.bots)

    def process_key(self, side: int) -> Hashable:
        """An idle process is taken for this side if it last had the same key."""
        return None

    @property
    def needs_new_process(self) -> bool:
        return False

    def joined(self, outcomes: Sequence[Any], retry_plan: RetryPlan) -> Outcome | None:
        """From what came of the process of each side. None asks for another attempt."""
        outcome: Outcome = outcomes[0]
        return outcome

    def after_stop(self, side: int, end: ProcessEnd, retry_plan: RetryPlan) -> Outcome | None:
        """When it has cost the process of `side`. None asks for another attempt."""
        if self.is_built_in:
            raise ChildProcessError(f"a worker process ended ({end.manner}){self._whereabouts()}")
        error = BotError(
            f"the process of {python_bots(self.bots)} ended ({end.manner}){self._whereabouts()}",
            seed=self.settings.seed,
        )
        error.add_note(end.stack.rstrip())
        raise error

    def _whereabouts(self) -> str:
        return ""


@dataclass(frozen=True)
class DealsTask(Task[Outcome]):
    """Plays consecutive deals, and so can be cut into smaller tasks."""

    longest: ClassVar[float] = 1.0  # seconds, which it should take at most
    first_deals: ClassVar[int] = 4  # in a task whose pace is not known yet
    deals_per_thread: ClassVar[int] = 0  # that built-in bots need to keep all threads busy

    deals: range

    def _whereabouts(self) -> str:
        deals, seed = self.deals, self.settings.seed
        return f" in one of the games {deals[0]:,} to {deals[-1]:,} of seed {seed}"


def python_bots(bots: Sequence[BotRef]) -> str:
    return ", ".join(dict.fromkeys(one.name for one in bots if not one.is_built_in))
