"""Views and states for numba. Their methods call cpp/run/compiled.cpp, which checks each argument.

A refusal raises a bare error here: the move is made again in Python, where it gets its message.
"""

# mypy: allow-subclassing-any, allow-untyped-decorators

from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.rewrites import Rewrite, register_rewrite
from numba.core.typeconv import Conversion
from numba.extending import (
    intrinsic,
    lower_cast,
    make_attribute_wrapper,
    models,
    overload_attribute,
    overload_method,
    register_model,
)

from playout._base import _core
from playout._jit.rng import reinterpret, rng_type

_MAX_ACTIONS, _MAX_SEATS = _core.MAX_ACTIONS, _core.MAX_SEATS
_int, _pointer = types.int64, types.voidptr


def native(name: str, result: Any, *arguments: Any) -> Any:
    return types.ExternalFunction(f"playout_{name}", result(*arguments))


_view_legal = native("view_legal", _int, _pointer, _pointer)
_view_after = native("view_after", types.intp, _pointer, rng_type, _pointer, _int, _int, _int)
_view_sample = native("view_sample", types.void, _pointer, rng_type, _pointer)
_state_words = native("state_words", _int, _pointer)
_state_reseed = native("state_reseed", types.void, _pointer, rng_type)
_state_to_act = native("state_to_act", _int, _pointer, _pointer)
_state_is_over = native("state_is_over", _int, _pointer)
_state_legal = native("state_legal", _int, _pointer, _int, _pointer)
_state_apply = native("state_apply", _int, _pointer, _int, _int)
_state_view = native("state_view", types.intp, _pointer, _int)
_state_outcome = native("state_outcome", _int, _pointer, _pointer)


class ViewType(types.Record):
    """A row of views that has a ViewHeader before it, and so has methods."""

    def __init__(self, row: Any) -> None:
        fields = [(name, field._asdict()) for name, field in row.fields.items()]
        super().__init__(fields, row.size, row.aligned)
        self.row = row
        self.name = "playout.View"

    @property
    def key(self) -> Any:
        return self.row

    def can_convert_to(self, typing_context: Any, other: Any) -> Any:
        return Conversion.safe if other == self.row else None

    def can_convert_from(self, typing_context: Any, other: Any) -> None:
        return None

    def unify(self, typing_context: Any, other: Any) -> Any:
        return other if other == self.row else None


@register_model(ViewType)
class _ViewModel(models.PrimitiveModel):
    """A pointer also in a list, where a record would be copied and lose its header."""

    def __init__(self, manager: Any, view: ViewType) -> None:
        super().__init__(manager, view, ir.ArrayType(ir.IntType(8), view.size).as_pointer())


@lower_cast(ViewType, types.Record)
def _as_row(context: Any, builder: Any, view: Any, row: Any, value: Any) -> Any:
    if isinstance(row, ViewType):
        raise TypeError("a view of one game is not a view of another")
    return value


class StateType(types.Type):
    def __init__(self, view: ViewType) -> None:
        self.view = view
        super().__init__(name="playout.State")

    @property
    def key(self) -> Any:
        return self.view


@register_model(StateType)
class _StateModel(models.StructModel):
    def __init__(self, manager: Any, state: StateType) -> None:
        super().__init__(manager, state, [("words", types.uint64[::1])])


make_attribute_wrapper(StateType, "words", "_words")


@intrinsic
def address_of(typing_context: Any, view: Any = None) -> Any:
    """Of a record, or of the first in an array."""

    def of_array(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = context.make_array(view)(context, builder, arguments[0]).data
        return reinterpret(context, builder, signature, [data])

    return _pointer(view), of_array if isinstance(view, types.Array) else reinterpret


def _from_address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return builder.inttoptr(arguments[1], context.get_value_type(signature.return_type))


@intrinsic
def _rows_at(typing_context: Any, view: Any = None, address: Any = None) -> Any:
    return types.CPointer(view.row)(view, types.intp), _from_address


@intrinsic
def _view_at(typing_context: Any, state: Any = None, address: Any = None) -> Any:
    return state.view(state, types.intp), _from_address


@intrinsic
def _state_of(typing_context: Any, source: Any = None, words: Any = None) -> Any:
    """`source`, a view or a state, only says which game it is."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        state = cgutils.create_struct_proxy(signature.return_type)(context, builder)
        state.words = arguments[1]
        context.nrt.incref(builder, words, arguments[1])
        return state._getvalue()

    return StateType(source.view if isinstance(source, StateType) else source)(source, words), build


@intrinsic
def _room_for_actions(typing_context: Any) -> Any:
    """On the caller's stack, which must not become part of each frame of a recursion."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        builder.function.attributes.discard("alwaysinline")
        builder.function.attributes.add("noinline")
        return cgutils.alloca_once(builder, ir.IntType(32), size=_MAX_ACTIONS)

    return types.CPointer(types.int32)(), build


def is_absent(argument: Any) -> bool:
    return argument is None or isinstance(argument, types.NoneType | types.Omitted)


def are_whole(*arguments: Any) -> bool:
    return all(isinstance(one, types.Integer) for one in arguments)


@overload_attribute(ViewType, "legal")
def _legal_of_view(view: Any) -> Any:
    def legal(view: Any) -> Any:
        space = numba.carray(_room_for_actions(), _MAX_ACTIONS)
        return space[: _view_legal(address_of(view), space.ctypes)].copy()

    return legal


@numba.njit
def whole_numbers(numbers: Any) -> Any:
    array = np.empty(len(numbers), np.int64)
    for place, number in enumerate(numbers):
        array[place] = number
    return array


@numba.njit
def _rows_after(view: Any, rng: Any, actions: Any, whole_turn: Any, luck: Any) -> Any:
    wanted = whole_numbers(actions)
    flags = 1 if whole_turn else 0, 1 if luck else 0
    rows = _view_after(address_of(view), rng, wanted.ctypes, len(wanted), *flags)
    if rows == 0:
        raise ValueError("an action is not legal")
    return numba.carray(_rows_at(view, rows), len(wanted))


@overload_method(ViewType, "after")
def _after(
    view: Any, rng: Any, actions: Any = None, whole_turn: Any = True, luck: Any = True
) -> Any:
    def after_all(
        view: Any, rng: Any, actions: Any = None, whole_turn: Any = True, luck: Any = True
    ) -> Any:
        return _rows_after(view, rng, view.legal, whole_turn, luck)

    def after_some(
        view: Any, rng: Any, actions: Any = None, whole_turn: Any = True, luck: Any = True
    ) -> Any:
        return _rows_after(view, rng, actions, whole_turn, luck)

    if rng != rng_type:
        return None
    if is_absent(actions):
        return after_all
    return after_some if are_whole(getattr(actions, "dtype", None)) else None


@overload_method(ViewType, "sample")
def _sample(view: Any, rng: Any) -> Any:
    def sample(view: Any, rng: Any) -> Any:
        words = np.empty(_state_words(address_of(view)), np.uint64)
        _view_sample(address_of(view), rng, words.ctypes)
        return _state_of(view, words)

    return sample if rng == rng_type else None


@overload_method(StateType, "copy")
def _copy(state: Any, rng: Any = None) -> Any:
    def same_chance(state: Any, rng: Any = None) -> Any:
        return _state_of(state, state._words.copy())

    def fresh_chance(state: Any, rng: Any = None) -> Any:
        words = state._words.copy()
        _state_reseed(words.ctypes, rng)
        return _state_of(state, words)

    return same_chance if is_absent(rng) else fresh_chance if rng == rng_type else None


@overload_attribute(StateType, "to_act")
def _to_act(state: Any) -> Any:
    def to_act(state: Any) -> Any:
        seats = np.empty(_MAX_SEATS, np.int64)
        return seats[: _state_to_act(state._words.ctypes, seats.ctypes)]

    return to_act


@overload_attribute(StateType, "is_over")
def _is_over(state: Any) -> Any:
    def is_over(state: Any) -> Any:
        return _state_is_over(state._words.ctypes) != 0

    return is_over


@overload_method(StateType, "legal")
def _legal(state: Any, seat: Any) -> Any:
    def legal(state: Any, seat: Any) -> Any:
        space = numba.carray(_room_for_actions(), _MAX_ACTIONS)
        count = _state_legal(state._words.ctypes, np.int64(seat), space.ctypes)
        if count < 0:
            raise ValueError("there is no such seat")
        return space[:count].copy()

    return legal if are_whole(seat) else None


@overload_method(StateType, "apply")
def _apply(state: Any, seat: Any, action: Any) -> Any:
    def apply(state: Any, seat: Any, action: Any) -> None:
        if not _state_apply(state._words.ctypes, np.int64(seat), np.int64(action)):
            raise ValueError("the move is not legal")

    return apply if are_whole(seat, action) else None


@overload_method(StateType, "view")
def _view(state: Any, seat: Any) -> Any:
    def view(state: Any, seat: Any) -> Any:
        address = _state_view(state._words.ctypes, np.int64(seat))
        if address == 0:
            raise ValueError("there is no such seat")
        return _view_at(state, address)

    return view if are_whole(seat) else None


@register_rewrite("after-inference")
class _HideViewMethod(Rewrite):
    """numba refuses `.view` on all but arrays. Once the method is typed, its name is not needed."""

    def match(self, function: Any, block: Any, typemap: Any, calltypes: Any) -> bool:
        self._block = block
        self._found = [
            use
            for use in block.find_exprs("getattr")
            if use.attr == "view" and isinstance(typemap[use.value.name], StateType)
        ]
        return bool(self._found)

    def apply(self) -> Any:
        for use in self._found:
            use.attr = "view_of_seat"
        return self._block


@numba.njit
def _outcome(state: Any) -> Any:
    numbers = np.empty(2 * _MAX_SEATS + 1, np.int64)
    players = _state_outcome(state._words.ctypes, numbers.ctypes)
    return numbers[:players], numbers[_MAX_SEATS : _MAX_SEATS + players], numbers[-1]


@overload_attribute(StateType, "scores")
def _scores(state: Any) -> Any:
    def scores(state: Any) -> Any:
        return _outcome(state)[0]

    return scores


@overload_attribute(StateType, "ranks")
def _ranks(state: Any) -> Any:
    def ranks(state: Any) -> Any:
        return _outcome(state)[1]

    return ranks


@overload_attribute(StateType, "length")
def _length(state: Any) -> Any:
    def length(state: Any) -> Any:
        return _outcome(state)[2]

    return length
