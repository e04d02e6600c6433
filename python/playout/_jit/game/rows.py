"""The state and its arrays in compiled code. Every index and every store is checked."""

# mypy: allow-subclassing-any, allow-untyped-decorators

import operator
from typing import Any

from numba import types
from numba.core import cgutils, imputils
from numba.core.errors import TypingError
from numba.extending import (
    lower_builtin,
    lower_getattr_generic,
    models,
    register_model,
    type_callable,
)

from playout._jit.game import emitting
from playout._jit.game.emitting import as_word, at, is_whole, require_within
from playout._jit.game.kinds import HANDLE, Handle, HandleType
from playout._jit.runtime import WORD
from playout._model import schema


class Items(HandleType, types.IterableType):
    """Being iterable gives it `for`, `min`, `max`, `enumerate` and the like."""

    dtype: Any

    @property
    def iterator_type(self) -> Any:
        return Cursor(self)

    def length(self, builder: Any, own: Handle) -> Any:
        return own.length

    def begin(self, builder: Any, own: Handle) -> Any:
        """Returns a pointer to what `advance` needs."""
        cursor = cgutils.alloca_once(builder, HANDLE, size=2)
        builder.store(own.packed(builder), cursor)
        builder.store(HANDLE(None), builder.gep(cursor, [WORD(1)]))
        return builder.bitcast(cursor, emitting.POINTER)

    def advance(self, context: Any, builder: Any, cursor: Any, result: Any) -> None:
        own = Handle.of(builder, builder.load(builder.bitcast(cursor, HANDLE.as_pointer())))
        place = at(builder, cursor, 40, WORD)
        index = builder.load(place)
        is_valid = builder.icmp_signed("<", index, self.length(builder, own))
        result.set_valid(is_valid)
        with builder.if_then(is_valid):
            result.yield_(self.item(context, builder, own, index))
            builder.store(builder.add(index, WORD(1), flags=["nsw"]), place)

    def item(self, context: Any, builder: Any, own: Handle, index: Any) -> Any:
        raise NotImplementedError

    def checked(self, context: Any, builder: Any, own: Handle, index: Any) -> Any:
        emitting.fail_if(
            context, builder, builder.icmp_unsigned(">=", index, self.length(builder, own))
        )
        return index


class Indexed(Items):
    """It has `[index]` too."""


class Cursor(types.SimpleIteratorType):
    def __init__(self, source: Items) -> None:
        self.source = source
        super().__init__(f"iter({source})", source.dtype)


register_model(Cursor)(models.OpaqueModel)


class RowType(Indexed):
    def __init__(self, node: schema.Node) -> None:
        self.node, self.dtype = node, type_of(node)
        super().__init__("Row", node)

    def item(self, context: Any, builder: Any, own: Handle, index: Any) -> Any:
        return _read(builder, own, builder.mul(index, WORD(self.node.size)), self.node)


class StateType(HandleType):
    def __init__(self, declared: schema.Schema) -> None:
        self.schema = declared
        super().__init__(declared.rules.__name__, declared.rules)

    def attribute(self, name: str) -> Any:
        if name != "players" and name not in self.schema.fields:
            raise TypingError(f"{self.schema.rules.__name__} has no field {name}")
        return types.int64 if name == "players" else type_of(self.schema.fields[name][1])

    def read(self, context: Any, builder: Any, own: Handle, name: str) -> Any:
        own = self.knowing_players(builder, own)
        return own.players if name == "players" else _read(builder, own, *self.schema.fields[name])

    def knowing_players(self, builder: Any, own: Handle) -> Handle:
        counts = self.schema.player_counts
        return own._replace(players=WORD(counts[0])) if len(counts) == 1 else own


def type_of(node: schema.Node) -> Any:
    if isinstance(node, schema.Zone):
        return ZONE_TYPES[node.is_pile](node)
    return types.int64 if isinstance(node, schema.Number) else RowType(node.item)


ZONE_TYPES: dict[bool, Any] = {}  # by whether it is a pile; zones.py fills it in


def _read(builder: Any, whole: Handle, offset: Any, node: schema.Node) -> Any:
    if isinstance(node, schema.Number):
        return emitting.load(builder, whole.data, offset, node.size, signed=node.low < 0)
    length = 0 if isinstance(node, schema.Zone) else node.length
    part = Handle(
        at(builder, whole.data, offset),
        whole.players,
        whole.players if length is None else WORD(length),
    )
    return part.packed(builder)


def _write(
    context: Any, builder: Any, whole: Handle, offset: Any, node: schema.Node, value: Any, kind: Any
) -> Any:
    if not isinstance(node, schema.Number) or node.is_option:
        raise TypingError(
            "only a number of the state can be assigned, and not an array, cards or an Option"
        )
    if not is_whole(kind):
        raise TypingError(
            f"a field holds whole numbers, but is given a {kind}; divide with //, or call int()"
        )
    number = as_word(context, builder, value, kind)
    require_within(
        context,
        builder,
        number,
        node.low,
        builder.sub(whole.players, WORD(1)) if node.high is None else node.high,
    )
    emitting.store(builder, whole.data, offset, node.size, number)
    emitting.note_store(builder)
    return context.get_dummy_value()


@lower_getattr_generic(HandleType)
def _get_attribute(context: Any, builder: Any, kind: HandleType, value: Any, name: str) -> Any:
    return kind.read(context, builder, Handle.of(builder, value), name)


def set_field(
    context: Any, builder: Any, state: Any, kind: StateType, name: str, value: Any, given: Any
) -> None:
    if name not in kind.schema.fields:
        raise TypingError(f"{name} is no field, so it cannot be assigned")
    _write(
        context,
        builder,
        kind.knowing_players(builder, Handle.of(builder, state)),
        *kind.schema.fields[name],
        value,
        given,
    )


def _at_depth(kind: Any, index: Any) -> Any:
    """The type of `kind[index]`, for a number or a tuple of them."""
    for one in index if isinstance(index, types.BaseTuple) else [index]:
        if not isinstance(kind, Indexed) or not is_whole(one):
            return None
        kind = kind.dtype
    return kind


@type_callable(operator.getitem)
def _type_item(_: Any) -> Any:
    return lambda row, index: _at_depth(row, index) if isinstance(row, Indexed) else None


@type_callable(operator.setitem)
def _type_store(_: Any) -> Any:
    return lambda row, index, value: (
        types.none if isinstance(row, RowType) and _at_depth(row, index) is not None else None
    )


@type_callable(len)
def _type_length(_: Any) -> Any:
    return lambda items: types.int64 if isinstance(items, Items) else None


def _test_for_items(test: Any, sign: str) -> None:
    type_callable(test)(lambda _: lambda items: types.boolean if isinstance(items, Items) else None)

    @lower_builtin(test, Items)
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.icmp_signed(sign, _length(context, builder, signature, arguments), WORD(0))


_test_for_items(bool, "!=")
_test_for_items(operator.not_, "==")


@lower_builtin(operator.getitem, Indexed, types.Any)
@lower_builtin(operator.setitem, RowType, types.Any, types.Any)
def _item(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    (kind, index_kind, *stored_kind), (value, index, *stored) = signature.args, arguments
    is_tuple = isinstance(index_kind, types.BaseTuple)
    indexes = (
        list(zip(cgutils.unpack_tuple(builder, index), index_kind, strict=True))
        if is_tuple
        else [(index, index_kind)]
    )
    while indexes:
        own = Handle.of(builder, value)
        place = kind.checked(context, builder, own, as_word(context, builder, *indexes.pop(0)))
        if stored and not indexes:
            offset = builder.mul(place, WORD(kind.node.size))
            return _write(context, builder, own, offset, kind.node, *stored, *stored_kind)
        value, kind = kind.item(context, builder, own, place), kind.dtype
    return value


@lower_builtin(len, Items)
def _length(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return signature.args[0].length(builder, Handle.of(builder, arguments[0]))


@lower_builtin("getiter", Items)
def _begin(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return signature.args[0].begin(builder, Handle.of(builder, arguments[0]))


@lower_builtin("iternext", Cursor)
@imputils.iternext_impl(imputils.RefType.UNTRACKED)
def _advance(context: Any, builder: Any, signature: Any, arguments: Any, result: Any) -> None:
    signature.args[0].source.advance(context, builder, arguments[0], result)
