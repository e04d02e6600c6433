"""Copies a function and all the helpers that it can reach, so that the copies call each other."""

import abc
import dataclasses
import types
from collections.abc import Callable
from typing import Any

from playout._base.bytecode import global_names, is_trusted
from playout._jit.helpers import Function, Helper, JitClass, helper_of


class Twins(abc.ABC):
    """The copies have the globals of today. A subclass says what becomes of each helper."""

    def __init__(self) -> None:
        # These hold the originals too, so that their ids stay their own.
        self._values: dict[int, tuple[object, Any]] = {}
        self._functions: dict[int, tuple[object, Function]] = {}
        # A helper may lead back to itself, so it is made first, and given its globals later.
        self._unfilled: list[tuple[Function, Function]] = []

    def of(self, value: object) -> Any:
        """The value, with a twin in place of each helper."""
        return self._completed(self._twin(value))

    def of_source(self, source: Function) -> Any:
        """A plain copy of the function, which calls twins."""
        return self._completed(self._copy(source))

    @abc.abstractmethod
    def _remade(self, helper: Helper) -> Any: ...

    def _completed(self, twin: Any) -> Any:
        while self._unfilled:
            source, copy = self._unfilled.pop()
            for name in source.__globals__.keys() & global_names(source.__code__):
                copy.__globals__[name] = self._twin(source.__globals__[name])
            for cell, own in zip(source.__closure__ or (), copy.__closure__ or (), strict=True):
                own.cell_contents = self._twin(cell.cell_contents)
        return twin

    def _twin(self, value: Any) -> Any:
        if id(value) not in self._values:
            self._values[id(value)] = value, self._new_twin(value)
        return self._values[id(value)][1]

    def _new_twin(self, value: Any) -> Any:
        if isinstance(value, tuple):
            items = [self._twin(item) for item in value]
            if all(item is old for item, old in zip(items, value, strict=True)):
                return value
            return getattr(value, "_make", tuple)(items)
        if isinstance(value, types.ModuleType) and not is_trusted(value.__name__):
            module = types.ModuleType(value.__name__)
            vars(module)["__getattr__"] = lambda name: self.of(getattr(value, name))
            return module
        helper = helper_of(value)
        return value if helper is None else self._remade(helper)

    def _copy(self, source: Function) -> Function:
        if id(source) not in self._functions:
            scope = {name: one for name, one in source.__globals__.items() if name[:2] == "__"}
            cells = tuple(types.CellType() for _ in source.__closure__ or ())
            defaults = self._twin(source.__defaults__)
            copy = Function(source.__code__, scope, source.__name__, defaults, cells)
            copy.__kwdefaults__, copy.__qualname__ = source.__kwdefaults__, source.__qualname__
            self._functions[id(source)] = source, copy
            self._unfilled.append((source, copy))
        return self._functions[id(source)][1]

    def _class_copy(self, helper: JitClass) -> JitClass:
        def copies(group: dict[str, Function]) -> dict[str, Function]:
            return {name: self._copy(one) for name, one in group.items()}

        return dataclasses.replace(
            helper,
            methods=copies(helper.methods),
            static_methods=copies(helper.static_methods),
            properties={name: copies(parts) for name, parts in helper.properties.items()},
        )

    def _choosing(self, choose: Function) -> Callable[..., Any]:
        """The function of an @overload, which now chooses a copy."""

        def choose_copy(*arguments: Any, **keywords: Any) -> Any:
            chosen = choose(*arguments, **keywords)
            if isinstance(chosen, tuple):  # with a signature
                return chosen[0], self.of_source(chosen[1])
            return self.of_source(chosen) if isinstance(chosen, Function) else chosen

        choose_copy.__wrapped__ = choose  # type: ignore[attr-defined]
        return choose_copy
