"""The small pieces of LLVM code that the other files here are made of."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from playout._jit.runtime import WORD

BYTE = ir.IntType(8)
POINTER = BYTE.as_pointer()
STORES = "playout_stores"  # a module that declares this has code that changes a state


def is_whole(*kinds: Any) -> bool:
    return all(
        isinstance(getattr(kind, "type", kind), types.Integer | types.Boolean) for kind in kinds
    )


def as_word(context: Any, builder: Any, value: Any, kind: Any) -> Any:
    if isinstance(kind, types.Optional):
        value, kind = context.cast(builder, value, kind, kind.type), kind.type
    return context.cast(builder, value, kind, types.int64)


def fail_if(context: Any, builder: Any, condition: Any) -> None:
    """It need say nothing: the engine makes the call again as plain Python, for the message."""
    with cgutils.if_unlikely(builder, condition):
        context.call_conv.return_user_exc(builder, ValueError, ())


def require_within(context: Any, builder: Any, value: Any, low: int, high: Any) -> None:
    count = builder.sub(word(high), WORD(low - 1))
    fail_if(context, builder, builder.icmp_unsigned(">=", builder.sub(value, WORD(low)), count))


def word(number: Any) -> Any:
    return WORD(number) if isinstance(number, int) else number


def at(builder: Any, pointer: Any, offset: Any, kind: Any = BYTE) -> Any:
    return builder.bitcast(builder.gep(pointer, [word(offset)], inbounds=True), kind.as_pointer())


def load(builder: Any, pointer: Any, offset: Any, size: int = 8, signed: bool = True) -> Any:
    value = builder.load(at(builder, pointer, offset, ir.IntType(8 * size)))
    return value if size == 8 else (builder.sext if signed else builder.zext)(value, WORD)


def load_pointer(builder: Any, pointer: Any, offset: Any) -> Any:
    return builder.load(at(builder, pointer, offset, POINTER))


def store(builder: Any, pointer: Any, offset: Any, size: int, value: Any) -> None:
    narrow = ir.IntType(8 * size)
    builder.store(builder.trunc(value, narrow), at(builder, pointer, offset, narrow))


def note_store(builder: Any) -> None:
    if STORES not in builder.module.globals:
        marker = ir.GlobalVariable(builder.module, BYTE, STORES)
        marker.initializer, marker.linkage = BYTE(0), "weak_odr"


def constant_bytes(context: Any, builder: Any, data: bytes) -> Any:
    constant = cgutils.global_constant(
        builder, builder.module.get_unique_name("table"), cgutils.make_bytearray(data)
    )
    constant.align = 8
    return builder.bitcast(constant, POINTER)
