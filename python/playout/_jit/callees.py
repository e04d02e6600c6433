"""Models, built-in bots and `view.evaluate` for numba. They call cpp/run/callees.cpp.

Compiled code knows each by a number, so that it serves the game under any options.
"""

# mypy: allow-subclassing-any, allow-untyped-decorators

from dataclasses import dataclass
from typing import Any

import numba
import numpy as np
from numba import types
from numba.core.imputils import lower_builtin, lower_constant
from numba.extending import (
    intrinsic,
    models,
    overload,
    overload_method,
    register_model,
    typeof_impl,
)

from playout._base.clock import time_left
from playout._base.forms import is_bot
from playout._jit.fresh import Fresh
from playout._jit.rng import rng_type
from playout._jit.rules import ViewType, address_of, are_whole, is_absent, native, whole_numbers
from playout._model.trained import Model

_int, _pointer = types.int64, types.voidptr
enter = native("enter", types.void, _int)
_action_count = native("action_count", _int)
_model_worths = native("model_worths", _int, _int, _pointer, _int, _int, _int, _pointer)
_model_policies = native("model_policies", _int, _int, _pointer, _int, _int, _int, _pointer)
_bot_move = native("bot_move", _int, _int, _pointer, _pointer, _int, rng_type, _pointer)
_view_evaluate = native(
    "view_evaluate", _int, _pointer, _int, rng_type, _pointer, _int, _pointer, _int, _pointer
)
_time_left = native("time_left", types.float64)
SYMBOLS = {one.symbol for one in (_model_worths, _model_policies, _bot_move, _view_evaluate)}

_WITH_HEADER = -1  # in place of a count of rows
_specs: list[str] = []  # that code has given to `view.evaluate`; their numbers are negative


@dataclass(frozen=True)
class _Callee:
    number: int
    is_model: bool


class FreshWithCallees(Fresh):
    def __init__(self) -> None:
        super().__init__()
        self.callees: list[Any] = []  # by number

    def _new_twin(self, value: Any) -> Any:
        if not (isinstance(value, Model) or is_bot(value)):
            return super()._new_twin(value)
        self.callees.append(value)
        return _Callee(len(self.callees) - 1, isinstance(value, Model))

    def numbered(self) -> dict[int, Any]:
        """With every spec that any code has given to `view.evaluate`."""
        return dict(enumerate(self.callees)) | {-1 - at: spec for at, spec in enumerate(_specs)}


class _CalleeType(types.Type):
    pass


class _ModelType(_CalleeType):
    pass


class _BotType(_CalleeType):
    pass


_model_type, _bot_type = _ModelType("playout.Model"), _BotType("playout.Bot")


@register_model(_ModelType)
@register_model(_BotType)
class _Number(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _CalleeType) -> None:
        super().__init__(manager, kind, manager.lookup(_int).get_value_type())


@typeof_impl.register(_Callee)
def _type_of(callee: _Callee, context: Any) -> Any:
    return _model_type if callee.is_model else _bot_type


@lower_constant(_CalleeType)
def _constant(context: Any, builder: Any, kind: _CalleeType, callee: _Callee) -> Any:
    return context.get_constant(_int, callee.number)


@lower_builtin(_ModelType, _ModelType, types.VarArg(types.Any))
@lower_builtin(_BotType, _BotType, types.VarArg(types.Any))
def _call(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    """numba types a call by the method `__call__`, but does not make it so."""
    callee, *given = signature.args
    method = context.typing_context.resolve_getattr(callee, "__call__")
    its = method.get_call_type(context.typing_context, tuple(given), {})
    return context.get_function(method, its)(builder, arguments)


@intrinsic
def _number_of(typing_context: Any, callee: Any = None) -> Any:
    return _int(callee), lambda context, builder, signature, arguments: arguments[0]


def _is_rows(views: Any) -> bool:
    return (
        isinstance(views, types.Array) and isinstance(views.dtype, types.Record) and views.ndim == 1
    )


def _place_of(views: Any) -> Any:
    """Their address, how many they are, how far apart, and the size of one."""


@overload(_place_of, strict=False)
def _place_of_any(views: Any) -> Any:
    if _is_rows(views):
        size = views.dtype.size
        return lambda views: (address_of(views), len(views), views.strides[0], size)
    if isinstance(views, types.Record):
        count, size = _WITH_HEADER if isinstance(views, ViewType) else 1, views.size
        return lambda views: (address_of(views), count, 0, size)
    return None


@numba.njit
def _worths(model: Any, views: Any) -> Any:
    address, count, stride, size = _place_of(views)
    worths = np.empty((abs(count), 2))
    if not _model_worths(_number_of(model), address, count, stride, size, worths.ctypes):
        raise ValueError("these are no views of the game")
    return worths


@numba.njit
def _policies(model: Any, views: Any) -> Any:
    address, count, stride, size = _place_of(views)
    policies = np.zeros((abs(count), _action_count()))
    if not _model_policies(_number_of(model), address, count, stride, size, policies.ctypes):
        raise ValueError("these are no views of the game, or the model has no policy")
    return policies


def _column(views: Any, column: int) -> Any:
    if _is_rows(views):
        return lambda model, views: _worths(model, views)[:, column].copy()
    return (
        (lambda model, views: _worths(model, views)[0, column])
        if isinstance(views, types.Record)
        else None
    )


@overload_method(_ModelType, "__call__", strict=False)
def _lead(model: Any, views: Any) -> Any:
    return _column(views, 0)


@overload_method(_ModelType, "win_share", strict=False)
def _win_share(model: Any, views: Any) -> Any:
    return _column(views, 1)


@overload_method(_ModelType, "policy", strict=False)
def _policy(model: Any, views: Any) -> Any:
    if _is_rows(views):
        return lambda model, views: _policies(model, views)
    return (
        (lambda model, views: _policies(model, views)[0])
        if isinstance(views, types.Record)
        else None
    )


@overload_method(_BotType, "__call__", strict=False)
def _move(bot: Any, view: Any, legal: Any, rng: Any) -> Any:
    def move(bot: Any, view: Any, legal: Any, rng: Any) -> Any:
        among, found = whole_numbers(legal), np.empty(1, np.int64)
        if not _bot_move(
            _number_of(bot), address_of(view), among.ctypes, len(among), rng, found.ctypes
        ):
            raise ValueError("an action is not legal")
        return found[0]

    fits = (
        isinstance(view, ViewType) and rng == rng_type and are_whole(getattr(legal, "dtype", None))
    )
    return move if fits else None


def _numbers_of(bots: Any) -> Any:
    """None at all for random games."""


@overload(_numbers_of, prefer_literal=True, strict=False)
def _numbers_of_any(bots: Any) -> Any:
    if bots == _bot_type:
        return lambda bots: np.array([_number_of(bots)])
    if isinstance(bots, types.UniTuple) and bots.dtype == _bot_type:
        return lambda bots: np.array([_number_of(one) for one in bots])
    listed = list(bots) if isinstance(bots, types.BaseTuple) else [bots]
    texts = [getattr(one, "literal_value", getattr(one, "value", one)) for one in listed]
    if not all(isinstance(text, str) for text in texts):
        return None
    if texts == ["random"]:
        return lambda bots: np.zeros(0, np.int64)
    _specs.extend(dict.fromkeys(text for text in texts if text not in _specs))
    numbers = tuple(-1 - _specs.index(text) for text in texts)
    return lambda bots: np.array(numbers)


@numba.njit
def _shares(view: Any, playouts: Any, rng: Any, bots: Any, actions: Any) -> Any:
    wanted, shares = whole_numbers(actions), np.empty(len(actions))
    if not _view_evaluate(
        address_of(view),
        np.int64(playouts),
        rng,
        bots.ctypes,
        len(bots),
        wanted.ctypes,
        len(wanted),
        shares.ctypes,
    ):
        raise ValueError("an argument is out of range")
    return shares


@overload_method(ViewType, "evaluate", prefer_literal=True)
def _evaluate(
    view: Any, playouts: Any = 1000, rng: Any = None, bots: Any = "random", actions: Any = None
) -> Any:
    def of_all(
        view: Any, playouts: Any = 1000, rng: Any = None, bots: Any = "random", actions: Any = None
    ) -> Any:
        return _shares(view, playouts, rng, _numbers_of(bots), view.legal)

    def of_some(
        view: Any, playouts: Any = 1000, rng: Any = None, bots: Any = "random", actions: Any = None
    ) -> Any:
        return _shares(view, playouts, rng, _numbers_of(bots), actions)

    if rng != rng_type or not (isinstance(playouts, int | types.Omitted) or are_whole(playouts)):
        return None
    if is_absent(actions):
        return of_all
    return of_some if are_whole(getattr(actions, "dtype", None)) else None


@overload(time_left)
def _seconds_left() -> Any:
    def seconds_left() -> Any:
        seconds = _time_left()
        return None if seconds < 0 else seconds

    return seconds_left
