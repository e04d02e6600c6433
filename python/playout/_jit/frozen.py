"""All that numba freezes into a function's machine code, as a key by which to find that code."""

import hashlib
import types
import weakref
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numba.core.dispatcher import Dispatcher
from numpy.typing import NDArray

from playout._base.bytecode import global_names
from playout._base.forms import Compiled, source_of

_MOST_BYTES_COPIED = 10**6  # numba reads a larger array in place

# A helper keeps the globals with which it was first compiled, whatever they are now.
_first_keys: weakref.WeakKeyDictionary[Any, Hashable] = weakref.WeakKeyDictionary()


@dataclass(frozen=True)
class _Identity:
    """Equal only for one and the same object, which it keeps alive."""

    value: object

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Identity) and other.value is self.value

    def __hash__(self) -> int:
        return id(self.value)


class Frozen:
    """`key` is equal for functions that compile to the same code, given equal `constants`."""

    def __init__(self, function: Callable[..., Any], constants: tuple[Any, ...]) -> None:
        self._arrays: list[tuple[NDArray[Any] | np.generic, bytes]] = []
        self._copies: list[tuple[NDArray[Any] | np.generic, bytes]] = []
        self._cells: list[tuple[types.CellType, object]] = []
        self._globals: list[tuple[dict[str, Any], str, object]] = []
        self._seen: dict[Hashable, int] = {}
        self.key = self._of_function(function), self._of(constants, frozenset())

    @property
    def is_intact(self) -> bool:
        """numba does not copy a large array, so the code changes when the array does."""
        return all(_digest(array) == digest for array, digest in self._arrays)

    @property
    def is_current(self) -> bool:
        """Whether the function still reads the same. It is quick enough to ask for each move."""
        for scope, name, value in self._globals:
            if scope.get(name) is not value:
                return False
        for cell, value in self._cells:
            if cell.cell_contents is not value:
                return False
        return not self._copies or all(array.tobytes() == copy for array, copy in self._copies)

    def _of_function(self, function: Any) -> Hashable:
        source = source_of(function)
        if not isinstance(source, types.FunctionType):
            raise TypeError(f"numba compiles functions, and not a {type(source).__name__}")
        names = frozenset(_names_in(source.__code__))
        cells = tuple(cell.cell_contents for cell in source.__closure__ or ())
        self._cells += zip(source.__closure__ or (), cells, strict=True)
        settings = repr([getattr(function, part, None) for part in ("targetoptions", "locals")])
        return (
            source.__code__,
            settings,
            self._of(cells, names),
            self._in(source.__globals__, names.intersection(global_names(source.__code__)), names),
        )

    def _in(self, scope: dict[str, Any], read: frozenset[str], names: frozenset[str]) -> Hashable:
        found = {name: scope.get(name) for name in sorted(read)}
        self._globals += [(scope, name, value) for name, value in found.items()]
        return tuple((name, self._of(value, names)) for name, value in found.items())

    def _of(self, value: Any, names: frozenset[str]) -> Hashable:
        """`names` are all that the function may look up in a module."""
        if isinstance(value, int | float | complex | str | bytes | np.number | np.bool_ | None):
            return _Identity(type(value)), repr(value)
        if isinstance(value, tuple):
            return type(value), *(self._of(item, names) for item in value)
        if isinstance(value, np.ndarray | np.generic):
            self._arrays.append((value, digest := _digest(value)))
            if value.nbytes <= _MOST_BYTES_COPIED:
                self._copies.append((value, value.tobytes()))
            return value.dtype, value.shape, value.strides, digest
        if not isinstance(value, types.ModuleType | Dispatcher | Compiled):
            return _Identity(value)
        place = id(value), names if isinstance(value, types.ModuleType) else None
        if place in self._seen:
            return self._seen[place]
        self._seen[place] = len(self._seen)
        if isinstance(value, types.ModuleType):
            return self._in(vars(value), names.intersection(vars(value)), names)
        if isinstance(value, Compiled):  # which is compiled anew when it has changed
            return self._of_function(value.function), self._of(source_of(value).__defaults__, names)
        return self._of_helper(value, names)

    def _of_helper(self, helper: Any, names: frozenset[str]) -> Hashable:
        now = self._of_function(helper), self._of(helper.py_func.__defaults__, names)
        if not helper.overloads:
            _first_keys[helper] = now
        return now, _first_keys.setdefault(helper, object())


def _digest(array: NDArray[Any] | np.generic) -> bytes:
    return hashlib.sha256(array.tobytes()).digest()


def _names_in(code: types.CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from _names_in(constant)
