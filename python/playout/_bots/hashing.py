"""A hash of a Python object's code and data that is the same in every process.

A pickle is not: it holds line numbers, the order of sets, and ids that cloudpickle gives classes.
Stored folders hold these hashes, so that of plain data or of a user's object may never change.
"""

import copyreg
import functools
import hashlib
import random
import types
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from playout._base.bytecode import enclosed_by, global_names
from playout._bots.libraries import is_from_library, is_users
from playout._bots.snapshot import Snapshot

# Given a value and the parts by which it is hashed, it returns those to take in their place.
Revise: TypeAlias = Callable[[object, list[object]], list[object]]

_NOT_CODE = {
    "__dict__",
    "__weakref__",
    "__module__",
    "__firstlineno__",
    "__slotnames__",
    "_abc_impl",
}


def hash_of(root: object, revise: Revise | None = None) -> str:
    digest = hashlib.sha256()
    seen: dict[int, tuple[int, object]] = {}  # holds each object, so that its id stays its own
    pending = [root]
    while pending:
        value = pending.pop()
        digest.update(type(value).__name__.encode())
        if isinstance(value, bytes):
            digest.update(hashlib.sha256(value).digest())
        elif value is None or type(value) in (str, bool, float, complex):
            digest.update(ascii(value).encode())
        elif type(value) is int:
            digest.update(hex(value).encode())
        elif id(value) in seen:
            digest.update(hex(seen[id(value)][0]).encode())
        else:
            if not isinstance(value, tuple | frozenset):  # which of these are shared is chance
                seen[id(value)] = len(seen), value
            parts = _parts(value, revise)
            if revise:
                parts = revise(value, parts)
            pending += [*parts, len(parts)]
    return digest.hexdigest()


def _parts(value: Any, revise: Revise | None) -> list[object]:
    if type(value) in (list, tuple):
        return list(value)
    if type(value) in (dict, types.MappingProxyType):
        return list(value.items())
    if isinstance(value, set | frozenset):
        return [*sorted(hash_of(item, revise) for item in value)]
    if isinstance(value, np.ndarray) and not value.dtype.hasobject:
        return [str(value.dtype), value.shape, value.tobytes()]
    if isinstance(value, types.CodeType):
        return [value.co_code, value.co_consts, value.co_names, value.co_varnames]
    if isinstance(value, types.ModuleType):
        file = Path(getattr(value, "__file__", None) or "")
        return [Snapshot.of(f"{file}:") if is_users(value) and file.is_file() else value.__name__]
    if isinstance(value, types.FunctionType):
        return _function_parts(value)
    if isinstance(value, type):
        if is_from_library(value):
            return [value.__module__, value.__qualname__]
        return [value.__bases__, {k: v for k, v in vars(value).items() if k not in _NOT_CODE}]
    if isinstance(value, Snapshot):
        return [value.digest]
    if isinstance(value, types.MethodType):
        return [value.__func__, value.__self__]
    if isinstance(value, random.Random | np.random.Generator | np.random.RandomState):
        return []  # each process seeds its own
    if isinstance(value, property):
        return [value.fget]
    if isinstance(value, functools.cached_property):
        return [value.func]
    if callable(value) or isinstance(value, classmethod):
        # numba's functions and functools' caches: their state is not the bot's.
        for wrapped in ("py_func", "__wrapped__"):
            if hasattr(value, wrapped):
                return [getattr(value, wrapped)]
    return _state(value)


def _function_parts(function: types.FunctionType) -> list[object]:
    cells = list(enclosed_by(function).values())
    if is_from_library(function):
        return [function.__module__, function.__qualname__, *filter(callable, cells)]
    scope = function.__globals__
    used = {name: scope[name] for name in global_names(function.__code__) if name in scope}
    used.pop("__file__", None)
    return [function.__code__, function.__defaults__, function.__kwdefaults__, cells, used]


def _state(value: Any) -> list[object]:
    try:
        reducer = copyreg.dispatch_table.get(type(value))
        reduced = reducer(value) if reducer else value.__reduce_ex__(4)
    except Exception:  # a lock or an open file says nothing of how the bot plays
        return [type(value)]
    if isinstance(reduced, str):
        return [reduced]
    return [list(part) if isinstance(part, Iterator) else part for part in reduced]
