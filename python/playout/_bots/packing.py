"""Sends a bot to its worker with the user's own code and data, as they are in this process.

Another machine may not have the user's modules, and here they may have changed since their import.
"""

from __future__ import annotations

import contextlib
import functools
import importlib.util
import io
import operator
import pickle
import sys
import threading
import types
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import cloudpickle

from playout._base.bytecode import names_in
from playout._base.pickling import with_its_file
from playout._bots.libraries import is_from_library, is_users

if TYPE_CHECKING:
    from playout._jit.sending import Step

_CachedFunction = type(functools.cache(print))
_PLACE = ("__name__", "__package__", "__path__", "__file__")

_lock = threading.Lock()
_arrived: dict[str, types.ModuleType] = {}
_being_read: set[str] = set()


def packed(value: object, *, with_modules: bool) -> bytes:
    """Without modules, only the code of `__main__` is sent, and the worker imports the rest."""
    with _lock:
        modules = {
            name: module
            for name, module in list(sys.modules.items())
            if is_users(module) and module.__name__ == name and (with_modules or name == "__main__")
        }
        added = modules.keys() - cloudpickle.list_registry_pickle_by_value()
        for name in added:
            cloudpickle.register_pickle_by_value(modules[name])
        try:
            return _Packer(modules).pack(value)
        finally:
            for name in added:
                cloudpickle.unregister_pickle_by_value(modules[name])


def unpacked(content: bytes) -> Any:
    """Only for a process of the bot's own: its modules take their places in `sys.modules`."""
    reader = pickle.Unpickler(io.BytesIO(content))
    value = reader.load()
    while bindings := reader.load():
        for scope, name, item in bindings:
            scope[name] = item
    return value


class _Scope(dict[str, Any]):
    """Arrives as the globals of a module, which all its functions must share."""

    def __reduce__(self) -> tuple[Any, ...]:
        return _scope_of, (dict(self),)


class _Packer(cloudpickle.Pickler):  # type: ignore[misc]
    def __init__(self, modules: dict[str, types.ModuleType]) -> None:
        self._file = io.BytesIO()
        super().__init__(self._file)
        self._modules = modules
        # Sent afterwards, for a bot that finds things by name: with `import`, or through pickle.
        self._bindings: list[tuple[dict[str, Any], str, object]] = []
        self._steps: list[Step] = []
        for module in modules.values():
            self.globals_ref[id(vars(module))] = _Scope(_place_of(module))
        known = (sys.modules.get(name) for name in ("random", "numpy.random"))
        self._generators = {id(module.random.__self__): module for module in known if module}

    def pack(self, value: object) -> bytes:
        self.dump(value)
        while True:
            bindings, self._bindings = self._bindings or self._next_steps(), []
            self.dump(bindings)
            if not bindings:
                return self._file.getvalue()

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, types.CodeType):
            return with_its_file(value)
        if id(value) in self._generators:  # or every worker would draw the same numbers
            return operator.attrgetter("random.__self__"), (self._generators[id(value)],)
        if isinstance(value, types.ModuleType) and value in self._modules.values():
            names = {key: one for key, one in vars(value).items() if key != "__builtins__"}
            return _module_of, (_place_of(value),), names, None, None, _fill
        if isinstance(value, type | types.FunctionType | _CachedFunction):
            self._note_bindings(value)
        if isinstance(value, _CachedFunction) and self._is_sent_whole(value):
            return _cached, (value.__wrapped__, value.cache_parameters())
        return self._reduced_for_numba(value) or super().reducer_override(value)

    def _reduced_for_numba(self, value: Any) -> Any:
        is_imported_there = isinstance(value, types.FunctionType) and not self._is_sent_whole(value)
        if "numba" not in sys.modules or not callable(value) or is_imported_there:
            return None
        from playout._jit.sending import reduced

        made, steps = reduced(value)
        self._steps += steps
        return made

    def _next_steps(self) -> list[tuple[dict[str, Any], str, object]]:
        """A stage at a time, since pickling a step may bring up more."""
        first = min((step.stage for step in self._steps), default=0)
        due = [step for step in self._steps if step.stage == first]
        self._steps = [step for step in self._steps if step.stage != first]
        return [({}, "", step) for step in due]

    def _is_sent_whole(self, value: Any) -> bool:
        return value.__module__ in self._modules or not is_from_library(value)

    def _note_bindings(self, value: Any) -> None:
        home = self._modules.get(value.__module__)
        if home and vars(home).get(name := getattr(value, "__name__", "")) is value:
            self._bindings.append((self.globals_ref[id(vars(home))], name, value))
        if (
            isinstance(value, type)
            and "playout.rules" in sys.modules
            and self._is_sent_whole(value)
        ):
            from playout.rules import Rules
            from playout.rules._sending import MemberOrder

            self._bindings += [({}, "", MemberOrder(value))] * issubclass(value, Rules)
        if isinstance(value, types.FunctionType) and self._is_sent_whole(value):
            imported = set(names_in(value.__code__, "IMPORT_NAME")) - {"__main__"}
            self._bindings += [({}, one, self._modules[one]) for one in imported & {*self._modules}]


def _place_of(module: types.ModuleType) -> dict[str, Any]:
    return {key: vars(module)[key] for key in _PLACE if key in vars(module)}


def _cached(function: Callable[..., Any], parameters: dict[str, Any]) -> Any:
    return functools.lru_cache(**parameters)(function)


def _scope_of(place: dict[str, Any]) -> dict[str, Any]:
    return vars(_module_of(place))


def _module_of(place: dict[str, Any]) -> types.ModuleType:
    name = place["__name__"]
    if name not in _arrived:
        module = sys.modules[name] = _arrived[name] = types.ModuleType(name)
        vars(module).update(place)
        if name != "__main__":
            vars(module)["__getattr__"] = functools.partial(_left_behind, name, place["__file__"])
    return _arrived[name]


def _fill(module: types.ModuleType, names: dict[str, Any]) -> None:
    vars(module).pop("__getattr__", None)
    vars(module).update(names)


def _left_behind(module: str, file: str, name: str) -> Any:
    """What the bot's code does not name was not sent, but a pickle that it opens may need it."""
    if name.startswith("__") or module in _being_read:
        raise AttributeError(f"module {module!r} has no attribute {name!r}")
    _being_read.add(module)
    try:
        return getattr(_from_file(module, file), name)
    finally:
        _being_read.remove(module)


@functools.cache
def _from_file(name: str, file: str) -> types.ModuleType:
    spec = importlib.util.spec_from_file_location(name, file)
    assert spec
    assert spec.loader
    module = importlib.util.module_from_spec(spec)
    with contextlib.suppress(FileNotFoundError):  # on another machine
        spec.loader.exec_module(module)
    return module
