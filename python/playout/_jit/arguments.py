"""The options of a compiled function: numbers and arrays reach its machine code at run time."""

# mypy: allow-untyped-decorators

import inspect
import itertools
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import numba
import numpy as np
from numba import types
from numba.extending import intrinsic
from numba.np.arrayobj import populate_array

from playout._base.calls import are_numbers, array_like

WORDS = types.CPointer(types.int64)
_SCALARS = {bool: types.boolean, int: types.int64, float: types.float64}


class Arguments:
    """A value for each parameter after the first `fixed`: the option given, or else the default.

    Without `defaults_vary`, only the options that were given are left until run time.
    """

    def __init__(
        self,
        function: Callable[..., Any],
        fixed: int,
        options: Mapping[str, object],
        defaults_vary: bool = True,
    ) -> None:
        self.options = options
        self.values: dict[str, Any] = {}
        self.types: list[Any] = []  # Omitted for a constant, which is compiled in
        for one in list(inspect.signature(function).parameters.values())[fixed:]:
            if one.kind is one.KEYWORD_ONLY:
                raise TypeError(
                    f"numba takes no keyword-only parameter, such as {one.name}: drop the *"
                )
            if one.kind in (one.VAR_POSITIONAL, one.VAR_KEYWORD):
                raise TypeError(f"give each parameter a name of its own, unlike {one}")
            is_given = one.name in options
            value = options[one.name] if is_given else one.default
            if isinstance(value, list | np.ndarray) or (is_given and are_numbers(value)):
                value = _frozen_array(one.name, value)
            self.values[one.name] = value
            self.types.append(_type_of(value, is_given or defaults_vary))
        self.words = np.array([*self._words(), 0], np.int64)  # the last is for callees

    @property
    def constants(self) -> tuple[Any, ...]:
        return tuple(one.value for one in self.types if isinstance(one, types.Omitted))

    @property
    def varying(self) -> tuple[Any, ...]:
        return tuple(None if isinstance(one, types.Omitted) else one for one in self.types)

    def _words(self) -> Iterator[int]:
        for value, kind in zip(self.values.values(), self.types, strict=True):
            if isinstance(kind, types.Array):
                yield from (value.ctypes.data, *value.shape, *value.strides)
            elif not isinstance(kind, types.Omitted):
                yield int(np.float64(value).view(np.int64) if kind == types.float64 else value)


def _frozen_array(name: str, value: Any) -> Any:
    """A copy that cannot be written to, since all games and threads share it."""
    array = array_like(name, value, None)
    array = np.array(array, array.dtype.newbyteorder("="), order="C")
    array.flags.writeable = False
    return array


def _type_of(value: Any, may_vary: bool) -> Any:
    if isinstance(value, np.ndarray):
        return types.Array(numba.from_dtype(value.dtype), value.ndim, "C", readonly=True)
    fits = type(value) is not int or -(2**63) <= value < 2**63
    if may_vary and type(value) in _SCALARS and fits:
        return _SCALARS[type(value)]
    return types.Omitted(value)


def unpacker(kinds: Sequence[Any]) -> Any:
    """A function for compiled code, from `Arguments.words` to a tuple of these types."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        places = itertools.count()

        def word() -> Any:
            place = context.get_constant(types.intp, next(places))
            return builder.load(builder.gep(arguments[0], [place]))

        def value(kind: Any) -> Any:
            if isinstance(kind, types.Omitted):
                return context.get_constant_null(kind)
            if kind == types.float64:
                return builder.bitcast(word(), context.get_value_type(kind))
            if not isinstance(kind, types.Array):
                return context.cast(builder, word(), types.int64, kind)
            array = context.make_array(kind)(context, builder)
            data = builder.inttoptr(word(), array.data.type)
            shape, strides = ([word() for _ in range(kind.ndim)] for _ in range(2))
            size = context.get_abi_sizeof(context.get_data_type(kind.dtype))
            populate_array(array, data, shape, strides, size, meminfo=None)
            return array._getvalue()

        return context.make_tuple(builder, signature.return_type, [value(one) for one in kinds])

    @intrinsic
    def unpack(typing_context: Any, words: Any = None) -> Any:
        return types.BaseTuple.from_types(kinds)(WORDS), build

    return unpack
