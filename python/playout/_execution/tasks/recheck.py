"""Gives one bot some of its games again."""

import functools
from dataclasses import dataclass
from typing import ClassVar

from playout._bots.players import Player
from playout._execution.heartbeat import Phase, ProcessEnd
from playout._execution.host import Host
from playout._execution.play.scripts import Recheck, Rechecked, recheck
from playout._execution.play.simulation import Simulation
from playout._execution.play.watched_table import RetryPlan
from playout._execution.task import Attempt
from playout._execution.tasks.isolated import IsolatedTask


@dataclass(frozen=True)
class RecheckTask(IsolatedTask[Rechecked]):
    is_repeat: ClassVar[bool] = True

    wanted: Recheck

    @property
    def needs_new_process(self) -> bool:
        return self.wanted.in_new_process

    def _play(self, players: list[Player], host: Host, attempt: Attempt) -> Rechecked:
        run = self.settings
        games = Simulation(run.game, run.seed, run.start, explore=run.explore)
        show = functools.partial(host.heartbeat.show, Phase.ONE_MOVE)
        return recheck(games, players[0], self.wanted, show, run.clock)

    def _after_stop_in_play(self, side: int, end: ProcessEnd, retry_plan: RetryPlan) -> Rechecked:
        return Rechecked("differs" if end.cause == "crash" else "unknown")
