"""Built-in bots with guides in Python: the engine thinks, and stops to ask them."""

from __future__ import annotations

import copy
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

import numpy as np
from numpy.typing import NDArray

from playout._base import _core
from playout._bots.answering import Answerer, Failure
from playout._bots.players import MoveRequest, Player, explained
from playout._model.game_in_play import InPlay

if TYPE_CHECKING:
    from playout._base._core import _Opinion


@dataclass(eq=False)
class GuidedPlayer(Player):
    """It decides one game at a time, so that whoever watches it knows which."""

    is_python: ClassVar[bool] = True

    bot: _core.NativeBot
    answerers: Sequence[Answerer]
    # If it has compiled guides too: the same bot with those as Python, which explains a failure.
    as_python: Player | None = None
    still_current: Callable[[], bool] = lambda: True

    @property
    def is_current(self) -> bool:
        return self.still_current()

    @property
    def advises(self) -> bool:
        return True

    @property
    def measurer(self) -> _core.NativeBot:
        return self.bot

    def move(self, view: _core.View, rng: _core.Rng, deal: int = 0) -> int:
        decision = self._decide(view, rng, deal, for_advice=False)
        decision.conclude(rng)
        return int(decision.choices()[0])

    def advice(self, view: _core.View, rng: _core.Rng) -> list[_Opinion]:
        return self._decide(view, rng, 0, for_advice=True).conclude(rng)

    def weights(self, view: _core.View, rng: _core.Rng) -> NDArray[np.float64]:
        chances = {action: chance for action, chance, *_ in self.advice(view, rng)}
        return np.array([chances[action] for action in view.legal])

    def move_in(self, request: MoveRequest) -> None:
        for alone in request.rows.reshape(-1, 1):
            request.current_row[:] = alone
            self._move_in_all(request, alone)

    def _decide(
        self, view: _core.View, rng: _core.Rng, deal: int, for_advice: bool
    ) -> _core.Deliberations:
        decision = _core.deliberations(view.game, self.bot, for_advice)
        decision.add(view, rng, deal)
        with InPlay(view.game):
            for failure in self._think(decision):
                raise failure.error from None
        if decision.choices()[0] < 0:
            assert self.as_python
            again = self.as_python.advice if for_advice else self.as_python.move
            raise explained(again, view, copy.copy(rng))
        return decision

    def _think(self, decisions: _core.Deliberations) -> Iterator[Failure]:
        while decisions.gather():
            for answerer in self.answerers:
                yield from answerer.answer(decisions)

    def _move_in_all(self, request: MoveRequest, rows: NDArray[np.int32]) -> None:
        batch = request.batch
        decisions = _core.deliberations_in(request.game, self.bot, batch, rows)
        failures: dict[int, Failure] = {}
        for failure in self._think(decisions):
            failures.setdefault(failure.decision, failure)
        for decision in np.flatnonzero(decisions.choices() < 0).tolist():
            row = int(rows[decision])
            if decision not in failures:
                assert self.as_python
                error = explained(self.as_python.move, batch.view(row), batch.rng(row))
                failures[decision] = Failure(decision, error)
            _, error, is_of_batch = failures[decision]
            if is_of_batch:
                request.blame_all([row], error.problem, error.cause)
            else:
                request.failed(row, error.problem, error.cause)
        with request.applying:
            decisions.submit(batch, rows)


class BatchedGuidedPlayer(GuidedPlayer):
    """Its searches in all the games of a request ask their questions together."""

    is_batched: ClassVar[bool] = True

    def move_in(self, request: MoveRequest) -> None:
        self._move_in_all(request, request.rows)
