"""Cards in compiled code. They are read here, and moved by cpp/foreign/zone.cpp."""

# mypy: allow-subclassing-any, allow-untyped-decorators

import functools
import operator
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.errors import TypingError
from numba.extending import lower_builtin, type_callable

from playout._jit.game import emitting
from playout._jit.game.chance import CHANCE
from playout._jit.game.emitting import as_word, at, fail_if, is_whole, load
from playout._jit.game.kinds import Call, Handle, Method, signature_of
from playout._jit.game.rows import ZONE_TYPES, Indexed, Items
from playout._jit.runtime import WORD, call
from playout._model import schema
from playout._model.schema import ALL_SEATS, ENGINE, EVERY_SEAT

_CHANGES = {
    "give": signature_of("card", "to"),
    "give_all": signature_of("to"),
    "swap": signature_of("other"),
    "deal": signature_of("to", "chance"),
    "tuck": signature_of("card", "under"),
    "show": signature_of("card", to=EVERY_SEAT),
    "show_all": signature_of(to=EVERY_SEAT),
}
_PILE_CHANGES = {
    "draw": signature_of("to"),
    "shuffle": signature_of("chance"),
    "show_top": signature_of(count=1, to=EVERY_SEAT),
}


class ZoneType(Items):
    dtype = types.int64
    changes = _CHANGES

    def __init__(self, node: schema.Zone) -> None:
        self.node = node
        super().__init__("Pile" if node.is_pile else "Cards", node)

    def method(self, name: str) -> Method | None:
        if name == "count":
            return Method(signature_of("card"), functools.partial(self._checked, name), self._count)
        if name in self.changes:
            return Method(
                self.changes[name],
                functools.partial(self._checked, name),
                functools.partial(_change, name),
            )
        return None

    def length(self, builder: Any, own: Handle) -> Any:
        return load(builder, own.data, 0, 2, signed=False)

    def holds(self, builder: Any, zone: Any, card: Any) -> Any:
        is_card = builder.icmp_unsigned("<", card, WORD(self.node.span))
        safe = builder.select(is_card, card, WORD(0))
        place = 0 if self.node.words == 1 else builder.shl(builder.lshr(safe, WORD(6)), WORD(3))
        bits = load(builder, at(builder, zone, ENGINE["zone_bytes"]), place)
        return builder.and_(
            is_card, builder.trunc(builder.lshr(bits, builder.and_(safe, WORD(63))), cgutils.bool_t)
        )

    def begin(self, builder: Any, own: Handle) -> Any:
        """The cursor is a copy of the zone, from which the cards are taken."""
        copy = builder.bitcast(
            cgutils.alloca_once(builder, ir.ArrayType(WORD, self.node.size // 8)), emitting.POINTER
        )
        cgutils.raw_memcpy(builder, copy, own.data, WORD(self.node.size), 1)
        emitting.store(
            builder, copy, 2, 2, WORD(0)
        )  # the copies of this card so far, or a pile's place
        return copy

    def advance(self, context: Any, builder: Any, cursor: Any, result: Any) -> None:
        bits = ir.IntType(64 * self.node.words)
        place = at(builder, cursor, ENGINE["zone_bytes"], bits)
        rest = builder.load(place, align=8)
        is_valid = builder.icmp_unsigned("!=", rest, bits(0))
        result.set_valid(is_valid)
        with builder.if_then(is_valid):
            card = builder.trunc(builder.cttz(rest, cgutils.true_bit), WORD)
            others = builder.and_(rest, builder.sub(rest, bits(1)))
            if self.node.has_copies:
                given = builder.add(load(builder, cursor, 2, 2), WORD(1))
                is_last = builder.icmp_signed(">=", given, self._copies(builder, cursor, card))
                emitting.store(builder, cursor, 2, 2, builder.select(is_last, WORD(0), given))
                others = builder.select(is_last, others, rest)
            builder.store(others, place, align=8)
            result.yield_(card)

    def _copies(self, builder: Any, zone: Any, card: Any) -> Any:
        return load(builder, at(builder, zone, self.node.counts_at), card, 1)

    def _count(self, called: Call) -> Any:
        builder = called.builder
        card = as_word(called.context, builder, called.values["card"], called.kinds["card"])
        holds = self.holds(builder, called.own.data, card)
        if not self.node.has_copies:
            return builder.zext(holds, WORD)
        return builder.select(
            holds,
            self._copies(builder, called.own.data, builder.select(holds, card, WORD(0))),
            WORD(0),
        )

    def _checked(self, method: str, kinds: dict[str, Any]) -> Any:
        for name, kind in kinds.items():
            if name == "chance":
                wanted, fits = "the rules' chance", kind == CHANCE
            elif _is_place(method, name):
                wanted = f"a {'Pile' if name == 'under' else 'place'} for the same deck"
                fits = (
                    isinstance(kind, PileType if name == "under" else ZoneType)
                    and kind.node.deck == self.node.deck
                )
            else:
                wanted, fits = "a whole number", is_whole(kind)
            if not fits:
                raise TypingError(f"{method} needs {wanted} as `{name}`, but is given a {kind}")
        return types.int64 if method in ("count", "deal", "draw", "top") else types.none


class PileType(ZoneType, Indexed):
    changes = _CHANGES | _PILE_CHANGES

    def method(self, name: str) -> Method | None:
        return (
            Method(signature_of(), lambda _: types.int64, self._top)
            if name == "top"
            else super().method(name)
        )

    def item(self, context: Any, builder: Any, own: Handle, index: Any) -> Any:
        return load(
            builder, at(builder, own.data, self.node.order_at), builder.shl(index, WORD(1)), 2
        )

    def advance(self, context: Any, builder: Any, cursor: Any, result: Any) -> None:
        own, index = Handle(cursor, None), load(builder, cursor, 2, 2)
        is_valid = builder.icmp_signed("<", index, self.length(builder, own))
        result.set_valid(is_valid)
        with builder.if_then(is_valid):
            result.yield_(self.item(context, builder, own, index))
            emitting.store(builder, cursor, 2, 2, builder.add(index, WORD(1)))

    def _top(self, called: Call) -> Any:
        context, builder, own = called.context, called.builder, called.own
        last = builder.sub(self.length(builder, own), WORD(1))
        return self.item(context, builder, own, self.checked(context, builder, own, last))


ZONE_TYPES.update({False: ZoneType, True: PileType})


def _is_place(method: str, parameter: str) -> bool:
    return parameter in ("to", "under", "other") and not method.startswith("show")


def _change(method: str, called: Call) -> Any:
    context, builder = called.context, called.builder
    other, number, seats, chance = (
        called.own.data,
        WORD(int(method == "show_top")),
        WORD(ALL_SEATS),
        called.own.data,
    )
    for name, value in called.values.items():
        if name == "chance":
            chance = Handle.of(builder, value).data
        elif _is_place(method, name):
            other = Handle.of(builder, value).data
        elif name == "to":
            seat = as_word(context, builder, value, called.kinds[name])
            emitting.require_within(
                context, builder, seat, EVERY_SEAT, builder.sub(called.own.players, WORD(1))
            )
            seats = builder.select(
                builder.icmp_signed("<", seat, WORD(0)), seats, builder.shl(WORD(1), seat)
            )
        else:
            number = as_word(context, builder, value, called.kinds[name])
    result = change_zone(context, builder, method, called.own.data, other, number, seats, chance)
    return result if method in ("deal", "draw") else context.get_dummy_value()


def change_zone(context: Any, builder: Any, method: str, *arguments: Any) -> Any:
    words = (one if one.type == WORD else builder.ptrtoint(one, WORD) for one in arguments)
    result = call(builder, method, *words)
    fail_if(context, builder, builder.icmp_signed("<", result, WORD(0)))
    emitting.note_store(builder)
    return result


@type_callable(operator.contains)
def _type_holds(_: Any) -> Any:
    return lambda zone, card: (
        types.boolean if isinstance(zone, ZoneType) and is_whole(card) else None
    )


@lower_builtin(operator.contains, ZoneType, types.Any)
def _holds(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    card = as_word(context, builder, arguments[1], signature.args[1])
    return signature.args[0].holds(builder, Handle.of(builder, arguments[0]).data, card)
