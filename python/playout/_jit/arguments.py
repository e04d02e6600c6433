"""The options of a compiled function: numbers and arrays reach its machine code at run time."""

import inspect
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from playout._base.calls import are_numbers, array_like


class Kind(NamedTuple):
    """Of a value that may vary without a new compilation."""

    dtype: np.dtype[Any]
    ndim: int | None  # None for a number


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
        self.kinds: list[Kind | None] = []  # None for a constant, which is compiled in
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
            self.kinds.append(_kind_of(value, is_given or defaults_vary))
        self.words = np.array([*self._words(), 0], np.int64)  # the last is for callees

    @property
    def constants(self) -> tuple[Any, ...]:
        return tuple(value for value, kind in self.with_kinds() if kind is None)

    def with_kinds(self) -> Iterator[tuple[Any, Kind | None]]:
        return zip(self.values.values(), self.kinds, strict=True)

    def _words(self) -> Iterator[int]:
        for value, kind in self.with_kinds():
            if isinstance(value, np.ndarray):
                yield from (value.ctypes.data, *value.shape, *value.strides)
            elif kind is not None:
                yield int(np.float64(value).view(np.int64) if type(value) is float else value)


def _frozen_array(name: str, value: Any) -> Any:
    """A copy that cannot be written to, since all games and threads share it."""
    array = array_like(name, value, None)
    array = np.array(array, array.dtype.newbyteorder("="), order="C")
    array.flags.writeable = False
    return array


def _kind_of(value: Any, may_vary: bool) -> Kind | None:
    if isinstance(value, np.ndarray):
        return Kind(value.dtype, value.ndim)
    fits = type(value) in (bool, float) or (type(value) is int and -(2**63) <= value < 2**63)
    return Kind(np.dtype(type(value)), None) if may_vary and fits else None
