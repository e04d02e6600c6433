"""Where the stretches of a run are played. Every venue gives the same ones, in order."""

from __future__ import annotations

import contextlib
import dataclasses
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Any, Protocol, Self

from playout._bots.entrants import Entrant
from playout._bots.resolve import Bots, by_seat, players_by_seat
from playout._execution.executor import Runner
from playout._execution.play.simulation import Pace, Simulation, Stretch
from playout._execution.settings import DEFAULT_MAX_CRASHES, settings_of
from playout._model.game import Game
from playout._run.likeness import check_likeness
from playout._run.workers.stretch_jobs import StretchJob, play_stretch


@dataclass(frozen=True)
class Lineup:
    """The bots of a run, without running any code of theirs."""

    entrants: dict[str, Entrant]  # two bots that are called alike have names of their own here
    seats: tuple[str, ...]  # keys of `entrants`
    names: tuple[str, ...]  # by seat, as results show them

    @staticmethod
    def of(bots: Bots, game: Game) -> Lineup:
        seated = by_seat(bots, game, Entrant.of)
        entrants: dict[str, Entrant] = {}
        keys: dict[int, str] = {}
        for seat, one in enumerate(seated):
            if id(one) not in keys:
                key = f"{one.name} (seat {seat})" if one.name in entrants else one.name
                keys[id(one)], entrants[key] = key, dataclasses.replace(one, name=key)
        names = tuple(one.name for one in seated)
        return Lineup(entrants, tuple(keys[id(one)] for one in seated), names)

    @property
    def versions(self) -> tuple[int | None, ...]:
        return tuple(self.entrants[key].version for key in self.seats)

    @property
    def is_built_in(self) -> bool:
        return None not in self.versions


class Venue(Protocol):
    def play(self, deals: range) -> Iterator[Stretch]: ...


class ThisProcess:
    def __init__(self, plan: Simulation, bots: Bots, threads: int) -> None:
        self._plan = plan
        self._seated = players_by_seat(bots, plan.game)
        self._threads = threads
        is_native = all(player.inside for player in self._seated)
        self._pace = Pace(seconds=0.5, least=4 * threads if is_native else 1)

    def play(self, deals: range) -> Iterator[Stretch]:
        for some in self._pace.cut(deals):
            stretch = self._plan.play(self._seated, some, self._threads)
            self._pace.note(some, stretch.seconds, stretch.bytes)
            yield stretch


class Workers:
    """Processes of this machine, or the user's executor. Use it in a `with`."""

    def __init__(self, plan: Simulation, lineup: Lineup, workers: object, executor: object) -> None:
        settings = settings_of(plan.game, plan.seed, None, None, DEFAULT_MAX_CRASHES, None)
        self._runner = Runner(settings, lineup.entrants, workers, executor)
        seated = tuple(self._runner.entrants[key] for key in lineup.seats)
        self._job = StretchJob(settings.run, plan, seated, range(0))
        self._pace = Pace(seconds=1.0)
        self._ending = contextlib.ExitStack()

    def __enter__(self) -> Self:
        with contextlib.ExitStack() as stack:
            check_likeness(stack.enter_context(self._runner))
            self._ending = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._ending.close()

    def play(self, deals: range) -> Iterator[Stretch]:
        pending: deque[Future[Any]] = deque()
        for some in self._pace.cut(deals, pieces=self._runner.workers):
            job = dataclasses.replace(self._job, deals=some)
            pending.append(self._runner.submit(play_stretch, job))
            if len(pending) >= 2 * self._runner.workers:
                yield self._result(pending.popleft())
        while pending:
            yield self._result(pending.popleft())

    def _result(self, future: Future[Any]) -> Stretch:
        outcome: Stretch | Exception = self._runner.result(future)
        if isinstance(outcome, Exception):
            raise outcome
        self._pace.note(outcome.deals, outcome.seconds, outcome.bytes)
        return outcome
