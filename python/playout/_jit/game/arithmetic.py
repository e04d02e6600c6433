"""Whole numbers as Python has them: an answer is right, or the call fails. numba's would wrap."""

import math
import operator
from collections.abc import Callable
from typing import Any

from numba.core import cgutils

from playout._jit.game.emitting import fail_if
from playout._jit.runtime import WORD

_BITS = 64


def _checked(instruction: str) -> Callable[..., Any]:
    def emit(context: Any, builder: Any, left: Any, right: Any) -> Any:
        pair = getattr(builder, f"{instruction}_with_overflow")(left, right)
        fail_if(context, builder, builder.extract_value(pair, 1))
        return builder.extract_value(pair, 0)

    return emit


_add, _subtract, _multiply = map(_checked, ("sadd", "ssub", "smul"))


def _count(context: Any, builder: Any, count: Any, most: Any) -> Any:
    """For one below 0, Python would give a fraction, or raise."""
    fail_if(context, builder, builder.icmp_signed("<", count, WORD(0)))
    return builder.select(builder.icmp_signed("<", count, most), count, most)


def _shift_right(context: Any, builder: Any, number: Any, count: Any) -> Any:
    return builder.ashr(number, _count(context, builder, count, WORD(_BITS - 1)))


def _shift_left(context: Any, builder: Any, number: Any, count: Any) -> Any:
    places = _count(context, builder, count, WORD(_BITS - 1))
    shifted = builder.shl(number, places)
    has_lost = builder.icmp_signed("!=", builder.ashr(shifted, places), number)
    is_too_far = builder.and_(
        builder.icmp_signed("!=", places, count), builder.icmp_signed("!=", number, WORD(0))
    )
    fail_if(context, builder, builder.or_(has_lost, is_too_far))
    return shifted


def _power(context: Any, builder: Any, base: Any, exponent: Any) -> Any:
    """After 64 steps it has failed, or else only the exponent's parity matters."""
    most = builder.add(WORD(_BITS), builder.and_(exponent, WORD(1)))
    result = cgutils.alloca_once_value(builder, WORD(1))
    with cgutils.for_range(builder, _count(context, builder, exponent, most)):
        builder.store(_multiply(context, builder, builder.load(result), base), result)
    return builder.load(result)


def require_roundable(context: Any, builder: Any, real: Any) -> None:
    is_small = builder.and_(
        builder.fcmp_ordered(">=", real, real.type(-(2.0 ** (_BITS - 1)))),
        builder.fcmp_ordered("<", real, real.type(2.0 ** (_BITS - 1))),
    )
    fail_if(context, builder, builder.not_(is_small))


ROUNDINGS = int, round, math.floor, math.ceil, math.trunc
OPERATIONS: dict[object, Callable[..., Any]] = {
    **dict.fromkeys((operator.add, operator.iadd), _add),
    **dict.fromkeys((operator.sub, operator.isub), _subtract),
    **dict.fromkeys((operator.mul, operator.imul), _multiply),
    **dict.fromkeys((operator.lshift, operator.ilshift), _shift_left),
    **dict.fromkeys((operator.rshift, operator.irshift), _shift_right),
    **dict.fromkeys((operator.pow, operator.ipow, pow), _power),
}
