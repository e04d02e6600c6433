"""Keeps the machine code of bots and guides between processes, where that is sure to be right."""

import enum
import sys
import types
from collections.abc import Hashable
from typing import Any

import llvmlite.binding as llvm
import numpy as np

from playout._base.bytecode import is_trusted
from playout._base.forms import is_bot
from playout._jit import cache, objects
from playout._jit.entry import Entry, Loaded
from playout._jit.frozen import Frozen, Identity
from playout._model.trained import Model

_HOMES = ("numpy", "numpy.random", "random", "numba")  # of callables that do not name theirs

_addresses: dict[str, int] = {}


class _UnnamedError(Exception):
    """Another process could not tell if it had the same."""


def read(key: Hashable, frozen: Frozen) -> Entry | None:
    name = _name_of(key, frozen)
    made = cache.read(name) if name else None
    return made and _loaded(made, frozen)


def written(key: Hashable, frozen: Frozen, entry: Entry) -> Entry:
    """The entry as a later process gets it, so that both run the very same code."""
    name = _name_of(key, frozen)
    if name is None:
        return entry
    module = _standing_alone(entry.function, symbol := f"bot_{name}")
    if objects.is_tied_to_this_process(module):
        return entry
    places = {id(one): place for place, one in enumerate(frozen.others)}
    callees = entry.callees and [
        (number, one if isinstance(one, str) else places[id(one)])
        for number, one in entry.callees.items()
        if isinstance(one, str) or id(one) in places  # not a default that an option has replaced
    ]
    facts = entry.reads, callees, entry.reads_legal, entry.draws
    code = entry.function._library.codegen._tm.emit_object(module)
    made = cache.ObjectFile(code, [symbol], facts, objects.needs_of(module))
    cache.write(name, made)
    return _loaded(made, frozen)


def _loaded(made: cache.ObjectFile, frozen: Frozen) -> Entry:
    (symbol,) = made.entries
    if symbol not in _addresses:
        (_addresses[symbol],) = objects.load(made, {})
    reads, stored, reads_legal, draws = made.facts
    callees = stored and {
        number: one if isinstance(one, str) else frozen.others[one] for number, one in stored
    }
    return Entry(Loaded(_addresses[symbol]), tuple(reads), callees, reads_legal, draws)


def _standing_alone(function: Any, symbol: str) -> Any:
    """Only the entry keeps a name, since numba's names differ in meaning between processes."""
    whole = function._library._final_module.clone()
    for one in (*whole.functions, *whole.global_variables):
        if one.name == function.native_name:
            one.name = symbol
        elif not one.is_declaration and not one.name.startswith(("NRT_", "llvm.")):
            one.linkage = llvm.Linkage.internal
    module = llvm.parse_assembly("")
    module.triple, module.data_layout = whole.triple, whole.data_layout
    module.link_in(whole)  # which takes only what is used
    return module


def _name_of(key: Hashable, frozen: Frozen) -> str | None:
    try:
        return cache.key_of(_described(key)) if frozen.is_whole else None
    except _UnnamedError:
        return None


def _described(part: Any) -> object:
    """In plain values, whose text is the same in every process."""
    match part:
        case None | int() | float() | complex() | str() | bytes() | types.EllipsisType():
            return part
        case tuple():
            return tuple(map(_described, part))
        case frozenset():
            return {"set": sorted(ascii(_described(one)) for one in part)}
        case types.CodeType():
            counts = part.co_argcount, part.co_posonlyargcount, part.co_kwonlyargcount
            names = part.co_names, part.co_varnames, part.co_freevars, part.co_cellvars
            steps = part.co_code, part.co_exceptiontable, part.co_flags
            return {"code": (counts, names, steps, _described(part.co_consts))}
        case np.dtype():
            return {"dtype": repr(part)}
    return {"object": _object_described(part.value if isinstance(part, Identity) else part)}


def _object_described(value: Any) -> object:
    if isinstance(value, Model) or is_bot(value):  # the code has only its number
        return "model" if isinstance(value, Model) else "bot"
    if isinstance(value, np.dtype):
        return repr(value)
    if value is type(None) or value is types.ModuleType:
        return value.__name__
    if isinstance(value, enum.EnumType):
        members: Any = value.__members__
        kinds = [kind.__name__ for kind in value.__mro__]
        return kinds, [(name, _described(one.value)) for name, one in members.items()]
    if isinstance(value, enum.Enum):
        return _object_described(type(value)), value.name
    if isinstance(value, type) and issubclass(value, tuple) and hasattr(value, "_fields"):
        defaults = getattr(value, "_field_defaults", {})
        return value.__name__, value._fields, _described(tuple(defaults.items()))
    name = getattr(value, "__name__", None) or getattr(value, "name", None)
    for home in (getattr(value, "__module__", None), *_HOMES):
        module = sys.modules.get(home or "")
        if (
            module
            and is_trusted(home)
            and isinstance(name, str)
            and vars(module).get(name) is value
        ):
            return home, name
    raise _UnnamedError
