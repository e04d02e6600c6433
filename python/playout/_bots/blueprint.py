"""Makes copies of a bot within this process, each with globals and objects of its own.

The user's own code is copied, with the containers and arrays that it holds. What belongs to a
library, such as a network or an open file, is shared, and so is what lies inside a large table.
"""

from __future__ import annotations

import collections
import copy
import enum
import functools
import io
import pickle
import random
import sys
import types
from collections.abc import Iterator, Mapping
from typing import Any, Generic, TypeVar

import numpy as np

from playout._base.bytecode import dotted_names, names_in
from playout._bots.generators import OwnGenerator, is_own_generator
from playout._bots.libraries import is_from_library, is_users

MAX_ITEMS = 10_000  # in a container, with those inside it, that is copied with its contents
MAX_KEYS = 1_000_000  # of a dict or a set that is copied at all
MAX_ARRAY_BYTES = 2**20
MAX_OBJECTS = 200_000  # in a bot that can be copied

_Bot = TypeVar("_Bot")

_PLAIN = (str, bytes, int, float, bool, types.NoneType)
_CONTAINERS = (list, tuple, set, frozenset, dict, bytearray, collections.deque)
_HOLDERS = (functools.partial, types.SimpleNamespace, types.MethodType, staticmethod, classmethod)
_CLASS_MACHINERY = {"__dict__", "__weakref__", "__slotnames__", "_abc_impl"}


class Blueprint(Generic[_Bot]):
    """Of a bot, or of several, as they are now. If that cannot be copied, each copy is itself."""

    def __init__(self, bot: _Bot) -> None:
        self._bot = bot
        self._content, self._shared = _written(bot)

    def copy(self) -> _Bot:
        """It shares the bot's own generators, or all copies would draw the same numbers."""
        return self._read({}, {})

    def stand_in(self) -> tuple[_Bot, list[OwnGenerator]]:
        """A copy that neither prints nor logs, and the generators that it has for itself."""
        own = {id(one): copy.deepcopy(one) for one in self._shared if is_own_generator(one)}
        mute = {id(one): _Mute() for one in self._shared if _is_for_logs(one)}
        return self._read({"print": _Mute()}, own | mute), list(own.values())

    def _read(self, builtins: dict[str, object], replaced: Mapping[int, object]) -> _Bot:
        shared = (replaced.get(id(one)) or _shallow_copy(one) for one in self._shared[1:])
        try:
            reader = pickle.Unpickler(io.BytesIO(self._content))
            reader.persistent_load = [builtins, *shared].__getitem__  # type: ignore[method-assign]
            made: _Bot = reader.load()
            while bindings := reader.load():
                for bind, *arguments in bindings:
                    bind(*arguments)
        except Exception:
            return self._bot
        return made

    def has_changed(self) -> bool:
        """Whether the bot has altered anything that would be copied."""
        return not self._content or _written(self._bot)[0] != self._content


class _Mute:
    """Takes any call, also of its attributes, and does nothing."""

    def __call__(self, *_: object, **__: object) -> _Mute:
        return self

    def __getattr__(self, name: str) -> _Mute:
        return self


def _is_for_logs(value: object) -> bool:
    logging = sys.modules.get("logging")
    return logging is not None and (value is logging or isinstance(value, logging.Logger))


def _shallow_copy(shared: object) -> object:
    """Of a large container, which may be a log."""
    is_table = isinstance(shared, dict | set) and len(shared) <= MAX_KEYS
    is_list = isinstance(shared, list | bytearray | collections.deque)
    return copy.copy(shared) if is_table or is_list else shared


def _written(bot: object) -> tuple[bytes, list[object]]:
    try:
        return _Writer().write(bot)
    except Exception:  # the user's classes may do anything when they are pickled
        return b"", []


class _Scope:
    """Stands for the globals of a module, and arrives as a new module with the same names."""

    def __init__(self, names: dict[str, Any]) -> None:
        self.names = names


class _Writer(pickle.Pickler):
    """Code is written empty, and filled afterwards by `_bindings`, since it refers to itself."""

    def __init__(self) -> None:
        self._file = io.BytesIO()
        super().__init__(self._file)
        self._shared: dict[int, tuple[int, object]] = {}  # by id, its number and itself
        self._scopes: dict[int, _Scope] = {}
        self._bindings: list[tuple[object, ...]] = []
        self._objects = 0
        self._sizes: dict[int, tuple[int, object]] = {}  # by id, with the container to hold that id
        self._builtins: dict[str, object] = {}  # the first that is shared: `copy` gives its own
        self._share(self._builtins)

    def write(self, bot: object) -> tuple[bytes, list[object]]:
        self.dump(bot)
        while True:
            bindings, self._bindings = self._bindings, []
            self.dump(bindings)
            if not bindings:
                return self._file.getvalue(), [one for _, one in self._shared.values()]

    def persistent_id(self, value: Any) -> int | None:
        if type(value) in _PLAIN:
            return None
        self._objects += 1
        if id(value) not in self._shared and self._is_copied(value):
            return None
        return self._share(value)

    def _share(self, value: object) -> int:
        return self._shared.setdefault(id(value), (len(self._shared), value))[0]

    def _is_copied(self, value: Any) -> bool:
        if self._objects > MAX_OBJECTS:
            raise OverflowError
        if isinstance(value, _CONTAINERS):
            return self._size(value) <= MAX_ITEMS
        if isinstance(value, np.ndarray | np.generic):
            return value.nbytes <= MAX_ARRAY_BYTES
        if isinstance(value, types.ModuleType):
            return is_users(value)
        if isinstance(value, types.FunctionType | type):
            return not (is_from_library(value) or isinstance(value, enum.EnumType))
        if isinstance(value, types.BuiltinMethodType):
            return isinstance(value.__self__, _CONTAINERS)
        if isinstance(value, random.Random):
            return False
        is_own = isinstance(value, (_Scope, types.CellType, property, *_HOLDERS))
        return is_own or self._is_copied(type(value))

    def _size(self, container: Any) -> int:
        """With the containers in it, other than those that are too large by themselves."""
        if id(container) not in self._sizes:
            self._sizes[id(container)] = 0, container  # it may hold itself
            size = len(container)
            for item in container.values() if isinstance(container, dict) else container:
                if size > MAX_ITEMS:
                    break
                if isinstance(item, _CONTAINERS) and (inner := self._size(item)) <= MAX_ITEMS:
                    size += inner
            self._sizes[id(container)] = size, container
        return self._sizes[id(container)][0]

    def reducer_override(self, value: Any) -> Any:
        match value:
            case _Scope():
                self._share(value.names)
                return _new_module, (self._builtins, value.names)
            case types.ModuleType():
                names = [name for name in vars(value) if not name.startswith("__")]
                return _itself, (self._scope(vars(value), names),)
            case types.FunctionType():
                return self._function(value)
            case types.CellType():
                if value != types.CellType():
                    self._bindings.append((setattr, value, "cell_contents", value.cell_contents))
                return types.CellType, ()
            case type():
                self._bindings += [(setattr, value, *one) for one in _attributes(value)]
                fixed = {key: vars(value)[key] for key in {"__slots__"} & vars(value).keys()}
                return type(value), (value.__name__, value.__bases__, fixed)
            case types.MethodType():
                return types.MethodType, (value.__func__, value.__self__)
            case staticmethod() | classmethod():
                return type(value), (value.__func__,)
            case property():
                return property, (value.fget, value.fset, value.fdel)
        return NotImplemented

    def _function(self, function: types.FunctionType) -> tuple[object, ...]:
        names = sorted(_globals_of(function.__code__) & function.__globals__.keys())
        for name in "__defaults__", "__kwdefaults__", "__dict__":
            self._bindings.append((setattr, function, name, getattr(function, name)))
        scope = self._scope(function.__globals__, names)
        return _new_function, (function.__code__, scope, function.__closure__)

    def _scope(self, names: dict[str, Any], used: list[str]) -> _Scope:
        scope = self._scopes.setdefault(id(names), _Scope(names))
        self._bindings += [(setattr, scope, name, names[name]) for name in used]
        return scope


@functools.lru_cache(maxsize=4096)
def _globals_of(code: types.CodeType) -> set[str]:
    return {name for name, *_ in dotted_names(code)}.union(names_in(code, "STORE_GLOBAL"))


def _attributes(kind: type) -> Iterator[tuple[str, object]]:
    for name, one in vars(kind).items():
        if name not in _CLASS_MACHINERY and not isinstance(one, types.MemberDescriptorType):
            yield name, one


def _new_module(builtins: dict[str, object], names: dict[str, Any]) -> types.ModuleType:
    module = types.ModuleType("")
    vars(module).update(builtins | names)
    return module


def _new_function(code: types.CodeType, module: types.ModuleType, cells: Any) -> object:
    return types.FunctionType(code, vars(module), closure=cells)


def _itself(value: object) -> object:
    return value
