"""Runs compiled code as Python, on views and states that look as they do to it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from playout._base import _core
from playout._base.forms import is_bot
from playout._jit.helpers import Helper, JitClass, Jitted, Overloaded, Vectorized
from playout._jit.twins import Twins
from playout._model.state import State
from playout._model.trained import Model


class Interpreted(Twins):
    """Helpers that run as Python."""

    def _new_twin(self, value: Any) -> Any:
        if isinstance(value, Model):
            return _EmulatedModel(value)
        return _EmulatedBot(value) if is_bot(value) else super()._new_twin(value)

    def _remade(self, helper: Helper) -> Any:
        match helper:
            case Jitted():
                return self._copy(helper.source)
            case Vectorized():
                for_each = np.vectorize(self._copy(helper.source))
                return lambda *arguments: for_each(*arguments)[()]
            case Overloaded():
                return self._overloaded(helper)
            case JitClass():
                return self._class_copy(helper).plain()

    def _overloaded(self, helper: Overloaded) -> Any:
        """The stub itself may have no body."""
        import numba

        stub = self._copy(helper.stub)

        def run(*arguments: Any, **keywords: Any) -> Any:
            try:
                kinds = [numba.typeof(one) for one in arguments]
                named = {name: numba.typeof(one) for name, one in keywords.items()}
            except (ValueError, numba.NumbaError):  # such as a view
                return stub(*arguments, **keywords)
            chosen = (self._choosing(one.choose)(*kinds, **named) for one in helper.overloads)
            return next(filter(callable, chosen), stub)(*arguments, **keywords)

        return run


class Row:
    """NumPy's own record would give a method for `round`."""

    def __init__(self, row: np.void) -> None:
        self._array: Any = row
        self._names = row.dtype.names or ()
        for name in self._names:
            setattr(self, name, row[name] if row[name].ndim else int(row[name]))

    def __getitem__(self, key: str | int) -> Any:
        return getattr(self, key if isinstance(key, str) else self._names[key])


class Rows:
    def __init__(self, array: NDArray[np.void]) -> None:
        self._array = array

    def __len__(self) -> int:
        return len(self._array)

    def __iter__(self) -> Iterator[Row]:
        return map(Row, self._array)

    def __getitem__(self, key: Any) -> Any:
        found: Any = self._array[key]
        if isinstance(key, str):
            return found
        return Row(found) if isinstance(found, np.void) else Rows(found)

    def __getattr__(self, name: str) -> Any:
        is_field = name in (self._array.dtype.names or ())
        return self._array[name] if is_field else getattr(self._array, name)


class EmulatedView(Row):
    def __init__(self, view: _core.View) -> None:
        super().__init__(view._array()[0])  # a field may be called `row`
        self._view = view

    @property
    def legal(self) -> NDArray[np.int32]:
        return np.array(self._view.legal, np.int32)

    def after(
        self,
        rng: _core.Rng,
        actions: Iterable[int] | None = None,
        whole_turn: bool = True,
        luck: bool = True,
    ) -> Rows:
        return Rows(self._view.after(rng, actions, bool(whole_turn), luck=bool(luck)))

    def evaluate(
        self,
        playouts: int = 1000,
        rng: _core.Rng | None = None,
        bots: Any = "random",
        actions: Iterable[int] | None = None,
    ) -> NDArray[np.float64]:
        seated = bots if isinstance(bots, tuple) else [bots]
        given: Any = bots if isinstance(bots, str) else [getattr(one, "bot", one) for one in seated]
        return self._view.evaluate(playouts, rng, bots=given, actions=actions)

    def sample(self, rng: _core.Rng) -> EmulatedState:
        return EmulatedState(self._view.sample(rng))


class _EmulatedModel:
    def __init__(self, model: Model) -> None:
        self._model = model

    def __call__(self, views: Row | Rows) -> Any:
        return self._model(views._array)

    def win_share(self, views: Row | Rows) -> Any:
        return self._model.win_share(views._array)

    def policy(self, views: Row | Rows) -> Any:
        return self._model.policy(views._array)


class _EmulatedBot:
    def __init__(self, bot: Any) -> None:
        self.bot = bot

    def __call__(self, view: EmulatedView, legal: Iterable[int], rng: _core.Rng) -> Any:
        return self.bot(view._view, [int(action) for action in legal], rng)


class EmulatedState:
    def __init__(self, state: State) -> None:
        self._state = state
        self.apply = state.apply

    @property
    def to_act(self) -> NDArray[np.int64]:
        return np.array(self._state.to_act, np.int64)

    @property
    def is_over(self) -> bool:
        return self._state.is_over

    @property
    def scores(self) -> NDArray[np.int64]:
        return np.array(self._state.scores, np.int64)

    @property
    def ranks(self) -> NDArray[np.int64]:
        return np.array(self._state.ranks, np.int64)

    @property
    def length(self) -> int:
        return self._state.length

    def legal(self, seat: int) -> NDArray[np.int32]:
        return np.array(self._state.legal(seat), np.int32)

    def copy(self, rng: _core.Rng | None = None) -> EmulatedState:
        return EmulatedState(self._state.copy(rng))

    def view(self, seat: int) -> EmulatedView:
        return EmulatedView(self._state.view(seat))
