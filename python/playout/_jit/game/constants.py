"""Constant lists, dicts and sets as tables in the machine code. numba itself takes none of them."""

# mypy: allow-subclassing-any, allow-untyped-decorators

from __future__ import annotations

import enum
import hashlib
import operator
import struct
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from llvmlite import ir
from numba import types
from numba.core.errors import TypingError
from numba.core.imputils import lower_cast, lower_constant
from numba.core.typeconv import Conversion
from numba.extending import lower_builtin, models, register_model, type_callable, typeof_impl

from playout._jit.game import emitting
from playout._jit.game.emitting import at, load
from playout._jit.game.kinds import Handle, Method, signature_of
from playout._jit.game.rows import Indexed, Items
from playout._jit.runtime import WORD

_LONGEST_TUPLE = 16  # a longer one is quicker as a table
# Numbers in tables are below this, so that LLVM can drop most checks of the sums that they are in.
_NUMBER_BOUND = 2**62


class TextType(types.Type):
    """Text that can only be compared. It is a hash, since numba's strings are slow to compile."""

    def can_convert_from(self, context: Any, other: Any) -> Any:
        return Conversion.safe if isinstance(other, types.StringLiteral) else None


TEXT = TextType("text")
register_model(TextType)(lambda manager, kind: models.PrimitiveModel(manager, kind, WORD))


def text_code(text: str) -> int:
    return int.from_bytes(
        hashlib.sha256(text.encode(errors="surrogatepass")).digest()[:7], "little"
    )


@lower_cast(types.StringLiteral, TextType)
def _from_literal(context: Any, builder: Any, given: Any, wanted: Any, value: Any) -> Any:
    return WORD(text_code(given.literal_value))


def _compare_texts(comparison: Any, sign: str) -> None:
    @type_callable(comparison)
    def typed(_: Any) -> Any:
        def result(one: Any, other: Any) -> Any:
            are_texts = all(
                isinstance(kind, TextType | types.StringLiteral) for kind in (one, other)
            )
            return types.boolean(TEXT, TEXT) if are_texts and TEXT in (one, other) else None

        return result

    lower_builtin(comparison, TextType, TextType)(
        lambda _, builder, __, values: builder.icmp_signed(sign, *values)
    )


_compare_texts(operator.eq, "==")
_compare_texts(operator.ne, "!=")


def size_of(kind: Any) -> int:
    """Of an item of a table. One that is a table itself is an offset from there, and a length."""
    return (
        sum(map(size_of, kind))
        if isinstance(kind, types.BaseTuple)
        else 16
        if isinstance(kind, Items)
        else 8
    )


class Constants(Items):
    """Its items lie `stride` apart."""

    def __init__(self, dtype: Any, stride: int | None = None) -> None:
        self.dtype, self.stride = dtype, size_of(dtype) if stride is None else stride
        super().__init__(
            type(self).__name__.removesuffix("Type").lower(),
            (dtype, self.stride, getattr(self, "values", None)),
        )

    def item(self, context: Any, builder: Any, own: Handle, index: Any) -> Any:
        return _read(
            context,
            builder,
            at(builder, own.data, builder.mul(index, WORD(self.stride))),
            self.dtype,
        )


class ListType(Constants, Indexed):
    def checked(self, context: Any, builder: Any, own: Handle, index: Any) -> Any:
        from_end = builder.select(builder.icmp_signed("<", index, WORD(0)), own.length, WORD(0))
        return super().checked(context, builder, own, builder.add(index, from_end))


class DictType(Constants):
    """Its items are the keys, and each is followed by its value."""

    def __init__(self, keys: Any, values: Any) -> None:
        self.values = values
        super().__init__(keys, size_of(keys) + size_of(values))

    def attribute(self, name: str) -> Any:
        pairs = types.Tuple([self.dtype, self.values])
        part = {"_keys": self.dtype, "_values": self.values, "_items": pairs}.get(name)
        return None if part is None else ListType(part, self.stride)

    def read(self, context: Any, builder: Any, own: Handle, name: str) -> Any:
        offset = size_of(self.dtype) if name == "_values" else 0
        return own._replace(data=at(builder, own.data, offset)).packed(builder)

    def method(self, name: str) -> Method | None:
        if name not in ("keys", "values", "items"):
            return None
        return Method(
            signature_of(),
            lambda _: self.attribute(f"_{name}"),
            lambda called: self.read(called.context, called.builder, called.own, f"_{name}"),
        )


def _read(context: Any, builder: Any, place: Any, kind: Any) -> Any:
    if isinstance(kind, types.BaseTuple):
        offsets = [sum(map(size_of, kind.types[:index])) for index in range(len(kind))]
        parts = [
            _read(context, builder, at(builder, place, offset), one)
            for offset, one in zip(offsets, kind, strict=True)
        ]
        return context.make_tuple(builder, kind, parts)
    if isinstance(kind, Items):
        return Handle(
            at(builder, place, load(builder, place, 0)), WORD(0), load(builder, place, 8)
        ).packed(builder)
    if kind == types.float64:
        return builder.load(at(builder, place, 0, ir.DoubleType()))
    number = load(builder, place, 0)
    bounds = builder.module.add_metadata([WORD(-_NUMBER_BOUND), WORD(_NUMBER_BOUND)])
    number.set_metadata("range", bounds)
    return builder.icmp_signed("!=", number, WORD(0)) if kind == types.boolean else number


@dataclass(frozen=True, eq=False)
class Table:
    kind: Constants
    data: bytes
    length: int


typeof_impl.register(Table)(lambda table, _: table.kind)


@lower_constant(Constants)
def _lower_table(context: Any, builder: Any, kind: Any, table: Table) -> Any:
    return Handle(
        emitting.constant_bytes(context, builder, table.data + bytes(8)),
        WORD(0),
        WORD(table.length),
    ).packed(builder)


def as_constant(value: Any) -> Any:
    """What numba is given in place of a constant of the rules."""
    if isinstance(value, enum.Enum):
        return int(value.value)
    if isinstance(value, enum.EnumMeta):
        value = list(value)
    if isinstance(value, tuple) and _stays_tuple(value):
        return getattr(value, "_make", tuple)(map(as_constant, value))
    if isinstance(value, tuple) and (hasattr(value, "_fields") or len({*map(_family, value)}) > 1):
        return Record(_kind_of([value]), value)
    if not isinstance(value, tuple | list | dict | frozenset):
        return value
    kind = _table_kind([value])
    data = bytearray()
    _add_table(data, kind, value)
    return Table(kind, bytes(data), len(value))


@dataclass(frozen=True, eq=False)
class Record:
    """A tuple with text or lists in it."""

    kind: Any
    value: tuple[Any, ...]


typeof_impl.register(Record)(lambda record, _: record.kind)


def lower_record(context: Any, builder: Any, record: Record) -> Any:
    data = bytearray()
    _add_table(data, ListType(record.kind), [record.value])
    return _read(
        context, builder, emitting.constant_bytes(context, builder, bytes(data)), record.kind
    )


def _family(value: Any) -> type:
    return next((kind for kind in (int, float, str, dict) if isinstance(value, kind)), list)


def _stays_tuple(value: Any) -> bool:
    """A short one of numbers, which can be compared with others."""
    return len(value) <= _LONGEST_TUPLE and all(isinstance(one, int | float) for one in value)


def _table_kind(tables: Sequence[Any]) -> Constants:
    keys = _kind_of([one for table in tables for one in table])
    if all(isinstance(table, dict) for table in tables):
        return DictType(keys, _kind_of([one for table in tables for one in table.values()]))
    return ListType(keys)


def _kind_of(values: Sequence[Any]) -> Any:
    """The one type that all these items of tables can have."""

    def are_all(*classes: Any) -> bool:
        return all(isinstance(one, classes) for one in values)

    for classes, kind in ((int,), types.int64), ((int, float), types.float64), ((str,), TEXT):
        if are_all(*classes):
            return types.boolean if values and are_all(bool) else kind
    are_alike = are_all(tuple) and len({(type(one), len(one)) for one in values}) == 1
    if are_alike and (hasattr(values[0], "_fields") or len(values[0]) <= _LONGEST_TUPLE):
        parts = [*map(_kind_of, zip(*values, strict=True))]
        return types.BaseTuple.from_types(parts, type(values[0]))
    if are_all(tuple, list, frozenset, range) or are_all(dict):
        return _table_kind(values)
    found = " and ".join(
        sorted({type(one).__name__.removeprefix("Constant").lower() for one in values})
    )
    raise TypingError(
        f"the items of a constant must be all numbers, all text or all lists, but these are {found}"
    )


def _add_table(data: bytearray, kind: Constants, table: Any) -> None:
    first = len(data)
    data += bytes(kind.stride * len(table))
    is_dict = isinstance(kind, DictType)
    item = types.Tuple([kind.dtype, kind.values]) if is_dict else kind.dtype
    for index, value in enumerate(table.items() if is_dict else table):
        _write(data, first + index * kind.stride, item, value)


def _write(data: bytearray, place: int, kind: Any, value: Any) -> None:
    if isinstance(kind, types.BaseTuple):
        for part_kind, part in zip(kind, value, strict=True):
            _write(data, place, part_kind, part)
            place += size_of(part_kind)
    elif isinstance(kind, Constants):
        struct.pack_into("2q", data, place, len(data) - place, len(value))
        _add_table(data, kind, value)
    elif kind == types.float64:
        struct.pack_into("d", data, place, value)
    elif kind != TEXT and not -_NUMBER_BOUND <= value < _NUMBER_BOUND:
        raise TypingError(
            f"the constant {value} is too large; in a list or a dict it must be below 2**62"
        )
    else:
        struct.pack_into("q", data, place, text_code(value) if kind == TEXT else value)
