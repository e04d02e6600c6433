"""The functions of cpp/foreign/table.hpp, written as LLVM code around the game's compiled methods.

numba would take longer to compile these than most games' own rules.
"""

import contextlib
import functools
from collections.abc import Callable, Iterator
from typing import Any

import llvmlite.binding
from llvmlite import ir
from numba import types
from numba.core import cgutils

from playout._base import _core
from playout._jit.game.chance import CHANCE, draw_below
from playout._jit.game.emitting import (
    POINTER,
    as_word,
    at,
    fail_if,
    is_whole,
    load,
    load_pointer,
    require_within,
    store,
)
from playout._jit.game.kinds import Handle
from playout._jit.game.moves import MoveType, OfferType, column_of, words_of
from playout._jit.game.program import Program
from playout._jit.game.refusals import refusal
from playout._jit.game.rows import StateType
from playout._jit.game.zones import change_zone
from playout._jit.runtime import WORD, call
from playout._model.schema import ENGINE, MOST_RATING, MOST_SCORE, MOST_TIE_BREAK, Entry

_MOVES_PER_POLL = 256
_FEW_ACTIONS = 8
_HEADER = "to_act", "length", "moves"


def _has_quick_deposit() -> bool:
    """Older processors of AMD have the instruction, but take hundreds of cycles for it."""
    is_slow = llvmlite.binding.get_host_cpu_name() in ("znver1", "znver2", "bdver4")
    return bool(llvmlite.binding.get_host_cpu_features().get("bmi2")) and not is_slow


class EntryWriter:
    """Writes one entry. `called` lists what numba has made of the methods that it calls."""

    def __init__(self, program: Program, context: Any, module: Any, entry: Entry) -> None:
        self._program, self._schema, self._context = program, program.schema, context
        self.called: list[Any] = []
        kinds = [types.voidptr, types.voidptr]
        inner = ir.Function(
            module, context.call_conv.get_function_type(types.int64, kinds), f"{entry.name}_inner"
        )
        self._builder = builder = ir.IRBuilder(inner.append_basic_block())
        self._state, self._call = context.call_conv.get_arguments(inner)
        for argument in self._state, self._call:
            argument.add_attribute("noalias")
        self._state.attributes.dereferenceable = self._schema.state_size  # so it may be read ahead
        counts = self._schema.player_counts
        self._players = (
            WORD(counts[0])
            if len(counts) == 1
            else load(builder, self._state, ENGINE["players"], 4)
        )
        self._seat = load(builder, self._call, ENGINE["call_seat"])
        self._out = load_pointer(builder, self._call, ENGINE["call_out"])
        self._chance = self._handle(at(builder, self._call, ENGINE["call_draws"]))
        context.call_conv.return_value(
            builder, getattr(self, f"_{entry.name.lower()}")() or WORD(0)
        )
        self._inner, self._kinds = inner, kinds

    def finish(self, name: str) -> None:
        """Adds the C function, once it is known whether any of the rules catch exceptions."""
        outer = ir.Function(self._inner.module, ir.FunctionType(WORD, [POINTER, POINTER]), name)
        builder = ir.IRBuilder(outer.append_basic_block())
        status, result = self._context.call_conv.call_function(
            builder, self._inner, types.int64, self._kinds, outer.args
        )
        with builder.if_then(
            cgutils.true_bit if self._program.may_hide_failure else status.is_error, likely=False
        ):
            was_stopped = builder.icmp_signed("!=", call(builder, "finish"), WORD(0))
            call(builder, "drop_lists")
            with builder.if_then(builder.or_(status.is_error, was_stopped)):
                builder.ret(WORD(-1))
        builder.ret(result)

    def _setup(self) -> None:
        for name in self._schema.shuffled:
            pile = at(self._builder, self._state, self._schema.fields[name][0])
            draws = Handle.of(self._builder, self._chance).data
            change_zone(
                self._context, self._builder, "shuffle", pile, pile, WORD(0), WORD(0), draws
            )
        if "setup" in self._schema.own_hooks:
            self._method("setup", (self._chance, CHANCE))

    def _apply(self) -> None:
        self._make(self._seat, self._listed_action(WORD(0)))

    def _acts(self) -> Any:
        builder = self._builder
        seats = cgutils.alloca_once_value(builder, WORD(0))
        with builder.if_then(builder.icmp_signed("==", self._number("over"), WORD(0))):
            if "acts" not in self._schema.own_hooks:
                builder.store(builder.shl(WORD(1), self._number("turn")), seats)
            else:
                with self._each(self._players) as seat:
                    acts = self._is_true(*self._method("acts", (seat, types.int64)))
                    builder.store(
                        builder.or_(
                            builder.load(seats), builder.shl(builder.zext(acts, WORD), seat)
                        ),
                        seats,
                    )
                self._fail_if("==", builder.load(seats), 0)
        return builder.load(seats)

    def _legal(self) -> None:
        offers, _ = self._offers(self._seat)
        cgutils.raw_memcpy(self._builder, self._out, offers, WORD(words_of(self._schema)), 8)

    def _score(self) -> None:
        builder = self._builder
        hooks = [("score", MOST_SCORE)] + [("tie_break", MOST_TIE_BREAK)] * (
            "tie_break" in self._schema.own_hooks
        )
        for place, (hook, most) in enumerate(hooks):
            with self._each(self._players) as seat:
                value, kind = self._method(hook, (seat, types.int64))
                self._require_result(hook, is_whole(kind), f"a whole number, not a {kind}")
                number = as_word(self._context, builder, value, kind)
                require_within(self._context, builder, number, -most, most)
                store(
                    builder,
                    at(builder, self._out, 4 * _core.MAX_SEATS * place),
                    builder.shl(seat, WORD(2)),
                    4,
                    number,
                )

    def _imagine(self) -> Any:
        builder = self._builder
        verdict, kind = self._method("imagine", (self._seat, types.int64), (self._chance, CHANCE))
        if kind == types.none:
            return WORD(1)
        accepts = self._is_true(verdict, kind)
        if isinstance(kind, types.Optional):
            accepts = builder.or_(
                accepts,
                builder.not_(
                    cgutils.as_bool_bit(
                        builder, self._context.make_helper(builder, kind, verdict).valid
                    )
                ),
            )
        return builder.zext(accepts, WORD)

    def _rate(self) -> None:
        builder = self._builder
        with self._each(load(builder, self._call, ENGINE["call_count"])) as place:
            move = self._handle(self._move(self._listed_action(place)))
            value, kind = self._method(
                "rate", (self._seat, types.int64), (move, MoveType(self._schema))
            )
            self._require_result(
                "rate",
                is_whole(kind) or isinstance(getattr(kind, "type", kind), types.Float),
                f"a number, not a {kind}",
            )
            rating = self._context.cast(builder, value, kind, types.float64)
            for sign, limit in (">", MOST_RATING), ("<", -MOST_RATING):
                fail_if(
                    self._context, builder, builder.fcmp_unordered(sign, rating, rating.type(limit))
                )
            builder.store(
                builder.fptrunc(rating, ir.FloatType()),
                at(builder, self._out, builder.shl(place, WORD(2)), ir.FloatType()),
            )

    def _play(self) -> None:
        """As cpp/search/rollout.hpp and `Game::move` would, with every move drawn at random."""
        builder, out = self._builder, self._out
        key, seat_mask, step = (
            load(builder, out, offset)
            for offset in (0, ENGINE["random_seat_mask"], ENGINE["random_step"])
        )
        length, moves = (
            cgutils.alloca_once_value(builder, load(builder, self._state, ENGINE[name], 4))
            for name in _HEADER[1:]
        )
        ask, move, end = (builder.append_basic_block() for _ in range(3))
        builder.branch(ask)
        builder.position_at_end(ask)
        seats = self._acts()
        builder.cbranch(builder.icmp_signed("!=", seats, WORD(0)), move, end)
        builder.position_at_end(move)
        self._fail_if(">=", builder.load(moves), self._schema.rules.max_moves)
        is_shared = "acts" in self._schema.own_hooks
        seat = builder.cttz(seats, cgutils.true_bit) if is_shared else self._number("turn")
        offers, count = self._offers(seat)
        place = builder.add(
            WORD(ENGINE["random_positions"]), builder.shl(builder.and_(seat, seat_mask), WORD(3))
        )
        position = load(builder, out, place)
        store(builder, out, place, 8, builder.add(position, step))
        self._make(
            seat, self._drawn(offers, count, functools.partial(draw_below, builder, key, position))
        )
        is_alone = builder.icmp_signed(
            "==", builder.and_(seats, builder.sub(seats, WORD(1))), WORD(0)
        )
        builder.store(
            builder.add(
                builder.load(length), builder.zext(is_alone, WORD) if is_shared else WORD(1)
            ),
            length,
        )
        builder.store(builder.add(builder.load(moves), WORD(1)), moves)
        with cgutils.if_unlikely(
            builder,
            builder.icmp_signed(
                "==", builder.urem(builder.load(moves), WORD(_MOVES_PER_POLL)), WORD(0)
            ),
        ):
            self._fail_if(
                "==", call(builder, "poll", attributes=("cold", "inaccessiblememonly")), 0
            )
        builder.branch(ask)
        builder.position_at_end(end)
        for name, value in zip(
            _HEADER, (WORD(0), builder.load(length), builder.load(moves)), strict=True
        ):
            store(builder, self._state, ENGINE[name], 4, value)

    def _offers(self, seat: Any) -> tuple[Any, Any]:
        """A pointer to a bit for each action, and how many are set."""
        builder, kind = self._builder, ir.ArrayType(WORD, words_of(self._schema))
        words = cgutils.alloca_once(builder, kind)
        builder.store(kind(None), words)
        offers = builder.bitcast(words, POINTER)
        self._method("legal", (seat, types.int64), (self._handle(offers), OfferType(self._schema)))
        count = WORD(0)
        for word in range(kind.count):
            count = builder.add(count, builder.ctpop(load(builder, offers, 8 * word)))
        self._fail_if("==", count, 0)
        return offers, count

    def _drawn(self, offers: Any, count: Any, below: Callable[[Any], Any]) -> Any:
        """If all of a few actions are legal, the draw need not wait for `legal` to finish."""
        builder, actions = self._builder, self._schema.action_count(max(self._schema.player_counts))
        if actions > _FEW_ACTIONS:
            return self._nth(offers, below(count))
        action = cgutils.alloca_once(builder, WORD)
        are_all = builder.icmp_signed("==", load(builder, offers, 0), WORD(2**actions - 1))
        with builder.if_else(are_all, likely=True) as (all_legal, some_legal):
            with all_legal:
                builder.store(below(WORD(actions)), action)
            with some_legal:
                builder.store(self._nth(offers, below(count)), action)
        return builder.load(action)

    def _nth(self, offers: Any, rank: Any) -> Any:
        builder, first, bits = self._builder, WORD(0), load(self._builder, offers, 0)
        for word in range(1, words_of(self._schema)):
            count = builder.ctpop(bits)
            is_later = builder.icmp_unsigned(">=", rank, count)
            rank = builder.select(is_later, builder.sub(rank, count), rank)
            bits = builder.select(is_later, load(builder, offers, 8 * word), bits)
            first = builder.select(is_later, WORD(64 * word), first)
        if _has_quick_deposit():
            deposit = cgutils.get_or_insert_function(
                builder.module, ir.FunctionType(WORD, [WORD, WORD]), "llvm.x86.bmi.pdep.64"
            )
            bits = builder.call(deposit, [builder.shl(WORD(1), rank), bits])
        else:
            rest = cgutils.alloca_once_value(builder, bits)
            with self._each(rank):
                builder.store(
                    builder.and_(builder.load(rest), builder.sub(builder.load(rest), WORD(1))), rest
                )
            bits = builder.load(rest)
        return builder.add(first, builder.cttz(bits, cgutils.true_bit))

    def _make(self, seat: Any, action: Any) -> None:
        builder, methods = self._builder, self._schema.methods
        move = self._move(action)
        is_plain = not any(method.parameters for method in methods)
        cases, end = [builder.append_basic_block() for _ in methods], builder.append_basic_block()
        switch = builder.switch(action if is_plain else load(builder, move, 0, 4), cases[-1])
        for kind, (method, case) in enumerate(zip(methods, cases, strict=True)):
            if case is not cases[-1]:
                switch.add_case(WORD(kind), case)
            builder.position_at_end(case)
            values = [column_of(builder, self._schema, move, one.name) for one in method.parameters]
            self._method(
                method.name,
                *((one, types.int64) for one in (seat, *values)),
                (self._chance, CHANCE),
            )
            builder.branch(end)
        builder.position_at_end(end)

    def _method(self, name: str, *arguments: tuple[Any, Any]) -> tuple[Any, Any]:
        """Calls it. Returns the result and its type."""
        values, kinds = zip(*arguments, strict=True)
        made = self._program.compiled(name, *kinds)
        self.called.append(made)
        result = self._context.call_internal(
            self._builder, made.fndesc, made.signature, [self._handle(self._state), *values]
        )
        kind = made.signature.return_type
        if self._context.data_model_manager[kind].contains_nrt_meminfo():
            self._context.nrt.decref(self._builder, kind, result)
            self._require_result(
                name, name not in ("acts", "imagine"), f"True or False, not a {kind}"
            )
        return result, kind

    def _require_result(self, hook: str, fits: bool, wanted: str) -> None:
        if not fits:
            raise refusal(getattr(self._schema.rules, hook), f"{hook} must return {wanted}")

    def _is_true(self, value: Any, kind: Any) -> Any:
        return (
            cgutils.false_bit
            if kind == types.none
            else self._context.is_true(self._builder, types.unliteral(kind), value)
        )

    def _handle(self, data: Any) -> Any:
        return Handle(data, self._players).packed(self._builder)

    def _number(self, name: str) -> Any:
        return StateType(self._schema).read(
            self._context, self._builder, Handle(self._state, self._players), name
        )

    def _listed_action(self, place: Any) -> Any:
        actions = load_pointer(self._builder, self._call, ENGINE["call_actions"])
        return load(self._builder, actions, self._builder.shl(place, WORD(2)), 4)

    def _move(self, action: Any) -> Any:
        moves = load_pointer(self._builder, self._call, ENGINE["call_moves"])
        return at(self._builder, moves, self._builder.mul(action, WORD(ENGINE["move_bytes"])))

    def _fail_if(self, sign: str, value: Any, number: int) -> None:
        fail_if(self._context, self._builder, self._builder.icmp_signed(sign, value, WORD(number)))

    @contextlib.contextmanager
    def _each(self, count: Any) -> Iterator[Any]:
        with cgutils.for_range(self._builder, count) as loop:
            yield loop.index
