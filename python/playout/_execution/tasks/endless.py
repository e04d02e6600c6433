"""Looks for rules that never return, before a time limit blames them on a bot that looks ahead."""

from __future__ import annotations

import signal
import time
from dataclasses import dataclass
from typing import Any, ClassVar

from playout._base import _core
from playout._execution.heartbeat import ProcessEnd
from playout._execution.host import Host
from playout._execution.play.watched_table import RetryPlan
from playout._execution.task import Attempt, Task
from playout._model.game import Game
from playout.errors import RulesError

SEARCH_SECONDS = 0.2
_KIND = "endless"


def endless_move(seconds: float | None, where: str = "") -> RulesError:
    return RulesError(
        f"the rules have taken more than {seconds:g} s over one move{where}; "
        "look for a loop that never ends",
        kind=_KIND,
    )


@dataclass(frozen=True)
class EndlessRulesTask(Task[int]):
    """Plays at random for a moment, and gives the number of games."""

    is_repeat: ClassVar[bool] = True
    prefers_caller: ClassVar[bool] = False  # it sets an alarm

    seconds: float  # of the processor's time, for one move

    def do(self, host: Host, attempt: Attempt) -> int:
        def give_up(*_: object) -> None:
            raise endless_move(self.seconds)

        game, index = self.settings.game, 0
        signal.signal(signal.SIGVTALRM, give_up)
        deadline = time.monotonic() + SEARCH_SECONDS
        while time.monotonic() < deadline:
            if error := self._endless_in(game, index, deadline):
                own: Any = game._type
                if own.is_compiled:  # only plain Python can tell the line
                    plain = Game(own.as_plain, game.options)
                    error = self._endless_in(plain, index, deadline + 10 * self.seconds) or error
                raise error
            index += 1
        return index

    def _endless_in(self, game: Game, index: int, deadline: float) -> RulesError | None:
        rng = _core.Rng(index)
        try:
            signal.setitimer(signal.ITIMER_VIRTUAL, self.seconds)
            state = game.start(self.settings.seed, index)
            while (seats := state.to_act) and time.monotonic() < deadline:
                signal.setitimer(signal.ITIMER_VIRTUAL, self.seconds)
                view = state.view(seats[0])
                view.sample(rng)
                state.apply(seats[0], rng.choice(view.legal))
        except RulesError as error:
            return error if error.kind == _KIND else None  # the bots may never meet the others
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        return None

    def after_stop(self, side: int, end: ProcessEnd, retry_plan: RetryPlan) -> int:
        return 0
