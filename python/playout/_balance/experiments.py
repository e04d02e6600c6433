"""The experiments of a study, and the task that plays some deals of one."""

from __future__ import annotations

import functools
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from playout._balance.counts import Counts
from playout._balance.ladder import SECOND
from playout._base import _core
from playout._bots.players import Player
from playout._execution.host import Host
from playout._execution.pacer import Measured
from playout._execution.play.games import Games, OnForfeit
from playout._execution.play.lineup import Seating
from playout._execution.play.restarts import again_if_spoiled
from playout._execution.play.seatings import alone_among
from playout._execution.play.table import MoveByMoveTable
from playout._execution.task import Attempt, DealsTask
from playout._model.game import Game
from playout._model.trained import Model
from playout.arena._losses import kinds_of
from playout.errors import RulesError

JUDGED_GAMES = 20_000  # enough to tell how often the favourite wins, to within a point
FIRST_FRESH_DEAL = 2**40  # so that no suspicion is tested on the games that have raised it


@dataclass(frozen=True)
class Experiment:
    """In "self", the bot has every seat. In the others it takes each seat of a deal in turn: on
    the "ladder" among copies of the bot that is the `subject`, and else among its own copies."""

    purpose: Literal["self", "ladder", "forbid", "force"]
    bot: str
    subject: str = ""
    actions: tuple[int, ...] = field(default=(), compare=False)  # that are forbidden, or forced

    @property
    def bots(self) -> tuple[str, ...]:
        if self.purpose == "self":
            return (self.bot,)
        return self.bot, self.subject if self.purpose == "ladder" else self.bot

    @property
    def first_deal(self) -> int:
        return 0 if self.purpose == "self" and self.bot != SECOND else FIRST_FRESH_DEAL

    def withheld(self, game: Game) -> list[bool]:
        if not self.actions:
            return []
        is_named = np.isin(np.arange(len(game.actions)), self.actions)
        return list((is_named == (self.purpose == "forbid")).tolist())


class Meddling(NamedTuple):
    """When a random move takes the place of a bot's."""

    slips: float = 0.0  # the chance of that, in each of the first moves
    first_moves: int = 0  # after these, slips would hide that the bots' own play never ends
    patience: int = 2**31 - 1  # moves, after which a game has stalled, and all are random


class Kinds(NamedTuple):
    names: list[str]
    of_action: list[int]

    def actions_of(self, kind: int) -> tuple[int, ...]:
        return tuple(action for action, one in enumerate(self.of_action) if one == kind)


@functools.lru_cache(maxsize=8)
def kinds_in(game: Game) -> Kinds:
    by_action = kinds_of(game)
    numbers = {name: number for number, name in enumerate(dict.fromkeys(by_action))}
    return Kinds(list(numbers), [numbers[name] for name in by_action])


class Failure(NamedTuple):
    """Of the rules."""

    text: str
    position: dict[str, Any] | None

    @staticmethod
    def of(error: RulesError) -> Failure:
        return Failure(error.summary, error.position)


@dataclass(frozen=True)
class Counted(Measured):
    counts: Counts


@dataclass(frozen=True)
class ExperimentTask(DealsTask[Counted | Failure]):
    """Its bots are those of the experiment."""

    deals_per_thread: ClassVar[int] = 4

    experiment: Experiment
    meddling: Meddling
    judge: Model | None

    def do(self, host: Host, attempt: Attempt) -> Counted | Failure:
        try:
            players = host.players(self.bots, self.settings.game)
            began = time.perf_counter()
            counts = self._counted(players, host)
        except RulesError as error:
            return Failure.of(error)
        return Counted(time.perf_counter() - began, 0, counts)

    @again_if_spoiled
    def _counted(self, players: Sequence[Player], host: Host) -> Counts:
        game = self.settings.game
        seatings = alone_among(game) if len(players) > 1 else [Seating((0,) * game.players)]
        table = _ExperimentTable(game, players, seatings)
        table.task = self
        totals = table.play(self.settings.seed, self.deals, host.threads, progress=host.progress)
        return Counts.of_totals(totals) + Counts.of_census(_core.take_census(table.games.batch))


class _ExperimentTable(MoveByMoveTable):
    task: ExperimentTask
    games: Games

    def new_games(self, seed: int, rows: int, threads: int, on_forfeit: OnForfeit | None) -> Games:
        task, game = self.task, self.game
        self.games = _ExperimentGames(self, seed, rows, threads, on_forfeit)
        _core.begin_experiment(
            self.games.batch,
            game._engine,
            *task.meddling,
            task.experiment.withheld(game),
            kinds_in(game).of_action if task.experiment.purpose == "self" else [],
            task.judge._network if task.judge else None,
            JUDGED_GAMES,
        )
        return self.games


class _ExperimentGames(Games):
    forgives_failures = True

    def _failed(self, player: Player, row: int, problem: str, cause: BaseException | None) -> None:
        """Where an action was withheld, the engine takes any answer, and moves for the bot."""
        no_move: NDArray[np.int64] = np.array([-1], np.int64)
        if self.batch.submit(np.array([row], np.int32), no_move):
            super()._failed(player, row, problem, cause)
