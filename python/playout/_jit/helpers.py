"""The kinds of function that users compile with numba, each taken apart to be made again.

It imports numba only once there is such a function, since code from the cache may need none of it.
"""

from __future__ import annotations

import sys
import types
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeAlias

from playout._base.bytecode import is_trusted
from playout._base.forms import Compiled

if TYPE_CHECKING:
    from playout._jit.declared import DeclaredLater

Function: TypeAlias = types.FunctionType


@dataclass(frozen=True)
class Jitted:
    """@njit, @cfunc or @playout.compiled."""

    source: Function
    options: dict[str, Any]
    local_types: dict[str, Any]
    signatures: tuple[Any, ...] = ()  # only explicit ones

    @property
    def sources(self) -> list[Function]:
        return [self.source]

    @property
    def settings(self) -> object:
        return self.options, self.local_types, self.signatures

    def made(self, kind: type[DeclaredLater] | None = None, **more: Any) -> DeclaredLater:
        from playout._jit.declared import DeclaredLater

        made = (kind or DeclaredLater)(self.source, self.local_types, self.options, **more)
        made.declared = self.signatures
        return made


@dataclass(frozen=True)
class Vectorized:
    source: Function
    options: dict[str, Any]
    signatures: tuple[Any, ...]  # only explicit ones
    identity: object

    @property
    def sources(self) -> list[Function]:
        return [self.source]

    @property
    def settings(self) -> object:
        return self.options, self.signatures, self.identity

    def made(self) -> Any:
        from numba.np.ufunc.dufunc import DUFunc

        return DUFunc(self.source, self.identity, targetoptions=dict(self.options))

    def settle(self, made: Any) -> None:
        for signature in self.signatures:
            made.add(signature)
        if self.signatures:
            made.disable_compile()


@dataclass(frozen=True)
class Overload:
    choose: Function  # given the types of the arguments, it returns the function to compile
    options: dict[str, Any]
    is_strict: bool
    prefers_literal: bool

    def register(self, stub: Function) -> None:
        from numba.extending import overload

        declare = overload(stub, self.options, self.is_strict, prefer_literal=self.prefers_literal)
        declare(self.choose)


@dataclass(frozen=True)
class Overloaded:
    """A plain function that @overload or @register_jitable has told numba of."""

    stub: Function
    overloads: tuple[Overload, ...]

    @property
    def sources(self) -> list[Function]:
        return [self.stub, *(one.choose for one in self.overloads)]

    @property
    def settings(self) -> object:
        return [(one.options, one.prefers_literal) for one in self.overloads]


@dataclass(frozen=True)
class JitClass:
    name: str
    fields: dict[str, Any]
    methods: dict[str, Function]
    static_methods: dict[str, Function]
    properties: dict[str, dict[str, Function]]  # each has "get", and may have "set"

    @property
    def sources(self) -> list[Function]:
        groups = self.methods, self.static_methods, *self.properties.values()
        return [function for group in groups for function in group.values()]

    @property
    def settings(self) -> object:
        return self.fields, [*self.methods], [*self.static_methods], [*self.properties]

    def plain(self) -> type:
        members: dict[str, Any] = dict(self.methods)
        members |= {name: staticmethod(one) for name, one in self.static_methods.items()}
        for name, parts in self.properties.items():
            members[name] = property(parts.get("get"), parts.get("set"))
        return type(self.name, (), members)

    def made(self) -> Any:
        from numba.experimental import jitclass

        return jitclass(self.plain(), dict(self.fields))


Helper: TypeAlias = Jitted | Vectorized | Overloaded | JitClass


def helper_of(value: object) -> Helper | None:
    """None for all else, and for numba's own functions."""
    helper = _taken_apart(value)
    return None if helper is None or is_trusted(helper.sources[0].__module__) else helper


def jitted(function: Any) -> Jitted:
    """A function under @playout.compiled, which may have @njit too."""
    if isinstance(function, Compiled):
        return jitted(function.function)
    if isinstance(function, Function):
        return Jitted(function, {"nopython": True}, {})
    from numba.core.registry import CPUDispatcher

    if not isinstance(function, CPUDispatcher):
        raise TypeError(f"numba compiles functions, and not a {type(function).__name__}")
    explicit = () if function._can_compile else tuple(function.nopython_signatures)
    signatures = getattr(function, "declared", explicit)
    return Jitted(function.py_func, function.targetoptions, function.locals, signatures)


def _taken_apart(value: Any) -> Helper | None:
    if isinstance(value, Compiled):
        return jitted(value)
    if "numba" not in sys.modules:
        return None
    from numba.core.ccallback import CFunc
    from numba.core.registry import CPUDispatcher
    from numba.core.types import ClassType
    from numba.experimental.jitclass.base import JitClassType
    from numba.np.ufunc.dufunc import DUFunc

    if isinstance(value, CPUDispatcher):
        return jitted(value)
    if isinstance(value, CFunc):
        options = value._compiler.targetoptions | {"nopython": True}
        return Jitted(value._pyfunc, options, value._compiler.locals, (value._sig,))
    if isinstance(value, DUFunc):
        compiled = value._dispatcher.overloads.values() if value._frozen else ()
        signatures = tuple(one.signature for one in compiled)
        return Vectorized(
            value._dispatcher.py_func, value.targetoptions, signatures, value.identity
        )
    if isinstance(value, JitClassType | ClassType):
        return _class_apart(getattr(value, "class_type", value))
    if isinstance(value, Function) and not is_trusted(value.__module__):
        return Overloaded(value, overloads) if (overloads := _overloads_of(value)) else None
    return None


def _class_apart(kind: Any) -> JitClass:
    def sources(group: dict[str, Any]) -> dict[str, Function]:
        return {name: one.py_func for name, one in group.items()}

    return JitClass(
        kind.class_name,
        kind.struct,
        sources(kind.jit_methods),
        sources(kind.jit_static_methods),
        {name: sources(parts) for name, parts in kind.jit_props.items()},
    )


def _overloads_of(stub: Function) -> tuple[Overload, ...]:
    from numba.core.typing.templates import builtin_registry

    return tuple(
        Overload(one._overload_func, one._jit_options, one._strict, one.prefer_literal)
        for known, kind in builtin_registry.globals
        if known is stub
        for one in getattr(kind, "templates", ())
        if hasattr(one, "_overload_func")
    )
