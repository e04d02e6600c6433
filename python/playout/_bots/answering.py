"""Guides that are Python functions, and how each answers the questions of a search."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from numbers import Real
from typing import Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from playout._base import _core, specs
from playout._base.messages import shown
from playout._bots import weights
from playout._bots.form_hints import hint_at_single_answer
from playout._bots.players import MoveError, attempt, one_per_row, problem_of

_Answers = NDArray[Any]
_USUAL_NUMBERS = frozenset((float, int, np.float64, np.float32, np.int64, np.int32))


class Failure(NamedTuple):
    decision: int
    error: MoveError
    is_of_batch: bool = False  # no game is to blame


@dataclass(frozen=True)
class Answerer:
    """`function` takes one view, or if it `is_batched` many. The engine checks its answers."""

    seam: ClassVar[str]

    function: Callable[..., Any]
    is_batched: bool = False

    def answer(self, decisions: _core.Deliberations) -> Iterator[Failure]:
        """Answers all the questions for its seam. Gives the first failure of each decision."""
        askers = decisions.askers(self._number)
        if not len(askers):
            return
        failures: dict[int, Failure] = {}
        find = self._all_at_once if self.is_batched else self._one_by_one
        answers = find(decisions, askers, failures)
        refused = self._hand_in(decisions, answers)
        views = decisions.views(self._number) if refused else []
        for place in refused:
            if (decision := int(askers[place])) not in failures:
                error = MoveError(self._fault_in(decisions, answers, place))
                failures[decision] = Failure(decision, self._located(error, views[place]))
        title = f"has a {specs.SEAM_TITLES[self.seam]} that"
        for failure in failures.values():
            error = MoveError(f"{title} {failure.error.problem}", failure.error.cause)
            yield failure._replace(error=error)

    @property
    def _number(self) -> int:
        return specs.SEAMS.index(self.seam)

    def _one_by_one(
        self,
        decisions: _core.Deliberations,
        askers: NDArray[np.int32],
        failures: dict[int, Failure],
    ) -> _Answers:
        calls = self._calls(decisions)
        answers = self._blank_for(decisions, calls)
        for place, (decision, given) in enumerate(zip(askers.tolist(), calls, strict=True)):
            if decision not in failures:
                try:
                    self._answer_one(answers, place, *given)
                except MoveError as error:
                    failures[decision] = Failure(decision, self._located(error, given[0]))
        return answers

    def _all_at_once(
        self,
        decisions: _core.Deliberations,
        askers: NDArray[np.int32],
        failures: dict[int, Failure],
    ) -> _Answers:
        try:
            return self._answer_many(decisions, slice(None))
        except MoveError as error:
            of_all = error
        games = np.unique(askers).tolist()
        answers = self._blank(decisions, len(askers))
        for decision in games:
            own = askers == decision
            try:
                if len(games) == 1:
                    raise of_all
                answers[own] = self._answer_many(decisions, own)
            except MoveError as error:
                failures[decision] = Failure(decision, error)
        if failures:
            return answers
        failures.update({one: Failure(one, of_all, is_of_batch=True) for one in games})
        return self._blank(decisions, len(askers))

    def _located(self, error: MoveError, view: _core.View) -> MoveError:
        """The message goes on to list the bot's own legal actions, which may be others."""
        if error.cause or self.seam == "value":
            return error
        return MoveError(
            f"{error.problem}; that was for seat {view.seat} in a position of the search, with the "
            f"legal actions {shown(view.legal)}"
        )

    def _calls(self, decisions: _core.Deliberations) -> list[tuple[Any, ...]]:
        return [(view,) for view in decisions.views(self._number)]

    def _blank(self, decisions: _core.Deliberations, questions: int) -> _Answers:
        """Answers that the engine refuses."""
        raise NotImplementedError

    def _blank_for(self, decisions: _core.Deliberations, calls: list[tuple[Any, ...]]) -> _Answers:
        return self._blank(decisions, len(calls))

    def _answer_one(self, answers: _Answers, place: int, *given: Any) -> None:
        raise NotImplementedError

    def _answer_many(self, decisions: _core.Deliberations, which: Any) -> _Answers:
        raise NotImplementedError

    def _hand_in(self, decisions: _core.Deliberations, answers: _Answers) -> list[int]:
        raise NotImplementedError

    def _fault_in(self, decisions: _core.Deliberations, answers: _Answers, place: int) -> str:
        raise NotImplementedError


def _not_a_value(answer: object) -> str:
    hint = hint_at_single_answer(answer)
    return f"returned {shown(answer)}, but a value is one finite number{hint}"


class ValueAnswerer(Answerer):
    seam = "value"

    def _blank(self, decisions: _core.Deliberations, questions: int) -> _Answers:
        return np.full(questions, np.nan)

    def _answer_one(self, answers: _Answers, place: int, *given: Any) -> None:
        answer = attempt(self.function, *given)
        if type(answer) in _USUAL_NUMBERS and -1e30 < answer < 1e30:  # the checks below are slow
            answers[place] = answer
            return
        is_scalar = isinstance(answer, float | Real) or getattr(answer, "ndim", None) == 0
        if is_scalar and not isinstance(answer, str | np.complexfloating):
            answers[place] = number = attempt(float, answer)
            if math.isfinite(number):
                return
        raise MoveError(_not_a_value(answer))

    def _answer_many(self, decisions: _core.Deliberations, which: Any) -> _Answers:
        views = decisions.rows(self._number)[which]
        values = one_per_row(attempt(self.function, views), (len(views),), "biuf", "numbers")
        return np.ascontiguousarray(values, np.float64)

    def _hand_in(self, decisions: _core.Deliberations, answers: _Answers) -> list[int]:
        return decisions.answer_values(answers)

    def _fault_in(self, decisions: _core.Deliberations, answers: _Answers, place: int) -> str:
        return _not_a_value(float(answers[place]))


class PriorAnswerer(Answerer):
    """A batched one answers by action id, and a plain one by place among the legal actions."""

    seam = "prior"

    def _blank(self, decisions: _core.Deliberations, questions: int) -> _Answers:
        return np.zeros(decisions.mask(self._number).shape)

    def _blank_for(self, decisions: _core.Deliberations, calls: list[tuple[Any, ...]]) -> _Answers:
        return np.zeros((len(calls), max(len(view.legal) for (view,) in calls)))

    def _answer_one(self, answers: _Answers, place: int, *given: Any) -> None:
        [view] = given
        answer = attempt(self.function, view, view.legal)
        found = weights.among_legal(answer, view)
        if found is None:
            if hasattr(answer, "__array__"):
                attempt(np.asarray, answer)  # a tensor may have more to say
            raise MoveError(f"returned {weights.misfit(answer, view)}")
        answers[place, : len(found)] = found

    def _answer_many(self, decisions: _core.Deliberations, which: Any) -> _Answers:
        views, mask = decisions.rows(self._number)[which], decisions.mask(self._number)[which]
        found = one_per_row(attempt(self.function, views, mask), mask.shape, "biuf", "weights")
        return np.ascontiguousarray(found, np.float64)

    def _hand_in(self, decisions: _core.Deliberations, answers: _Answers) -> list[int]:
        return decisions.answer_priors(answers, self.is_batched)

    def _fault_in(self, decisions: _core.Deliberations, answers: _Answers, place: int) -> str:
        own = answers[place]
        if self.is_batched:
            own = own[decisions.mask(self._number)[place]]
        return f"returned {weights.fault_in(own)}"


class RolloutAnswerer(Answerer):
    """Its function is a player's `move` or `moves`, which raise MoveError themselves."""

    seam = "rollout"

    def _calls(self, decisions: _core.Deliberations) -> list[tuple[Any, ...]]:
        return list(zip(decisions.views(self._number), decisions.rngs(), strict=True))

    def _blank(self, decisions: _core.Deliberations, questions: int) -> _Answers:
        return np.full(questions, -1, np.int64)

    def _answer_one(self, answers: _Answers, place: int, *given: Any) -> None:
        answers[place] = self.function(*given)

    def _answer_many(self, decisions: _core.Deliberations, which: Any) -> _Answers:
        views, mask = decisions.rows(self._number), decisions.mask(self._number)
        rng = decisions.batch_rng(np.arange(len(views))[which])
        actions: _Answers = self.function(views[which], mask[which], rng)
        return actions

    def _hand_in(self, decisions: _core.Deliberations, answers: _Answers) -> list[int]:
        return decisions.answer_moves(answers)

    def _fault_in(self, decisions: _core.Deliberations, answers: _Answers, place: int) -> str:
        return problem_of(answers[place], None)
