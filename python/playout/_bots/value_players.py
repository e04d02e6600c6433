"""Built-in bots whose value function is Python: the engine thinks, and stops to ask for values."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from numbers import Real
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from playout._base import _core
from playout._base.messages import shown
from playout._bots.form_hints import hint_at_single_answer
from playout._bots.players import MoveError, MoveRequest, Player, attempt, one_per_row
from playout._model.game_in_play import InPlay

if TYPE_CHECKING:
    from playout._base._core import _Opinion

_BLAME = "has a value function that"


def _not_a_value(answer: object) -> MoveError:
    hint = hint_at_single_answer(answer)
    return MoveError(f"returned {shown(answer)}, but a value is one finite number{hint}")


@dataclass(eq=False)
class _ValuePlayer(Player):
    is_python: ClassVar[bool] = True

    bot: _core.NativeBot
    function: Callable[..., Any]

    @property
    def advises(self) -> bool:
        return True

    @property
    def measurer(self) -> _core.NativeBot:
        return self.bot

    def move(self, view: _core.View, rng: _core.Rng, deal: int = 0) -> int:
        decision = self._decide(view, rng, for_advice=False)
        decision.conclude(rng)
        return decision.choice()

    def advice(self, view: _core.View, rng: _core.Rng) -> list[_Opinion]:
        return self._decide(view, rng, for_advice=True).conclude(rng)

    def _decide(self, view: _core.View, rng: _core.Rng, for_advice: bool) -> _core.Deliberations:
        decision = _core.deliberations(view.game, self.bot, for_advice)
        decision.add(view, rng)
        with InPlay(view.game):
            self._think(decision)
        return decision

    def _think(self, decision: _core.Deliberations) -> None:
        try:
            while len(decision.gather()):
                decision.answer(self._values(decision))
        except MoveError as error:
            raise MoveError(f"{_BLAME} {error.problem}", error.cause) from None

    def _values(self, decisions: _core.Deliberations) -> NDArray[np.float64]:
        """A finite value for each question, or a MoveError."""
        raise NotImplementedError


@dataclass(eq=False)
class PlainValuePlayer(_ValuePlayer):
    def _values(self, decisions: _core.Deliberations) -> NDArray[np.float64]:
        return np.array([_number(attempt(self.function, view)) for view in decisions.views()])

    def move_in(self, request: MoveRequest) -> None:
        for alone in request.rows.reshape(-1, 1):
            request.current_row[:] = alone
            decision = _core.deliberations_in(request.game, self.bot, request.batch, alone)
            try:
                self._think(decision)
            except MoveError as error:
                request.failed(int(alone[0]), error.problem, error.cause)
            else:
                with request.applying:
                    decision.submit(request.batch, alone)


def _number(answer: Any) -> float:
    is_scalar = isinstance(answer, float | Real) or getattr(answer, "ndim", None) == 0
    if is_scalar and not isinstance(answer, str | np.complexfloating):
        number: float = attempt(float, answer)
        if math.isfinite(number):
            return number
    raise _not_a_value(answer)


@dataclass(eq=False)
class BatchedValuePlayer(_ValuePlayer):
    is_batched: ClassVar[bool] = True

    def _values(self, decisions: _core.Deliberations) -> NDArray[np.float64]:
        return self._values_of(decisions.rows())

    def _values_of(self, views: NDArray[np.void]) -> NDArray[np.float64]:
        rows = len(views)
        values = one_per_row(attempt(self.function, views), rows, "biuf", "numbers")
        values = np.ascontiguousarray(values, np.float64)
        if not np.isfinite(values).all():
            raise _not_a_value(float(values[~np.isfinite(values)][0]))
        return values

    def move_in(self, request: MoveRequest) -> None:
        decisions = _core.deliberations_in(request.game, self.bot, request.batch, request.rows)
        while len(askers := decisions.gather()):
            try:
                values = self._values(decisions)
            except MoveError as error:
                values = self._retry_by_game(decisions.rows(), request.rows[askers], request, error)
            decisions.answer(values)
        with request.applying:
            decisions.submit(request.batch, request.rows)

    def _retry_by_game(
        self,
        views: NDArray[np.void],
        rows: NDArray[np.int32],
        request: MoveRequest,
        of_all: MoveError,
    ) -> NDArray[np.float64]:
        """NaN for the games that have failed, which ends their decisions."""
        values = np.full(len(views), np.nan)
        games = np.unique(rows).tolist()
        for row in games:
            try:
                values[rows == row] = self._values_of(views[rows == row])
            except MoveError as error:
                request.failed(row, f"{_BLAME} {error.problem}", error.cause)
        if np.isfinite(values).all():
            request.blame_all(games, f"{_BLAME} {of_all.problem}", of_all.cause)
            values[:] = np.nan
        return values
