"""What a compiled function returns, in the form in which the engine takes it."""

# mypy: allow-untyped-decorators

from typing import Any, NamedTuple

import numba
import numpy as np
from numba import types
from numba.extending import overload, typeof_impl

from playout._base.choice import Choice
from playout._jit.rules import address_of, is_absent, native

_int, _pointer = types.int64, types.voidptr
_view_note = native("view_note", _int, _pointer, _int, _pointer, _int, _pointer, _int)


class _WholeChoice(NamedTuple):
    action: Any
    policy: Any
    value: Any


@numba.njit
def _new_choice(action: Any, policy: Any = None, value: Any = None) -> Any:
    return _WholeChoice(action, policy, value)


_type_of_class = typeof_impl.dispatch(type)


@typeof_impl.register(type)
def _with_defaults(given: type, context: Any) -> Any:
    """numba's named tuples know no defaults, so a function stands in for Choice."""
    return numba.typeof(_new_choice) if given is Choice else _type_of_class(given, context)


def is_number(kind: Any) -> bool:
    return isinstance(kind, types.Integer | types.Float | types.Boolean)


def are_numbers(kind: Any) -> bool:
    """A list, a tuple or an array with one axis."""
    if isinstance(kind, types.BaseTuple) and not isinstance(kind, types.UniTuple):
        return False
    return getattr(kind, "ndim", 1) == 1 and is_number(getattr(kind, "dtype", None))


def is_move(kind: Any) -> bool:
    if getattr(kind, "instance_class", None) not in (Choice, _WholeChoice):
        return isinstance(kind, types.Integer)
    action, policy, value = kind.types
    has_policy, has_value = are_numbers(policy), is_number(value)
    return is_move(action) and (has_policy or is_absent(policy)) and (has_value or is_absent(value))


@numba.njit
def write_numbers(given: Any, room: Any) -> Any:
    """Returns how many they are."""
    count = len(given)
    if not 1 <= count <= len(room):
        raise ValueError("there are no weights, or too many")
    for place in range(count):
        room[place] = given[place]
    return count


def floats(given: Any) -> Any:
    """An array of the numbers, of the one number, or for None of none."""


@overload(floats, strict=False)
def _floats(given: Any) -> Any:
    def of_many(given: Any) -> Any:
        array = np.empty(len(given))
        write_numbers(given, array)
        return array

    if is_absent(given):
        return lambda given: np.zeros(0)
    return (lambda given: np.full(1, given * 1.0)) if is_number(given) else of_many


def action_in(answer: Any, view: Any) -> Any:
    """The engine is told the rest of a Choice."""


@overload(action_in, strict=False)
def _action_in(answer: Any, view: Any) -> Any:
    def of_choice(answer: Any, view: Any) -> Any:
        action, policy, value = np.int64(answer[0]), floats(answer[1]), floats(answer[2])
        if not _view_note(
            address_of(view), action, policy.ctypes, len(policy), value.ctypes, len(value)
        ):
            raise ValueError("the Choice is not sound")
        return action

    if isinstance(answer, types.BaseTuple):
        return of_choice
    return lambda answer, view: np.int64(answer + 0)
