"""Does jobs in the process that has the bots."""

from __future__ import annotations

import functools
import time
from collections import defaultdict
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from playout._base.messages import described, users_traceback
from playout._bots.entrants import Entrant
from playout._bots.players import Player
from playout._bots.resolve import Bot, bot, renamed
from playout._execution.play.scripts import Transcript, recheck
from playout._execution.play.tally import KEPT_FORFEITS, SAMPLED_DEALS, Side, Tally, earliest
from playout._execution.play.watched_table import Fault, RetryPlan, WatchedTable
from playout._execution.workers.heartbeat import Heartbeat, Phase
from playout._execution.workers.peer import Link, PeerLost, PeerPlayer
from playout._model.game import Game
from playout._model.result import new_arrays
from playout._run.workers.jobs import (
    MAX_TRACEBACK_LENGTH,
    Abandoned,
    BotFailure,
    Job,
    JobResult,
    Played,
)
from playout._run.workers.timed_replay import timed_replay
from playout.errors import BotError, InputError


class Errand(Protocol):
    """A job that is not the arena's, and that knows what to do with its bots."""

    def play(self, host: Host) -> object: ...


class Host:
    """Does jobs in this process, and keeps the bots that it has loaded.

    `poll` is called now and then during play, and may raise to end it.
    """

    def __init__(
        self,
        heartbeat: Heartbeat,
        threads: int = 1,
        scratch: Path | None = None,
        poll: Callable[[], object] | None = None,
    ) -> None:
        self._heartbeat = heartbeat
        self._threads = threads
        self._scratch = scratch
        self.progress = None if poll is None else lambda _: poll()
        self._bots: dict[str, Bot] = {}
        self._players: dict[str, Player] = {}
        self._homes: dict[Path, Path] = {}  # by the folder of a copy, that of its original

    def do_alone(self, job: Job) -> JobResult:
        result = self.do(job, RetryPlan(), None)
        assert not isinstance(result, Abandoned)
        return result

    def do(self, job: Job, retry_plan: RetryPlan, link: Link | None) -> JobResult | Abandoned:
        """With a `link`, only some of the bots are here."""
        settings = job.settings
        players: list[Player] = []
        for side, entrant in enumerate(job.sides[:1] if job.recheck else job.sides):
            try:
                players.append(
                    PeerPlayer(entrant.name, link, side)
                    if link and not link.is_here(side)
                    else self.player(entrant, settings.game)
                )
            except (Exception, SystemExit) as error:
                return self._load_failure(entrant, error)
            self._heartbeat.rest()
        try:
            if job.recheck is not None:
                show = functools.partial(self._heartbeat.show, Phase.ONE_MOVE)
                return recheck(settings.game, settings.seed, players[0], job.recheck, show)
            if job.replay is not None:
                return timed_replay(job, job.replay, players, self._heartbeat, link)
            return self._play(job, players, retry_plan, link)
        except PeerLost:
            return Abandoned()

    def player(
        self, entrant: Entrant, game: Game, options: Mapping[str, Any] | None = None
    ) -> Player:
        """With `options`, which take the place of the bot's own, it is made ready afresh."""
        if options:
            return renamed(bot(self._loaded(entrant), **options)._player(game), entrant.name)
        if entrant.is_built_in:
            return entrant.player(game, None)
        if entrant.name not in self._players:
            self._players[entrant.name] = renamed(self._loaded(entrant)._player(game), entrant.name)
        return self._players[entrant.name]

    def _loaded(self, entrant: Entrant) -> Bot:
        if entrant.is_built_in:
            return entrant.loaded(None)
        self._heartbeat.show(Phase.LOADING)
        if entrant.name not in self._bots:
            folder = None
            if entrant.snapshot and self._scratch:
                folder = entrant.snapshot.unpacked(self._scratch)
                self._homes[folder] = entrant.snapshot.folder
            self._bots[entrant.name] = entrant.loaded(folder)
        return self._bots[entrant.name]

    def _load_failure(self, entrant: Entrant, error: BaseException) -> BotFailure:
        is_ours = isinstance(error, BotError | InputError)
        reason = str(error) if is_ours else f"failed to load: {described(error)}"
        is_copy = any(copy != original for copy, original in self._homes.items())
        if is_copy and isinstance(error.__cause__ or error, FileNotFoundError):
            reason += "; only Python files are sent to another machine, so put its folder there too"
        return BotFailure(
            entrant.name,
            self._at_home(reason)[:MAX_TRACEBACK_LENGTH],
            traceback=self._traceback(error.__cause__ if is_ours else error),
            is_mistake=isinstance(error, InputError),
        )

    def _play(
        self, job: Job, players: list[Player], retry_plan: RetryPlan, link: Link | None
    ) -> Played:
        began = time.perf_counter()
        game = job.settings.game
        games = len(job.deals) * len(job.block)
        keeps_games = link is None or link.is_here(0)
        is_sampled = keeps_games and job.sample and job.deals.start < SAMPLED_DEALS
        arrays = new_arrays(game, games, is_sampled or (keeps_games and job.per_game))
        transcript = Transcript(games) if keeps_games and job.transcribe else None
        culprits = np.full(games if arrays else 0, -1, np.int16)
        sides = tuple(Side() for _ in players)
        faults: defaultdict[tuple[int, str], dict[int, Fault]] = defaultdict(dict)  # by side, cause

        def on_fault(number: int, fault: Fault) -> None:
            sides[fault.side].causes[fault.cause] += 1
            culprits[number : number + 1] = fault.side
            kept = faults[fault.side, fault.cause]
            kept[number] = fault
            if len(kept) > 2 * KEPT_FORFEITS:
                # Within a block, games sort by their bots' names.
                for late in sorted(kept)[KEPT_FORFEITS + len(job.block) :]:
                    del kept[late]

        table = WatchedTable(
            game,
            players,
            job.block,
            job.indexes,
            self._heartbeat,
            retry_plan,
            on_fault,
            link,
            transcript,
            self._threads,
        )
        totals = table.play_all(job.settings.seed, arrays, self.progress)
        self._heartbeat.rest()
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
            tally.take_sample(job.block, job.deals.start, arrays)
        moves = transcript.by_game() if transcript else []
        return Played(tally, seconds, arrays if job.per_game else {}, moves)

    def _traceback(self, trace: str | BaseException | None) -> str:
        return self._at_home(
            users_traceback(trace) if isinstance(trace, BaseException) else trace or ""
        )

    def _at_home(self, text: str) -> str:
        for copy, original in self._homes.items():
            text = text.replace(str(copy), str(original))
        return text
