"""`offer`, and the `move` that `rate` is given, in compiled code."""

import functools
import struct
from typing import Any

from numba import types
from numba.core.errors import TypingError

from playout._jit.game import emitting
from playout._jit.game.constants import TEXT, text_code
from playout._jit.game.emitting import as_word, at, fail_if, is_whole, load, require_within
from playout._jit.game.kinds import Call, Handle, HandleType, Method, signature_of
from playout._jit.runtime import WORD
from playout._model import schema


def words_of(declared: schema.Schema) -> int:
    """Of the set of legal actions."""
    return -(-declared.action_count(max(declared.player_counts)) // 64)


class OfferType(HandleType):
    """It points to a bit for each action, so offers need no branch, and come out sorted."""

    def __init__(self, declared: schema.Schema) -> None:
        self.schema = declared
        super().__init__("Offer", declared.rules)

    def method(self, name: str) -> Method | None:
        for place, method in enumerate(self.schema.methods):
            if method.name == name:
                signature = signature_of(*(one.name for one in method.parameters))
                return Method(
                    signature,
                    functools.partial(_checked, name),
                    functools.partial(self._offer, place),
                )
        raise TypingError(f"there is no action {name} to offer")

    def _offer(self, place: int, called: Call) -> Any:
        context, builder, counts = called.context, called.builder, self.schema.player_counts
        players = WORD(counts[0]) if len(counts) == 1 else called.own.players

        def choices(parameter: schema.Parameter) -> Any:
            return players if parameter.values is None else WORD(len(parameter.values))

        action = WORD(0)
        for parameter in self.schema.methods[place].parameters:
            value = as_word(
                context, builder, called.values[parameter.name], called.kinds[parameter.name]
            )
            digit = _digit(context, builder, parameter.values, value)
            fail_if(context, builder, builder.icmp_unsigned(">=", digit, choices(parameter)))
            action = builder.add(builder.mul(action, choices(parameter)), digit)
        for earlier in self.schema.methods[:place]:
            action = builder.add(
                action, functools.reduce(builder.mul, map(choices, earlier.parameters), WORD(1))
            )
        offset = (
            0 if words_of(self.schema) == 1 else builder.shl(builder.lshr(action, WORD(6)), WORD(3))
        )
        bits = at(builder, called.own.data, offset, WORD)
        builder.store(
            builder.or_(builder.load(bits), builder.shl(WORD(1), builder.and_(action, WORD(63)))),
            bits,
        )
        return context.get_dummy_value()


def _checked(method: str, kinds: dict[str, Any]) -> Any:
    for name, kind in kinds.items():
        if not is_whole(kind):
            raise TypingError(
                f"offer.{method} needs a whole number as `{name}`, but is given a {kind}"
            )
    return types.none


def _digit(context: Any, builder: Any, values: tuple[int, ...] | None, value: Any) -> Any:
    """The place of the value among a parameter's. If it has none, that is out of their range."""
    if values is None:
        return value
    if values == tuple(range(values[0], values[0] + len(values))):
        return builder.sub(value, WORD(values[0]))
    before, after = builder.block, builder.append_basic_block()
    switch = builder.switch(value, after)
    builder.position_at_end(after)
    digit = builder.phi(WORD)
    digit.add_incoming(WORD(-1), before)
    for place, one in enumerate(values):
        case = builder.append_basic_block()
        switch.add_case(WORD(one), case)
        with builder.goto_block(case):
            builder.branch(after)
        digit.add_incoming(WORD(place), case)
    return digit


class MoveType(HandleType):
    """It points to a `Move` of cpp/foreign/table.hpp."""

    def __init__(self, declared: schema.Schema) -> None:
        self.schema = declared
        super().__init__("Move", declared.rules)

    def attribute(self, name: str) -> Any:
        if name != "kind" and name not in self.schema.columns:
            raise TypingError(f"no action has a parameter {name}")
        return TEXT if name == "kind" else types.int64

    def read(self, context: Any, builder: Any, own: Handle, name: str) -> Any:
        methods, kind = self.schema.methods, load(builder, own.data, 0, 4)
        if name == "kind":
            codes = struct.pack(f"{len(methods)}q", *(text_code(one.name) for one in methods))
            return load(
                builder,
                emitting.constant_bytes(context, builder, codes),
                builder.shl(kind, WORD(3)),
            )
        has_it = bytes(any(one.name == name for one in method.parameters) for method in methods)
        require_within(
            context,
            builder,
            load(builder, emitting.constant_bytes(context, builder, has_it), kind, 1),
            1,
            1,
        )
        return column_of(builder, self.schema, own.data, name)


def column_of(builder: Any, declared: schema.Schema, move: Any, name: str) -> Any:
    return load(builder, move, 4 * (1 + declared.columns.index(name)), 4)
