"""`chance` in compiled code. It draws what cpp/core/chance.hpp would, or else calls that."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.errors import TypingError

from playout._jit.game import emitting
from playout._jit.game.emitting import as_word, fail_if, is_whole, load
from playout._jit.game.kinds import Call, HandleType, Method, signature_of
from playout._jit.runtime import WORD, call
from playout._model.schema import ENGINE

_HALF = ir.IntType(32)


def draw_below(builder: Any, key: Any, position: Any, count: Any) -> Any:
    """As `Rng(key, position).below(count)` in cpp/core/random.hpp."""

    def stirred(bits: Any, shift: int) -> Any:
        return builder.xor(bits, builder.lshr(bits, _HALF(shift)))

    source = builder.xor(key, builder.add(position, WORD(ENGINE["draw_step"])))
    high = builder.trunc(builder.lshr(source, WORD(32)), _HALF)
    bits = builder.mul(builder.trunc(source, _HALF), _HALF(0xED5AD4BB))
    bits = builder.mul(builder.add(stirred(bits, 16), high), _HALF(0x21F0AAAD))
    bits = builder.mul(stirred(bits, 15), _HALF(0x735A2D97))
    return builder.lshr(builder.mul(builder.zext(bits, WORD), count), WORD(32))


def _checked(kinds: dict[str, Any]) -> Any:
    if not is_whole(kinds["n"]):
        raise TypingError(f"chance.below needs a whole number, but is given a {kinds['n']}")
    return types.int64


def _below(called: Call) -> Any:
    context, builder, draws = called.context, called.builder, called.own.data
    count = as_word(context, builder, called.values["n"], called.kinds["n"])
    emitting.require_within(context, builder, count, 1, 2**31 - 1)
    outcome = cgutils.alloca_once(builder, WORD)
    has_source = builder.icmp_unsigned("!=", load(builder, draws, ENGINE["draws_source"]), WORD(0))
    with builder.if_else(has_source, likely=False) as (from_source, in_line):
        with from_source:
            builder.store(call(builder, "below", builder.ptrtoint(draws, WORD), count), outcome)
            fail_if(context, builder, builder.icmp_signed("<", builder.load(outcome), WORD(0)))
        with in_line:
            events = load(builder, draws, ENGINE["draws_events"], 4, signed=False)
            emitting.store(builder, draws, ENGINE["draws_events"], 4, builder.add(events, WORD(1)))
            position = builder.add(
                WORD(ENGINE["chance_origin"]), builder.mul(events, WORD(ENGINE["draw_step"]))
            )
            builder.store(draw_below(builder, load(builder, draws, 0), position, count), outcome)
    return builder.load(outcome)


class ChanceType(HandleType):
    def method(self, name: str) -> Method | None:
        return Method(signature_of("n"), _checked, _below) if name == "below" else None


CHANCE = ChanceType("Chance", None)
