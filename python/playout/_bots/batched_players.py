"""A bot that answers for many games in one call."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from playout._base import _core
from playout._base.choice import Choice
from playout._bots.players import (
    MoveError,
    MoveRequest,
    Player,
    attempt,
    checked,
    one_per_row,
    problem_in,
    weights_in,
)
from playout._model.game_in_play import InPlay


class _Choices(NamedTuple):
    actions: NDArray[np.int64]
    policies: NDArray[np.float64] | None = None
    values: NDArray[np.float64] | None = None

    def in_row(self, row: int) -> Choice:
        return Choice(*(None if part is None else part[row] for part in self))


@dataclass(eq=False)
class BatchedPlayer(Player):
    is_batched: ClassVar[bool] = True
    is_python: ClassVar[bool] = True

    function: Callable[..., Any]

    @property
    def moves(self) -> Callable[..., NDArray[np.int64]]:
        return lambda *arguments: self._choices(*arguments).actions

    def _choices(
        self, views: NDArray[np.void], mask: NDArray[np.bool_], rng: _core.BatchRng
    ) -> _Choices:
        rows, shape = (len(views),), mask.shape
        answer = attempt(self.function, views, mask, rng)
        actions, policies, values = answer if isinstance(answer, Choice) else (answer, None, None)
        actions = np.ascontiguousarray(one_per_row(actions, rows, "iu", "ints"), np.int64)
        if policies is not None:
            policies = one_per_row(policies, shape, "biuf", "a Choice with a policy")
            policies = np.ascontiguousarray(policies, np.float64)
        if values is not None:
            values = one_per_row(values, rows, "biuf", "a Choice with values")
            values = np.ascontiguousarray(values, np.float64)
        return _Choices(actions, policies, values)

    def move(self, view: _core.View, rng: _core.Rng, deal: int = 0) -> int:
        return checked(self._choice(view, rng, deal), view)

    def weights(self, view: _core.View, rng: _core.Rng) -> NDArray[np.float64]:
        return weights_in(self._choice(view, rng, 0), view)

    def _choice(self, view: _core.View, rng: _core.Rng, deal: int) -> Choice:
        mask = np.zeros((1, len(view.game.actions)), np.bool_)
        mask[0, view.legal] = True
        row_rng = _core.BatchRng._of(rng, deal)
        with InPlay(view.game):
            choice = self._choices(view._array(), mask, row_rng).in_row(0)
        row_rng._copy_to(rng)
        return choice

    def move_in(self, request: MoveRequest) -> None:
        try:
            found = [(request.rows, self._choices(*request.batch.observe(request.rows)))]
        except MoveError as error:
            found = self._retry_by_row(request)
            if len(found) == len(request.rows):
                request.blame_all(request.rows.tolist(), error.problem, error.cause)
                return
        for rows, choices in found:
            _submit(request, rows, choices)

    def _retry_by_row(self, request: MoveRequest) -> list[tuple[NDArray[np.int32], _Choices]]:
        found = []
        for alone in request.rows.reshape(-1, 1):
            try:
                found.append((alone, self._choices(*request.batch.observe(alone))))
            except MoveError as error:
                request.failed(int(alone[0]), error.problem, error.cause)
        return found


def _submit(request: MoveRequest, rows: NDArray[np.int32], choices: _Choices) -> None:
    batch = request.batch
    with request.applying:
        if choices.policies is None and choices.values is None:
            refused = batch.submit(rows, choices.actions)
        else:
            refused = batch.submit_choices(rows, *choices)
    for place in refused:
        row = int(rows[place])
        request.failed(row, problem_in(choices.in_row(place), batch.view(row)), None)
