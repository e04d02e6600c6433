"""How numba's steps become LLVM code, where rules need more than its own way."""

# mypy: allow-subclassing-any, allow-untyped-decorators

import operator
from types import SimpleNamespace
from typing import Any

from numba import TypingError, types
from numba.core import cgutils, ir
from numba.core.compiler_machinery import register_pass
from numba.core.typed_passes import NativeLowering

from playout._jit.game import arithmetic
from playout._jit.game.constants import Record, lower_record
from playout._jit.game.emitting import is_whole
from playout._jit.game.kinds import Call, Handle
from playout._jit.game.refusals import is_users
from playout._jit.game.rows import Items, StateType, set_field
from playout._jit.indexing import CheckedIndexing
from playout._jit.pipeline import goes_on_after_failure
from playout._jit.runtime import WORD
from playout._jit.stopping import Stoppable


def _declared(builder: Any, kind: Any, name: str) -> Any:
    return cgutils.get_or_insert_function(builder.module, kind, name)


class _Lower(Stoppable, CheckedIndexing):
    def pre_lower(self) -> None:
        super().pre_lower()
        state = next(iter(self.fndesc.argtypes), None)
        if isinstance(state, StateType):
            outermost = {*state.schema.own_hooks, *(one.name for one in state.schema.methods)}
            if self.func_ir.func_id.func_name in outermost:  # so that offers stay in registers
                self.function.attributes.add("alwaysinline")

    def is_in_memory(self, iterable: Any) -> bool:
        return isinstance(iterable, Items) or super().is_in_memory(iterable)

    def lower_inst(self, step: Any) -> None:
        try:
            if isinstance(step, ir.SetAttr) and isinstance(self._kind(step.target), StateType):
                state, value = self._typed(step.target), self._typed(step.value)
                set_field(self.context, self.builder, *state, step.attr, *value)
            else:
                super().lower_inst(step)
        except Exception as error:
            cause = getattr(error, "msg", str(error)) or "it does not know this use of a function"
            raise TypingError(cause, loc=step.loc) from None
        if isinstance(step, ir.Branch):  # a toss-up in random play, so LLVM should join them
            nothing = self.module.add_metadata([])
            self.builder.block.terminator.set_metadata("unpredictable", nothing)

    def lower_assign(self, kind: Any, step: Any) -> Any:
        if isinstance(step.value, ir.Global) and isinstance(record := step.value.value, Record):
            value = lower_record(self.context, self.builder, record)
            return self.context.cast(self.builder, value, record.kind, kind)
        return super().lower_assign(kind, step)

    def lower_expr(self, kind: Any, expression: Any) -> Any:
        is_loop = expression.op == "getiter" and is_users(expression.loc)
        if is_loop and isinstance(self._kind(expression.value), types.Set):
            raise TypingError("its sets have another order than Python's; loop over sorted(...)")
        if expression.op == "unary" and expression.fn is operator.neg and kind == types.int64:
            number = self._cast_var(expression.value, kind)
            return arithmetic.OPERATIONS[operator.sub](self.context, self.builder, WORD(0), number)
        return super().lower_expr(kind, expression)

    def lower_call(self, kind: Any, call: Any) -> Any:
        called = self._kind(call.func)
        function, given_kinds = getattr(called, "typing_key", None), [*map(self._kind, call.args)]
        if function is pow and kind == types.int64 and len(call.args) == 2:
            return self._checked(pow, *call.args)
        if function in arithmetic.ROUNDINGS and given_kinds == [types.float64]:
            real = self.loadvar(call.args[0].name)
            arithmetic.require_roundable(self.context, self.builder, real)
        method = getattr(getattr(called, "template", None), "emitted", None)
        if method is None:
            return super().lower_call(kind, call)
        given = method.signature.bind(*call.args, **dict(call.kws)).arguments
        values = {name: self.loadvar(one.name) for name, one in given.items()}
        kinds = {name: self._kind(one) for name, one in given.items()}
        own = Handle.of(self.builder, self.loadvar(call.func.name))
        result = method.emit(Call(self.context, self.builder, called.this, own, values, kinds))
        returned = self.fndesc.calltypes[call].return_type
        return self.context.cast(self.builder, result, returned, kind)

    def _lower_call_RecursiveCall(self, *call: Any) -> Any:
        """numba would go through a pointer that it fills in later, and no cache can hold that."""
        self.context.codegen = lambda: SimpleNamespace(insert_unresolved_ref=_declared)
        try:
            return super()._lower_call_RecursiveCall(*call)
        finally:
            del self.context.codegen

    def lower_binop(self, kind: Any, expression: Any, operation: Any) -> Any:
        left, right = self._kind(expression.lhs), self._kind(expression.rhs)
        if kind == types.int64 and is_whole(left, right):
            if operation in (operator.mod, operator.imod) and right == types.int64:
                return self._remainder(expression, operation)
            if operation in arithmetic.OPERATIONS:
                return self._checked(operation, expression.lhs, expression.rhs)
        return super().lower_binop(kind, expression, operation)

    def _checked(self, operation: Any, left: Any, right: Any) -> Any:
        operands = (self._cast_var(one, types.int64) for one in (left, right))
        return arithmetic.OPERATIONS[operation](self.context, self.builder, *operands)

    def _remainder(self, expression: Any, operation: Any) -> Any:
        """A division is slow, and `(turn + 1) % players` seldom needs one."""
        builder, kind = self.builder, types.int64
        number, modulus = (self._cast_var(one, kind) for one in (expression.lhs, expression.rhs))
        is_less = builder.icmp_signed("<", number, modulus)
        once = builder.select(is_less, number, builder.sub(number, modulus))
        result = cgutils.alloca_once_value(builder, once)
        is_positive = builder.icmp_signed(">", modulus, WORD(0))
        is_done = builder.and_(is_positive, builder.icmp_unsigned("<", once, modulus))
        with builder.if_then(builder.not_(is_done)):
            builder.store(super().lower_binop(kind, expression, operation), result)
        return builder.load(result)

    def _kind(self, variable: Any) -> Any:
        return self.typeof(variable.name)

    def _typed(self, variable: Any) -> tuple[Any, Any]:
        return self.loadvar(variable.name), self._kind(variable)


@register_pass(mutates_CFG=True, analysis_only=False)
class Lowering(NativeLowering):
    _name = "playout_rules_lowering"
    lowering_class = _Lower

    def run_pass(self, state: Any) -> Any:
        state.program.may_hide_failure |= goes_on_after_failure(state)
        return super().run_pass(state)
