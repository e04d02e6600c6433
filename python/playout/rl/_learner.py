"""One learner against bots in many games at once: what the single-agent environments wrap."""

from __future__ import annotations

import copy
import zlib
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple, Self, TypeAlias

import numpy as np
from gymnasium.error import ResetNeeded
from numpy.typing import ArrayLike, NDArray

from playout._base import _core, numbers
from playout._base.messages import shown
from playout._bots.players import Player
from playout._bots.programs.players import MAX_SEATS, too_many_seats
from playout._bots.resolve import Bots, player_for
from playout._execution.own_rules import usable_threads
from playout._execution.play.lineup import Seating
from playout._execution.play.memory_trial import disturbed_at
from playout._execution.play.table import Table
from playout._model.game import Game
from playout.errors import InputError, InputTypeError, RulesError
from playout.rl._history import History, TracedGames
from playout.rl._sampling import DRAWS, Masks, legal_draws, sample_by
from playout.rl._terms import Terms, refusal

Seat: TypeAlias = int | Literal["random"]
Seeds: TypeAlias = int | Sequence[int | None] | None

MAX_ENVS = 2**17


class Report(NamedTuple):
    """How the learner stands, with a row for each game. The arrays are the caller's to keep."""

    observations: NDArray[np.float32]
    masks: NDArray[np.int8]
    seats: NDArray[np.int64]
    indexes: NDArray[np.int64]
    scores: NDArray[np.int64]
    win_shares: NDArray[np.float64]
    over: NDArray[np.bool_]
    forfeited: NDArray[np.bool_]

    def info(self) -> dict[str, NDArray[Any]]:
        return {
            "action_mask": self.masks,
            "seat": self.seats,
            "index": self.indexes,
            "score": self.scores,
            "forfeited": self.forfeited,
        }

    def info_of(self, row: int) -> dict[str, Any]:
        return {
            key: values.item(row) if values.ndim == 1 else values[row].copy()
            for key, values in self.info().items()
        }

    def with_rows(self, rows: NDArray[np.int32], part: Report) -> Report:
        merged: list[NDArray[Any]] = [np.array(array) for array in self]
        for whole, values in zip(merged, part, strict=True):
            whole[rows] = values
        return Report(*merged)


class Learner:
    def __init__(
        self,
        terms: Terms,
        opponents: Bots,
        seat: Seat,
        num_envs: int,
        threads: int | None,
        history: History | None = None,
    ) -> None:
        if isinstance(opponents, list):
            opponents = list(opponents)  # the caller may change theirs before a copy is made
        self._settings = terms, opponents, seat, num_envs, threads
        self.terms = terms
        self.size = numbers.whole(num_envs, "num_envs", 1, MAX_ENVS)
        threads = usable_threads(terms.game, numbers.threads_or_all(threads))
        table = _table(terms.game, opponents, seat)
        if table.has_program:
            _check_program_seats(table, self.size)
        if disturbed := disturbed_at(table, is_interleaved=self.size > 1):
            raise InputError(
                f"the opponent {disturbed.name!r} remembers its game in a global or an object, "
                "which the environment's games or seats would share; pass a class, of which each "
                "seat of each game gets an instance"
            )
        self._history = history or History.empty(self.size)
        self._games = TracedGames(table, self._history, threads)
        pull = self._games.pull if table.asked else None
        self._episodes = _core.episodes(terms.game, self._games.batch, pull, threads)
        self._every_row = np.arange(self.size, dtype=np.int32)
        self.is_seeded = False
        self._masks: Masks | None = None  # None while the games are in no fit state
        self._paid = np.zeros(self.size)
        self.over = np.zeros(self.size, np.bool_)
        self._old_draws = DRAWS.end_round()  # those from before its games last moved

    def reset(self, seed: Seeds = None, only: NDArray[np.bool_] | None = None) -> Report:
        """Begins the next game in every row, or `only` in some; a seed begins a new series."""
        seeds = self._seeds(seed)
        if only is not None:
            self._require_reset()
        rows = self._every_row[slice(None) if only is None else only]
        for row in rows.tolist():
            if seeds[row] is not None or not self.is_seeded:
                self._history.seeds[row] = row_seed = numbers.seed_or_new(seeds[row])
                self._history.dealt[row] = 0
                self._episodes.reseed(row, row_seed)
        self.is_seeded = True
        report = self._restart(rows)
        return self._keep(report if only is None else self._look())

    def step(
        self, actions: ArrayLike, are_drawn: bool = False
    ) -> tuple[Report, NDArray[np.float64]]:
        """Moves in every game, and gives the rewards. A row that was over begins its next game."""
        self._require_reset()
        actions = self._checked(actions)
        if self.terms.on_illegal == "raise":
            actions = self._legal(actions, are_drawn)
        self._masks = None
        self._history.add(self._every_row, actions)
        self._history.begin(self.over)
        report = self._report(self._episodes.step(actions))
        earned = self.terms.earned(report.scores, report.win_shares, report.over, report.forfeited)
        earned[self.over] = self._paid[self.over] = 0
        rewards, self._paid = earned - self._paid, earned
        return self._keep(report), rewards

    def replace_finished(self, report: Report) -> Report:
        """`report`, with the start of the next game wherever one has ended."""
        rows = np.flatnonzero(report.over).astype(np.int32)
        return self._keep(report.with_rows(rows, self._restart(rows))) if len(rows) else report

    def close(self) -> None:
        if self._games.table.has_program:
            self._masks = None
            self._games.forget(self._every_row)
        for _, player in self._games.table.asked:
            player.close()

    def action_masks(self) -> NDArray[np.bool_]:
        return self._require_reset().astype(np.bool_)

    def guide(self, *action_spaces: object) -> None:
        """Makes these spaces draw legal actions, unless illegal ones are a part of the game."""
        if self.terms.on_illegal == "raise":
            sample_by(lambda: self._masks, *action_spaces)

    def view(self, row: int) -> _core.View:
        self._require_reset()
        return self._episodes.view(numbers.whole(row, "the environment", 0, self.size - 1))

    def saved(self) -> dict[str, Any]:
        """Plain data, so that a pickle names none of these classes."""
        return {
            "settings": self._settings,
            "history": copy.deepcopy(vars(self._history)),
            "is_seeded": self.is_seeded,
            "paid": self._paid.copy(),
            "instances": self._games.instances,
            "checksum": None if self._masks is None else _checksum(self._look()),
        }

    @classmethod
    def restored(cls, saved: dict[str, Any]) -> Self:
        terms, opponents, seat, num_envs, threads = saved["settings"]
        history = History(**saved["history"])
        learner = cls(terms, opponents, seat, num_envs, threads, history)
        learner.is_seeded, learner._paid = saved["is_seeded"], saved["paid"]
        series = zip(history.seeds.tolist(), history.dealt.tolist(), strict=True)
        for row, (seed, dealt) in enumerate(series):
            if dealt == 0:
                learner._episodes.reseed(row, seed)
            else:
                learner._episodes.begin_at(row, seed, dealt - 1)
        if saved["checksum"] is not None:
            learner._games.move_again()
            learner._games.instances.update(copy.deepcopy(saved["instances"]))
            if _checksum(learner._keep(learner._look())) != saved["checksum"]:
                raise InputError(
                    "the environment's games cannot be restored: the rules, or a built-in or "
                    "compiled opponent, have changed since it was saved"
                )
        return learner

    def _legal(self, actions: NDArray[np.int64], are_drawn: bool) -> NDArray[np.int64]:
        try:
            self._episodes.require_legal(actions)
        except RulesError:
            raise
        except InputError as error:
            draws = DRAWS.end_round()
            is_recent = draws is not self._old_draws and draws.issuperset(actions.tolist())
            if not (are_drawn or is_recent):
                raise refusal(error) from None
            return self._drawn_anew(actions)
        return actions

    def _drawn_anew(self, actions: NDArray[np.int64]) -> NDArray[np.int64]:
        """Replaces the illegal ones, in the same way whenever a game comes to this point."""
        masks = self._require_reset()
        is_legal = (masks & (np.arange(masks.shape[1]) == actions[:, None])).any(axis=1)
        rng = np.random.default_rng([*self._history.place_of(0), *actions.tolist()])
        return np.where(is_legal, actions, legal_draws(masks, rng))

    def _look(self) -> Report:
        return self._report(self._episodes.look())

    def _report(self, arrays: Sequence[NDArray[Any]]) -> Report:
        report = Report(*arrays)
        told = self.terms.told(report.scores, report.over)
        return report if told is report.scores else report._replace(scores=told)

    def _restart(self, rows: NDArray[np.int32]) -> Report:
        self._masks = None
        self._paid[rows] = 0
        self._history.begin(rows)
        return self._report(self._episodes.reset(rows))

    def _keep(self, report: Report) -> Report:
        self._masks, self.over = report.masks, report.over.copy()
        self._old_draws = DRAWS.end_round()
        np.add(report.indexes, 1, out=self._history.dealt)
        return report

    def _require_reset(self) -> Masks:
        if self._masks is None:
            raise ResetNeeded("call reset() first, and again after a step that was cut short")
        return self._masks

    def _seeds(self, seed: Seeds) -> list[int | None]:
        if seed is None:
            return [None] * self.size
        if isinstance(seed, np.ndarray):
            seed = seed.tolist()
        if isinstance(seed, str) or not isinstance(seed, Sequence):
            first = numbers.seed_or_new(seed)
            return [(first + row) & numbers.MAX_SEED for row in range(self.size)]
        if len(seed) != self.size:
            raise InputError(f"give one seed, or a list of {self.size}, not of {len(seed)}")
        return [None if one is None else numbers.seed_or_new(one) for one in seed]

    def _checked(self, actions: ArrayLike) -> NDArray[np.int64]:
        wanted = f"actions must be ints of shape ({self.size},)"
        try:
            array = np.asarray(actions)
        except ValueError:
            raise InputError(f"{wanted}, not {shown(actions)}") from None
        if array.dtype.kind not in "iu":
            raise InputTypeError(f"{wanted}, not {array.dtype}")
        if array.shape != (self.size,):
            raise InputError(f"{wanted}, not of shape {array.shape}")
        return array.astype(np.int64)


class HasLearner:
    """Makes a copy or pickle of an environment keep its games."""

    _learner: Learner

    def close(self, **_: Any) -> None:
        """Ends the processes of opponents that are programs."""
        self._learner.close()

    def _guide_spaces(self) -> None:
        names = vars(self).keys() & {"action_space", "single_action_space"}
        self._learner.guide(*(getattr(self, name) for name in names))

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_learner": self._learner.saved()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _learner=Learner.restored(state["_learner"]))
        self._guide_spaces()


def _check_program_seats(table: Table, games: int) -> None:
    for index, player in table.asked:
        if player.is_program and games * table.seatings[0].players.count(index) > MAX_SEATS:
            raise too_many_seats(player.name)


def _checksum(report: Report) -> int:
    return zlib.crc32(report.observations.tobytes() + report.indexes.tobytes())


def _table(game: Game, opponents: Bots, seat: Seat) -> Table:
    """The learner is player 0, with a seating for each seat that it may get."""
    if isinstance(seat, str) and seat != "random":
        raise InputError(f"seat must be 'random' or 0 to {game.players - 1}, not {shown(seat)}")
    seats = (
        range(game.players)
        if isinstance(seat, str)
        else [numbers.whole(seat, "seat", 0, game.players - 1)]
    )
    seated = _opponents(game, opponents)
    players: list[Player | None] = [None, *dict.fromkeys(seated)]
    others = [players.index(player) for player in seated]
    return Table(game, players, [Seating((*others[:at], 0, *others[at:])) for at in seats])


def _opponents(game: Game, opponents: Bots) -> list[Player]:
    needed = game.players - 1
    if isinstance(opponents, str) or not isinstance(opponents, Sequence):
        opponents = [opponents]
    if len(opponents) == 1:
        return [player_for(opponents[0], game)] * needed
    if len(opponents) != needed:
        raise InputError(
            f"{game} has {needed} seats besides the learner's, but {len(opponents)} opponents were "
            "given; give one for each seat or one for all, or set the game's option `players`"
        )
    return [player_for(opponent, game) for opponent in opponents]
