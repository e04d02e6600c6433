"""Checks the ways to index that numba's `boundscheck` leaves out."""

# mypy: allow-subclassing-any

import operator
from typing import Any

import numpy as np
from numba import types
from numba.core import cgutils
from numba.core.lowering import Lower
from numba.np.arrayobj import make_array_flat_cls

_TAKE_METHOD = types.Array, "take"


class CheckedIndexing(Lower):
    def lower_call(self, kind: Any, expression: Any) -> Any:
        called = getattr(self.typeof(expression.func.name), "typing_key", None)
        if called in (np.take, np.take_along_axis, _TAKE_METHOD):
            self._check_take(expression, is_method=called == _TAKE_METHOD)
        return super().lower_call(kind, expression)

    def lower_getitem(self, kind: Any, expression: Any, value: Any, index: Any, call: Any) -> Any:
        if not isinstance(call.args[0], types.NumpyFlatType):
            return super().lower_getitem(kind, expression, value, index, call)
        item = self._on_flat(operator.getitem, call, value, index)
        return self.context.cast(self.builder, item, call.return_type, kind)

    def lower_setitem(self, target: Any, index: Any, value: Any, call: Any) -> Any:
        if not isinstance(call.args[0], types.NumpyFlatType):
            return super().lower_setitem(target, index, value, call)
        return self._on_flat(operator.setitem, call, target, index, value)

    def _check_take(self, call: Any, is_method: bool) -> None:
        """Without an axis, numba checks it."""
        named = dict(call.kws)
        given = [call.func] * is_method + list(call.args)
        given += [named[name] for name in ("a", "arr", "indices", "axis") if name in named]
        kinds = [types.unliteral(self.typeof(one.name)) for one in given]
        if len(given) == 3 and isinstance(kinds[2], types.Integer):
            kinds[0] = getattr(kinds[0], "this", kinds[0])
            values = [self.loadvar(one.name) for one in given]
            self.context.compile_internal(self.builder, _check_along, types.none(*kinds), values)

    def _on_flat(self, operation: Any, call: Any, *variables: Any) -> Any:
        """As in NumPy, a negative index counts from the end."""
        context, builder = self.context, self.builder
        kinds = [call.args[0], types.intp, *call.args[2:]]
        flat, index, *rest = map(self._cast_var, variables, kinds)
        array = make_array_flat_cls(kinds[0])(context, builder, value=flat).array
        size = context.make_array(kinds[0].array_type)(context, builder, array).nitems
        if call.args[1].signed:
            index = builder.select(
                cgutils.is_neg_int(builder, index), builder.add(index, size), index
            )
        cgutils.do_boundscheck(context, builder, index, size)
        function = context.get_function(operation, call.return_type(*kinds))
        return function(builder, (flat, index, *rest))


def _check_along(array: Any, indices: Any, axis: Any) -> None:
    for index in np.asarray(indices).flat:
        if not -array.shape[axis] <= index < array.shape[axis]:
            raise IndexError("index is out of bounds")
