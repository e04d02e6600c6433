"""What the arena's tasks have in common: each Python bot has a process of its own, and a bot that
fails does not end the run."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from typing import Any

from playout._base.text import size_text
from playout._bots.players import Player
from playout._execution.heartbeat import Phase, ProcessEnd
from playout._execution.host import Host
from playout._execution.peer import PeerPlayer
from playout._execution.play.memory_check import SharedMemoryError
from playout._execution.play.tally import Forfeit
from playout._execution.play.watched_table import AskOneByOne, RetryPlan
from playout._execution.task import Attempt, Outcome, Task
from playout.errors import BotError, InputError, RulesError

MAX_TRACEBACK_LENGTH = 4000


@dataclass(frozen=True)
class BotFailure:
    """A bot that cannot go on. Without forfeits, it could not be loaded or seated."""

    bot: str
    reason: str
    forfeits: list[Forfeit] = field(default_factory=list)
    traceback: str = ""
    is_mistake: bool = False  # in how it was named, rather than in its code

    def error(self) -> Exception:
        """For a run that cannot go on without the bot."""
        if self.is_mistake:
            return InputError(self.reason)
        message, trace = f"bot {self.bot!r}: {self.reason}", self.traceback
        if self.forfeits:
            first = self.forfeits[0]
            message += f"; first it {first.message}; max_crashes lets it go on for longer"
            trace = first.traceback
        error = BotError(message, bot=self.bot)
        if trace:
            error.add_note(trace.rstrip())  # its cause was raised in another process
        return error


class GivenUp(Exception):
    """Ends a task in the middle of its games."""

    def __init__(self, failure: BotFailure) -> None:
        super().__init__(failure)
        self.failure = failure


@dataclass(frozen=True)
class IsolatedTask(Task[Outcome | BotFailure]):
    def _play(self, players: list[Player], host: Host, attempt: Attempt) -> Outcome:
        raise NotImplementedError

    def _joined(self, outcomes: Sequence[Any]) -> Outcome:
        """When all bots were loaded."""
        outcome: Outcome = outcomes[0]
        return outcome

    def _after_stop_in_play(
        self, side: int, end: ProcessEnd, retry_plan: RetryPlan
    ) -> Outcome | BotFailure | None:
        raise NotImplementedError

    def do(self, host: Host, attempt: Attempt) -> Outcome | BotFailure:
        link, game = attempt.link, self.settings.game
        players: list[Player] = []
        for side, bot in enumerate(self.bots):
            try:
                players.append(
                    PeerPlayer(bot.name, link, side)
                    if link and not link.is_here(side)
                    else host.player(bot, game)
                )
            except RulesError:
                raise
            except (BotError, InputError) as error:
                return BotFailure(
                    bot.name,
                    str(error)[:MAX_TRACEBACK_LENGTH],
                    traceback=host.traceback(error.__cause__),
                    is_mistake=isinstance(error, InputError),
                )
        try:
            return self._play(players, host, attempt)
        except SharedMemoryError as error:
            return BotFailure(error.bot, str(error))
        except GivenUp as error:
            return error.failure

    def hosts(self, retry_plan: RetryPlan) -> tuple[int, ...]:
        """Programs have processes of their own, so one worker asks them all. Built-in bots play in
        the process of the first other bot, or apart in one of theirs."""
        is_built_in = [one.is_built_in for one in self.bots]
        if all(is_built_in):
            return super().hosts(retry_plan)
        is_program = [one.is_program for one in self.bots]
        shared = is_built_in.index(False)
        is_apart = retry_plan.built_ins_apart or self.settings.memory_limit
        if is_apart and any(is_built_in) and not is_program[shared]:
            shared = is_built_in.index(True)
        return tuple(
            shared if one.is_built_in else is_program.index(True) if one.is_program else side
            for side, one in enumerate(self.bots)
        )

    def process_key(self, side: int) -> Hashable:
        bot = self.bots[side]
        return (
            "built in" if bot.is_built_in else "programs" if bot.is_program else (bot.key, bot.name)
        )

    def joined(self, outcomes: Sequence[Any], retry_plan: RetryPlan) -> Outcome | BotFailure | None:
        failure = next((one for one in outcomes if isinstance(one, BotFailure)), None)
        if failure is None:
            slow = {one.side for one in outcomes if isinstance(one, AskOneByOne)}
            retry_plan.one_by_one |= slow
            return None if slow else self._joined(outcomes)
        is_in_python = any(one.name == failure.bot and not one.is_built_in for one in self.bots)
        if is_in_python or retry_plan.built_ins_apart:
            return failure
        retry_plan.built_ins_apart = True  # it may have failed by what a Python bot did
        return None

    def after_stop(
        self, side: int, end: ProcessEnd, retry_plan: RetryPlan
    ) -> Outcome | BotFailure | None:
        bot, activity, problem = self.bots[side], end.activity, self._problem(end)
        if bot.is_built_in:
            raise ChildProcessError(f"the process of {bot.name!r} keeps ending ({end.manner})")
        if activity.phase == Phase.ENGINE or (end.cause == "crash" and not activity.is_running):
            reason = f"{problem} between its moves, and again when it was started anew"
            return BotFailure(bot.name, reason)
        if activity.phase == Phase.LOADING:
            return BotFailure(bot.name, f"{problem} while loading", traceback=end.stack)
        return self._after_stop_in_play(side, end, retry_plan)

    def _problem(self, end: ProcessEnd) -> str:
        if end.cause == "crash":
            return f"ended its process ({end.manner})"
        if end.cause == "memory":
            return f"took more than {size_text(self.settings.memory_limit or 0)} of memory"
        return f"took more than {self.settings.limit_in(end.activity.phase):g} s"
