"""Reads the options of a compiled function from the words of its `Arguments`."""

# mypy: allow-untyped-decorators

import itertools
from collections.abc import Sequence
from typing import Any

import numba
from numba import types
from numba.extending import intrinsic
from numba.np.arrayobj import populate_array

from playout._jit.arguments import Kind

WORDS = types.CPointer(types.int64)


def type_of(kind: Kind) -> Any:
    item = numba.from_dtype(kind.dtype)
    return item if kind.ndim is None else types.Array(item, kind.ndim, "C", readonly=True)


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
