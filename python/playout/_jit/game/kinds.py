"""numba's types for all that rules work with. A value of any of them is a `Handle`."""

# mypy: allow-subclassing-any, allow-untyped-decorators

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.errors import TypingError
from numba.core.typing import templates
from numba.extending import infer_getattr, models, register_model

from playout._jit.game.emitting import POINTER
from playout._jit.runtime import WORD

HANDLE = ir.LiteralStructType([POINTER, WORD, WORD])


class Handle(NamedTuple):
    """Once functions are inlined, what is constant or unused of it costs nothing."""

    data: Any
    players: Any
    length: Any = WORD(0)

    @staticmethod
    def of(builder: Any, value: Any) -> "Handle":
        return Handle(*cgutils.unpack_tuple(builder, value, 3))

    def packed(self, builder: Any) -> Any:
        return cgutils.make_anonymous_struct(builder, self, HANDLE)


@dataclass(frozen=True)
class Call:
    """A call of a method that is being compiled. Its arguments are by name."""

    context: Any
    builder: Any
    kind: Any
    own: Handle
    values: dict[str, Any]
    kinds: dict[str, Any]


@dataclass(frozen=True)
class Method:
    """A method whose code is emitted where it is called."""

    signature: inspect.Signature
    result: Callable[[dict[str, Any]], Any]  # from the types of the arguments; it may refuse them
    emit: Callable[[Call], Any]


def signature_of(*names: str, **defaults: int) -> inspect.Signature:
    kind = inspect.Parameter.POSITIONAL_OR_KEYWORD
    return inspect.Signature(
        [
            inspect.Parameter(name, kind, default=defaults.get(name, inspect.Parameter.empty))
            for name in (*names, *defaults)
        ]
    )


_serials: dict[object, int] = {}


class HandleType(types.Type):
    """Its name is for messages, and must tell it from all others, since it names functions."""

    def __init__(self, title: str, identity: object) -> None:
        self.identity = type(self), identity
        super().__init__(f"{title}#{_serials.setdefault(self.identity, len(_serials))}")

    def __init_subclass__(cls) -> None:
        register_model(cls)(_HandleModel)

    def method(self, name: str) -> Method | None:
        return None

    def attribute(self, name: str) -> Any:
        return None

    def read(self, context: Any, builder: Any, own: Handle, name: str) -> Any:
        raise NotImplementedError


class _HandleModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, HANDLE)


@infer_getattr
class _Members(templates.AttributeTemplate):
    key = HandleType

    def generic_resolve(self, kind: HandleType, name: str) -> Any:
        method = kind.method(name)
        return (
            kind.attribute(name)
            if method is None
            else types.BoundFunction(_template(kind, name, method), kind)
        )


_templates: dict[tuple[HandleType, str], Any] = {}


def _template(kind: HandleType, name: str, method: Method) -> Any:
    class Template(templates.AbstractTemplate):
        key = kind, name
        emitted = method

        def generic(self, given: Any, named: Any) -> Any:
            try:
                bound = method.signature.bind(*given, **named)
            except TypeError as error:
                raise TypingError(f"{name}{method.signature}: {error}") from None
            kinds = {key: types.unliteral(one) for key, one in bound.arguments.items()}
            return templates.signature(method.result(kinds), *given, *named.values(), recvr=kind)

    return _templates.setdefault((kind, name), Template)
