"""Does jobs in the process that has the bots."""

from __future__ import annotations

import functools
import time
from collections import defaultdict
from pathlib import Path

import numpy as np

from playout._base.errors import BotError, InputError, users_traceback
from playout._bots.entrants import Entrant
from playout._bots.players import Player
from playout._model.game import Game
from playout._run.replay import play_one
from playout._run.seatings import block_size, seatings
from playout._run.simulate import new_arrays
from playout._run.tally import KEPT_FORFEITS, SAMPLED_DEALS, Side, Tally, earliest
from playout._run.workers.heartbeat import Heartbeat, Phase
from playout._run.workers.jobs import (
    MAX_TRACEBACK_LENGTH,
    BotFailure,
    Job,
    JobResult,
    Played,
    Replayed,
)
from playout._run.workers.watched_table import Fault, RetryPlan, SingleMovePlayer, WatchedTable


class Host:
    """Does jobs in this process, and keeps the bots that it has loaded."""

    def __init__(self, heartbeat: Heartbeat, threads: int = 1, scratch: Path | None = None) -> None:
        self._heartbeat = heartbeat
        self._threads = threads
        self._scratch = scratch
        self._players: dict[str, Player] = {}
        self._homes: dict[Path, Path] = {}  # by the folder of a copy, that of its original

    def do(self, job: Job, retry_plan: RetryPlan) -> JobResult:
        players = []
        for side, entrant in enumerate(job.sides):
            self._heartbeat.show(Phase.ENGINE if entrant.is_built_in else Phase.LOADING, side)
            try:
                players.append(self._player(entrant, job.settings.game))
            except (Exception, SystemExit) as error:
                return self._load_failure(entrant, error)
        self._heartbeat.show(Phase.ENGINE)
        if job.replay is not None:
            return self._replay(job, job.replay, players)
        return self._play(job, players, retry_plan)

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

    def _load_failure(self, entrant: Entrant, error: BaseException) -> BotFailure:
        is_ours = isinstance(error, BotError | InputError)
        reason = str(error) if is_ours else f"failed to load: {type(error).__name__}: {error}"
        return BotFailure(
            entrant.name,
            self._at_home(reason)[:MAX_TRACEBACK_LENGTH],
            traceback=self._traceback(error.__cause__ if is_ours else error),
            is_mistake=isinstance(error, InputError),
        )

    def _play(self, job: Job, players: list[Player], retry_plan: RetryPlan) -> Played:
        began = time.perf_counter()
        game = job.settings.game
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

        table = WatchedTable(game, players, job.deals, self._heartbeat, retry_plan, on_fault)
        totals = table.play_all(job.settings.seed, self._threads, arrays)
        self._heartbeat.show(Phase.ENGINE)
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
            self._heartbeat.show(
                Phase.ENGINE if job.sides[side].is_built_in else Phase.ONE_MOVE, side
            )
            began = time.perf_counter()

        def after(side: int) -> None:
            times[side].append(time.perf_counter() - began)

        timed = [
            SingleMovePlayer(
                one.name, one, functools.partial(before, side), functools.partial(after, side)
            )
            for side, one in enumerate(players)
        ]
        game, seating = job.settings.game, seatings(job.settings.game.players)[place]
        seated = [timed[side] for side in seating.players]
        try:
            record = play_one(game, seated, job.settings.seed, job.deals[0], seating.rotation)
        except BotError:
            return Replayed()
        # In so small a sample, one cold cache or one interruption would outweigh all else.
        kept = [sorted(one)[:-1] or one for one in times]
        return Replayed(record.to_dict(), [sum(one) for one in kept], [len(one) for one in kept])

    def _traceback(self, trace: str | BaseException | None) -> str:
        return self._at_home(
            users_traceback(trace) if isinstance(trace, BaseException) else trace or ""
        )

    def _at_home(self, text: str) -> str:
        for copy, original in self._homes.items():
            text = text.replace(str(copy), str(original))
        return text
