"""The units of work, and how each is done in the process that has the bots."""

from __future__ import annotations

import functools
import time
import traceback
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from .._errors import BotError, InputError
from .._game import Game
from .._players import Player
from .._record import play_one
from .._simulate import new_arrays
from .._table import Arrays
from ._entrants import Entrant
from ._seatings import block_size, seatings
from ._tally import KEPT_FORFEITS, SAMPLED_DEALS, Forfeit, Side, Tally, earliest
from ._watch import Beacon, Fault, Lessons, Outside, Phase, WatchedTable

PACKAGE = str(Path(__file__).parents[1])
MAX_MESSAGE_LENGTH = 500
MAX_TRACEBACK_LENGTH = 4000


@dataclass(frozen=True)
class Terms:
    """What all jobs of a run have in common."""

    run: str  # unique, so that no run gets a process in which another has loaded its bots
    game: Game
    seed: int
    time_limit: float | None
    load_limit: float | None
    max_crashes: int


@dataclass(frozen=True)
class Job:
    terms: Terms
    sides: tuple[Entrant, Entrant]
    deals: range
    sample: bool = False
    per_game: bool = False
    is_trial: bool = False
    replay: int | None = None  # a seating: record that one game of the first deal instead

    @property
    def pair(self) -> tuple[str, str]:
        return self.sides[0].name, self.sides[1].name

    @property
    def is_built_in(self) -> bool:
        return all(side.is_built_in for side in self.sides)

    def forfeit(self, game: int, fault: Fault, trace: str) -> Forfeit:
        deal, place = divmod(game, block_size(self.terms.game))
        seating = seatings(self.terms.game.players)[place]
        return Forfeit(
            bot=self.pair[fault.side],
            cause=fault.cause,
            message=fault.message[:MAX_MESSAGE_LENGTH],
            traceback=trace[-MAX_TRACEBACK_LENGTH:],
            bots=tuple(self.pair[side] for side in seating.players),
            index=self.deals[deal],
            rotation=seating.rotation,
        )


@dataclass(frozen=True)
class Played:
    tally: Tally
    seconds: float
    arrays: Arrays  # empty unless the job is per_game; "forfeits" has the side that did, or -1


@dataclass(frozen=True)
class Replayed:
    record: dict[str, Any] | None = None  # None if a bot failed this time
    seconds: list[float] = field(default_factory=lambda: [0.0, 0.0])  # by side
    moves: list[int] = field(default_factory=lambda: [0, 0])


@dataclass(frozen=True)
class Unfit:
    """A bot that cannot go on. Without forfeits, it could not be loaded."""

    bot: str
    reason: str
    forfeits: list[Forfeit] = field(default_factory=list)
    traceback: str = ""
    is_mistake: bool = False  # in how it was named, rather than in its code


Outcome: TypeAlias = Played | Replayed | Unfit


class Host:
    """Does jobs in this process, and keeps the bots that it has loaded."""

    def __init__(self, beacon: Beacon, threads: int = 1, scratch: Path | None = None) -> None:
        self._beacon = beacon
        self._threads = threads
        self._scratch = scratch
        self._players: dict[str, Player] = {}
        self._homes: dict[Path, Path] = {}  # by the folder of a copy, that of its original

    def do(self, job: Job, lessons: Lessons) -> Outcome:
        players = []
        for side, entrant in enumerate(job.sides):
            self._beacon.show(Phase.ENGINE if entrant.is_built_in else Phase.LOADING, side)
            try:
                players.append(self._player(entrant, job.terms.game))
            except (Exception, SystemExit) as error:
                return self._unfit(entrant, error)
        self._beacon.show(Phase.ENGINE)
        if job.replay is not None:
            return self._replay(job, job.replay, players)
        return self._play(job, players, lessons)

    def _player(self, entrant: Entrant, game: Game) -> Player:
        if entrant.is_built_in:
            return entrant.player(game, None)
        if entrant.name not in self._players:
            folder = None
            if entrant.snapshot and self._scratch:
                folder = entrant.snapshot.unpacked(self._scratch)
                self._homes[folder] = entrant.snapshot.folder
            self._players[entrant.name] = entrant.player(game, folder)
        return self._players[entrant.name]

    def _unfit(self, entrant: Entrant, error: BaseException) -> Unfit:
        is_ours = isinstance(error, BotError | InputError)
        reason = str(error) if is_ours else f"failed to load: {type(error).__name__}: {error}"
        return Unfit(
            entrant.name,
            self._at_home(reason)[:MAX_TRACEBACK_LENGTH],
            traceback=self._traceback(error.__cause__ if is_ours else error),
            is_mistake=isinstance(error, InputError),
        )

    def _play(self, job: Job, players: list[Player], lessons: Lessons) -> Played:
        began = time.perf_counter()
        game = job.terms.game
        games = len(job.deals) * block_size(game)
        is_sampled = job.sample and job.deals.start < SAMPLED_DEALS
        arrays = new_arrays(game, games, is_sampled or job.per_game)
        culprits = np.full(games if arrays else 0, -1, np.int8)
        sides = Side(), Side()
        faults: defaultdict[tuple[int, str], dict[int, Fault]] = defaultdict(dict)  # by side, cause

        def on_fault(number: int, fault: Fault) -> None:
            sides[fault.side].causes[fault.cause] += 1
            culprits[number : number + 1] = fault.side
            kept = faults[fault.side, fault.cause]
            kept[number] = fault
            if len(kept) > 2 * KEPT_FORFEITS:
                for late in sorted(kept)[KEPT_FORFEITS + 1 :]:  # a mirror may sort first
                    del kept[late]

        table = WatchedTable(game, players, job.deals, self._beacon, lessons, on_fault)
        totals = table.play_all(job.terms.seed, self._threads, arrays)
        self._beacon.show(Phase.ENGINE)
        for index, side in enumerate(sides):
            side.seconds, side.moves = table.seconds[index], table.moves[index]
            side.forfeits = earliest(
                job.forfeit(number, fault, self._traceback(fault.trace))
                for cause in side.causes
                for number, fault in faults[index, cause].items()
            )
        tally = Tally(totals, sides)
        arrays["forfeits"] = culprits
        seconds = time.perf_counter() - began
        if is_sampled:
            tally.take_sample(job.deals.start, arrays)
        return Played(tally, seconds, arrays if job.per_game else {})

    def _replay(self, job: Job, place: int, players: list[Player]) -> Replayed:
        times: tuple[list[float], list[float]] = [], []
        began = 0.0

        def before(side: int) -> None:
            nonlocal began
            self._beacon.show(Phase.ENGINE if job.sides[side].is_built_in else Phase.ONE_MOVE, side)
            began = time.perf_counter()

        def after(side: int) -> None:
            times[side].append(time.perf_counter() - began)

        timed = [
            Outside(one.name, one, functools.partial(before, side), functools.partial(after, side))
            for side, one in enumerate(players)
        ]
        game, seating = job.terms.game, seatings(job.terms.game.players)[place]
        seated = [timed[side] for side in seating.players]
        try:
            record = play_one(game, seated, job.terms.seed, job.deals[0], seating.rotation)
        except BotError:
            return Replayed()
        # In so small a sample, one cold cache or one interruption would outweigh all else.
        kept = [sorted(one)[:-1] or one for one in times]
        return Replayed(record.to_dict(), [sum(one) for one in kept], [len(one) for one in kept])

    def _traceback(self, trace: str | BaseException | None) -> str:
        """The bot's own frames, without playout's."""
        if not isinstance(trace, BaseException):
            return self._at_home(trace or "")
        report = traceback.TracebackException.from_exception(trace)
        report.stack[:] = [one for one in report.stack if not one.filename.startswith(PACKAGE)]
        return self._at_home("".join(report.format()))

    def _at_home(self, text: str) -> str:
        for copy, original in self._homes.items():
            text = text.replace(str(copy), str(original))
        return text
