"""All that numba freezes into a function's machine code, as a key by which to find that code."""

import hashlib
import types
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from playout._base.bytecode import global_names, is_trusted
from playout._jit.helpers import Function, Jitted, Overloaded, helper_of

_MOST_BYTES_COPIED = 10**6  # numba reads a larger array in place


@dataclass(frozen=True)
class Identity:
    """Equal only for one and the same object, which it keeps alive."""

    value: object

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Identity) and other.value is self.value

    def __hash__(self) -> int:
        return id(self.value)


class Frozen:
    """`key` is equal for functions that compile to the same code, given equal `constants`."""

    def __init__(self, function: Jitted, constants: tuple[Any, ...]) -> None:
        self._arrays: list[tuple[NDArray[Any] | np.generic, bytes]] = []
        self._copies: list[tuple[NDArray[Any] | np.generic, bytes]] = []
        self._cells: list[tuple[types.CellType, object]] = []
        self._globals: list[tuple[dict[str, Any], str, object]] = []
        self._seen: dict[int, int] = {}
        self._modules: list[types.ModuleType] = []
        self._names: set[str] = set()  # all that may be looked up in a module
        self.texts: set[str] = set()  # all that it may have as constants
        self.others: list[object] = []  # all that it knows by identity alone, in order
        self.is_whole = True  # not if Python code runs while it compiles, which may read anything
        own = repr(function.settings), self._of_code(function.source), self._of(constants)
        self.key = own, tuple(self._in_modules())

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

    def _of_code(self, source: Function) -> Hashable:
        self._names.update(_names_in(source.__code__))
        self.texts.update(_texts_in(source.__code__))
        cells = tuple(cell.cell_contents for cell in source.__closure__ or ())
        self._cells += zip(source.__closure__ or (), cells, strict=True)
        read = self._in(source.__globals__, set(global_names(source.__code__)))
        return source.__code__, self._of(cells), read

    def _in_modules(self) -> Iterator[Hashable]:
        """One function may hand a module to another, so each is searched for the names of all."""
        searched: dict[int, set[str]] = {}
        while new := [
            (place, names)
            for place, module in enumerate(self._modules)
            if (names := self._names.intersection(vars(module)) - searched.get(place, set()))
        ]:
            for place, names in new:
                searched.setdefault(place, set()).update(names)
                yield place, self._in(vars(self._modules[place]), names)

    def _in(self, scope: dict[str, Any], names: set[str]) -> Hashable:
        found = {name: scope.get(name) for name in sorted(names)}
        self._globals += [(scope, name, value) for name, value in found.items()]
        return tuple((name, self._of(value)) for name, value in found.items())

    def _of(self, value: Any) -> Hashable:
        if isinstance(value, str):
            self.texts.add(value)
        if isinstance(value, int | float | complex | str | bytes | np.number | np.bool_ | None):
            return Identity(type(value)), repr(value)
        if isinstance(value, tuple):
            return type(value), *map(self._of, value)
        if isinstance(value, np.ndarray | np.generic):
            self._arrays.append((value, digest := _digest(value)))
            if value.nbytes <= _MOST_BYTES_COPIED:
                self._copies.append((value, value.tobytes()))
            return value.dtype, value.shape, value.strides, digest
        if id(value) in self._seen:
            return self._seen[id(value)]
        self._seen[id(value)] = len(self._seen)
        if isinstance(value, types.ModuleType):
            self._modules.append(value)
            self.is_whole &= is_trusted(value.__name__) or "__getattr__" not in vars(value)
            return types.ModuleType, value.__name__
        if helper := helper_of(value):
            self.is_whole &= not isinstance(helper, Overloaded)
            return (
                type(helper).__name__,
                repr(helper.settings),
                tuple(map(self._of_function, helper.sources)),
            )
        if isinstance(value, Function) and not is_trusted(value.__module__):
            return self._of_function(value)  # an @overload may choose it
        self.others.append(value)
        return Identity(value)

    def _of_function(self, source: Function) -> Hashable:
        return self._of_code(source), self._of(source.__defaults__)


def _digest(array: NDArray[Any] | np.generic) -> bytes:
    return hashlib.sha256(array.tobytes()).digest()


def _texts_in(constant: object) -> Iterator[str]:
    if isinstance(constant, str):
        yield constant
    elif isinstance(constant, types.CodeType | tuple):
        for one in constant if isinstance(constant, tuple) else constant.co_consts:
            yield from _texts_in(one)


def _names_in(code: types.CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from _names_in(constant)
