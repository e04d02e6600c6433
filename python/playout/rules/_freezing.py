"""Copies a class of rules with all that its methods can reach, and makes a digest on the way.

The copy refers to no module of the user's and never changes. So both modes play the same rules,
it can be sent to any process, and the digest covers constants and helpers from other files.
"""

from __future__ import annotations

import builtins
import collections
import dataclasses
import dis
import enum
import hashlib
import inspect
import types
from collections.abc import Iterable, Iterator
from typing import Any, NoReturn

import numpy as np

from playout._base.bytecode import global_names, is_trusted, names_in
from playout._base.messages import shown
from playout.errors import RulesError
from playout.rules._fields import Deck, Field
from playout.rules._syntax import code_of, meaning_of, tree_of

FROZEN_MODULE = "rules of "  # and then the name of the module that a function came from

_UNREPEATABLE = {
    "random",
    "_random",
    "secrets",
    "time",
    "datetime",
    "uuid",
    "os",
    "posix",
    "numpy.random",
}
_MOST_VALUES = 1_000_000
_MOST_ARRAY_VALUES = 2**24  # in NumPy arrays, which are widened to 8 bytes each
_MOST_TEXT = 30 * _MOST_VALUES  # of a digest's part, which has a shared list once for each use


def _refuse_change(*_: object, **__: object) -> NoReturn:
    raise RulesError(
        "a list, dict or set from outside a method is a constant; keep what changes in a field",
        kind="repeat",
    )


def _too_many_values() -> RulesError:
    return RulesError(
        f"the rules' constants have more than the limit of {_MOST_VALUES:,} values, or of"
        f" {_MOST_ARRAY_VALUES:,} in NumPy arrays"
    )


class _Constant:
    def __reduce__(self) -> tuple[Any, ...]:
        plain: Any = type(self).__mro__[2]
        return type(self), (plain(self),)


class ConstantList(_Constant, list[Any]):
    append = extend = insert = pop = remove = clear = sort = reverse = _refuse_change
    __setitem__ = __delitem__ = __iadd__ = __imul__ = _refuse_change


class ConstantDict(_Constant, dict[Any, Any]):
    pop = popitem = clear = update = setdefault = __setitem__ = __delitem__ = __ior__ = (
        _refuse_change
    )


class Freezer:
    """`problem` is the first thing that it has met which rules must not use."""

    def __init__(self, cls: type) -> None:
        self.problem: RulesError | None = None
        self._hash = hashlib.sha256()
        self._copies: dict[int, tuple[object, Any, str]] = {}  # holds the original, to keep its id
        self._unfilled: collections.deque[tuple[types.FunctionType, types.FunctionType]] = (
            collections.deque()
        )
        self._spaces: list[
            tuple[Any, Any, set[str]]
        ] = []  # classes and modules, and the names copied
        self._names: set[str] = set()  # all that may be looked up in one of those
        self._records: dict[tuple[str, tuple[str, ...]], Any] = {}
        self._functions = 0
        self._reading: types.CodeType | None = None
        self._values = self._array_values = 0
        self.places: tuple[object, ...] = ()  # of the functions, which errors name
        self.copy: Any = self._frozen(cls)[0]

    def add(self, names: Iterable[str], facts: object = None) -> str:
        """Copies these attributes of the class. The digest is of all that was added so far."""
        self._note(facts)
        self._names.update(names)
        while self._unfilled or self._copy_attributes():
            while self._unfilled:
                self._fill(*self._unfilled.popleft())
        return self._hash.hexdigest()

    def _note(self, *facts: object) -> None:
        self._hash.update(ascii(facts).encode())

    def _refuse(self, problem: str, kind: str = "error", line: int | None = None) -> None:
        if self.problem is None:
            self.problem = RulesError(problem, kind=kind)
            if (code := self._reading) is not None:
                self.problem.file, self.problem.function = code.co_filename, code.co_name
                self.problem.line = line or code.co_firstlineno

    def _copy_attributes(self) -> bool:
        is_any_new = False
        for place, (original, twin, done) in enumerate(self._spaces):
            for name in sorted(self._names.intersection(vars(original)) - done):
                done.add(name)
                value, is_any_new = vars(original)[name], True
                if not name.startswith("__") and not isinstance(value, Field):
                    self._note(place, name, self._set(twin, name, value))
        return is_any_new

    def _set(self, space: object, name: str, value: object) -> str:
        frozen, text = self._frozen(value)
        setattr(space, name, frozen)
        return text

    def _fill(self, original: types.FunctionType, twin: types.FunctionType) -> None:
        code = self._reading = twin.__code__
        tree = tree_of(code)
        self.places += (code.co_filename, code.co_firstlineno, code.co_linetable)
        vars(twin).update(_tree=tree)
        self._note(meaning_of(code, tree))
        self._names.update(names_in(code, "LOAD_ATTR", "LOAD_METHOD", "LOAD_SUPER_ATTR"))
        self._check_steps(code, original.__globals__)
        for name in sorted(original.__globals__.keys() & global_names(code)):
            had_problem = self.problem is not None
            twin.__globals__[name], text = self._frozen(original.__globals__[name])
            self._note(name, text)
            if self.problem is not None and not had_problem:
                self.problem.line = next(
                    (line for step, line in _steps_in(code) if step.argval == name), None
                )
        for cell, own in zip(original.__closure__ or (), twin.__closure__ or (), strict=True):
            if cell != types.CellType():
                self._note(self._set(own, "cell_contents", cell.cell_contents))
        self._note(self._set(twin, "__defaults__", original.__defaults__))
        self._note(self._set(twin, "__kwdefaults__", original.__kwdefaults__))

    def _check_steps(self, code: types.CodeType, scope: dict[str, Any]) -> None:
        owner = last = None
        if code.co_flags & inspect.CO_GENERATOR:
            self._refuse("rules cannot yield; build a list and return it")
        for step, line in _steps_in(code):
            if step.opname == "STORE_GLOBAL" or (
                step.opname == "STORE_DEREF" and step.argval in code.co_freevars
            ):
                self._refuse(
                    f"{step.argval} outlives the game, so games would not repeat; keep it in a"
                    " field",
                    "repeat",
                    line,
                )
            elif (step.opname == "IMPORT_NAME" and step.argval in _UNREPEATABLE) or (
                owner is np and step.argval == "random"
            ):
                self._refuse_luck(step.argval, line)
            elif step.opname == "IMPORT_NAME":
                self._refuse(
                    f"import {step.argval} at the top of the file, not in a method", line=line
                )
            elif step.opname == "IS_OP" and not (last and "_CONST" in last.opname):
                self._refuse(
                    "compare with == and !=, since a field holds a plain number, and `is` would be"
                    " false",
                    line=line,
                )
            last = step
            owner = scope.get(step.argval) if step.opname == "LOAD_GLOBAL" else None

    def _refuse_luck(self, name: str, line: int | None = None) -> None:
        self._refuse(
            f"with {name}, a seed's games would not repeat; all luck must come from `chance`",
            "repeat",
            line,
        )

    def _frozen(self, value: Any) -> tuple[Any, str]:
        """The copy, and its part of the digest."""
        self._values += len(value[: _MOST_VALUES + 1]) if isinstance(value, range) else 1
        if self._values > _MOST_VALUES:
            raise _too_many_values()
        if (
            isinstance(value, enum.Enum)
            and isinstance(value, int)
            and not is_trusted(type(value).__module__)
        ):
            return self._frozen(type(value))[0](int(value)), repr(int(value))
        if isinstance(value, np.number | np.bool_):
            value = value.item()
        if isinstance(value, int | float | str | bytes | range | None):
            return value, repr(value)
        if id(value) not in self._copies:
            self._copies[id(value)] = value, None, "itself"
            self._copies[id(value)] = value, *self._new_copy(value)
        return self._copies[id(value)][1:]

    def _all(self, values: Iterable[Any]) -> tuple[list[Any], str]:
        pairs = [self._frozen(one) for one in values]
        if sum(len(text) for _, text in pairs) > _MOST_TEXT:
            raise _too_many_values()
        return [one for one, _ in pairs], f"[{','.join(text for _, text in pairs)}]"

    def _new_copy(self, value: Any) -> tuple[Any, str]:
        match value:
            case tuple() if hasattr(value, "_fields"):
                return self._record(value, value._fields)
            case tuple() | list():
                items, text = self._all(value)
                return tuple(items) if isinstance(value, tuple) else ConstantList(items), text
            case set() | frozenset():
                items, text = self._all(sorted(value, key=lambda one: self._frozen(one)[1]))
                return frozenset(items), f"set{text}"
            case dict() | types.MappingProxyType():
                items, text = self._all(list(value.items()))
                return ConstantDict(items), f"dict{text}"
            case np.ndarray() if not value.dtype.hasobject:
                self._array_values += value.size
                if self._array_values > _MOST_ARRAY_VALUES:
                    raise _too_many_values()
                # NumPy would wrap a small integer where numba widens it.
                array = value.astype(
                    {"i": "i8", "u": "i8", "f": "f8"}.get(value.dtype.kind, value.dtype)
                )
                array.flags.writeable = False
                return (
                    array,
                    f"{array.dtype}{array.shape}{hashlib.sha256(array.tobytes()).hexdigest()}",
                )
            case Deck():
                return value, repr(value.counts)
            case staticmethod():
                function, text = self._frozen(value.__func__)
                return staticmethod(function), text
            case property():
                function, text = self._frozen(value.fget)
                return property(function), text
        return self._defined(getattr(value, "py_func", value))

    def _defined(self, value: Any) -> tuple[Any, str]:
        """A module, a class, a function, or an object of some class."""
        named = value if isinstance(value, type) or inspect.isroutine(value) else type(value)
        is_module = isinstance(value, types.ModuleType)
        owner = getattr(named, "__self__", None)
        module = value.__name__ if is_module else named.__module__ or type(owner).__module__
        if module.partition(".")[0] in _UNREPEATABLE or module.startswith("numpy.random"):
            self._refuse_luck(module.lstrip("_"))
        elif is_trusted(module) and (is_module or named is value or isinstance(value, np.ufunc)):
            return value, str(value.__name__)
        elif isinstance(value, types.FunctionType):
            return self._function(value)
        elif isinstance(value, enum.EnumMeta) and issubclass(value, int):
            members = {name: int(one) for name, one in vars(value)["_member_map_"].items()}
            base: Any = enum.IntFlag if issubclass(value, enum.Flag) else enum.IntEnum
            return base(value.__name__, members, module=__name__), repr(members)
        elif isinstance(value, type) and issubclass(value, tuple) and hasattr(value, "_fields"):
            return self._record_class(value.__name__, value._fields), repr(value._fields)
        elif is_module or (isinstance(value, type) and not isinstance(value, enum.EnumMeta)):
            return self._space(value)
        elif dataclasses.is_dataclass(value):
            return self._record(value, [one.name for one in dataclasses.fields(value)])
        elif isinstance(value, types.SimpleNamespace):
            return self._record(value, list(vars(value)))
        else:
            self._refuse(
                f"rules cannot use {shown(value)}; their constants are numbers, text, IntEnums,"
                " lists, tuples, dicts, sets, arrays and dataclasses, and their helpers are plain"
                " functions"
            )
        return None, ""

    def _function(self, original: types.FunctionType) -> tuple[Any, str]:
        cells = tuple(types.CellType() for _ in original.__closure__ or ())
        scope: dict[str, Any] = {
            "__name__": FROZEN_MODULE + str(original.__module__).replace(".", " ")
        }
        scope["__builtins__"] = builtins
        twin = types.FunctionType(code_of(original), scope, original.__name__, None, cells)
        twin.__qualname__ = original.__qualname__
        vars(twin).update({key: one for key, one in vars(original).items() if key == "_parameters"})
        self._unfilled.append((original, twin))
        self._functions += 1
        return twin, f"function {self._functions}"  # the facts of each follow in this order

    def _space(self, original: Any) -> tuple[Any, str]:
        twin: Any = types.SimpleNamespace()
        if isinstance(original, type):
            bases = tuple(self._frozen(base)[0] for base in original.__bases__)
            # An action is copied later, but its place among the others gives it its ids.
            fields = {
                name: one if isinstance(one, Field) else None
                for name, one in vars(original).items()
                if isinstance(one, Field)
                or (inspect.isfunction(one) and "_parameters" in vars(one))
            }
            twin = type(
                original.__name__,
                bases,
                fields | {"__module__": __name__, "__doc__": original.__doc__},
            )
        self._spaces.append((original, twin, set()))
        return twin, f"space {len(self._spaces)}"

    def _record(self, value: object, fields: Iterable[str]) -> tuple[Any, str]:
        names = tuple(fields)
        items, text = self._all([getattr(value, name) for name in names])
        return self._record_class(type(value).__name__, names)(*items), f"{names}{text}"

    def _record_class(self, name: str, fields: tuple[str, ...]) -> Any:
        if (name, fields) not in self._records:
            self._records[name, fields] = collections.namedtuple(name, fields, rename=True)
        return self._records[name, fields]


def _steps_in(code: types.CodeType) -> Iterator[tuple[dis.Instruction, int | None]]:
    for step in dis.get_instructions(code):
        yield step, step.positions.lineno if step.positions else None
        if isinstance(step.argval, types.CodeType):
            yield from _steps_in(step.argval)
