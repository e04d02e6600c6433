"""Makes loops and recursion ask now and then whether to go on: for Ctrl-C, and for the stack."""

# mypy: allow-subclassing-any

from typing import Any

from llvmlite import ir as llvm
from numba import types
from numba.core import cgutils, ir
from numba.core.analysis import compute_cfg_from_blocks
from numba.core.callconv import RETCODE_USEREXC
from numba.core.ir_utils import get_definition, guard
from numba.core.lowering import Lower

from playout._jit.runtime import WORD, call

_FIRST_STEPS = 256  # after which the engine says how many to take, by how long they took
_HEAVY_STEP = 8  # what a step costs that works on whole arrays
_LONG_RANGE = 2**16
_ALLOWANCES, _WINDOW = 2**16, 32 * 2**10
_RARE = ("cold", "inaccessiblememonly")  # so that values stay in registers across a poll


class Stoppable(Lower):
    """A loop counts its steps, unless it is sure to end soon: counting would forbid vector code."""

    def pre_lower(self) -> None:
        super().pre_lower()
        self._steps = cgutils.alloca_once_value(self.builder, WORD(_FIRST_STEPS))
        self._is_uncounted = cgutils.alloca_once_value(self.builder, cgutils.true_bit)
        self._is_long: dict[int, Any] = {}  # by the id of the expression that begins a range
        self._loop_ends: dict[int, Any] = {}  # by the id of a jump back: if it counts, how much
        graph = compute_cfg_from_blocks(self.func_ir.blocks)
        loops = graph.loops()
        for loop in loops.values():
            is_innermost = len(loop.body & loops.keys()) == 1
            cost = 1 if self._is_light(loop) else _HEAVY_STEP
            source = self._source_of(loop) if is_innermost and cost == 1 else None
            if source is not None and self.is_in_memory(self.typeof(source.value.name)):
                continue
            counts = None
            if source is not None and isinstance(self.typeof(source.value.name), types.RangeType):
                counts = cgutils.alloca_once_value(self.builder, cgutils.true_bit)
                self._is_long[id(source)] = counts
            for label, _ in graph.predecessors(loop.header):
                if label in loop.body:
                    self._loop_ends[id(self.blocks[label].terminator)] = counts, cost

    def lower_inst(self, step: Any) -> None:
        if id(step) in self._loop_ends:
            counts, cost = self._loop_ends[id(step)]
            with self.builder.if_then(self.builder.load(counts) if counts else cgutils.true_bit):
                self._count_step(cost)
        super().lower_inst(step)

    def lower_expr(self, kind: Any, expression: Any) -> Any:
        value = super().lower_expr(kind, expression)
        if counts := self._is_long.get(id(expression)):
            count = self.builder.load(self.context.make_helper(self.builder, kind, value).count)
            is_long = self.builder.icmp_unsigned(">", count, count.type(_LONG_RANGE))
            self.builder.store(is_long, counts)
        return value

    def _lower_call_RecursiveCall(self, *details: Any) -> Any:
        self._count_frame_once()
        return super()._lower_call_RecursiveCall(*details)

    def _lower_call_FunctionType(self, *details: Any) -> Any:
        self._count_frame_once()
        result = super()._lower_call_FunctionType(*details)
        self._fail_without(call(self.builder, "may_go_on"))  # the wrapper below may have stopped
        return result

    def create_cfunc_wrapper(self) -> None:
        """For a call through a pointer. numba's own would print an exception, and go on."""
        described, kind_of = self.fndesc, self.context.get_value_type
        module = self.library.create_ir_module("wrapper")
        kind = llvm.FunctionType(kind_of(described.restype), [*map(kind_of, described.argtypes)])
        wrapper = llvm.Function(module, kind, described.llvm_cfunc_wrapper_name)
        builder = llvm.IRBuilder(wrapper.append_basic_block())
        function = llvm.Function(module, self.function.ftype, described.llvm_func_name)
        status, result = self.call_conv.call_function(
            builder, function, described.restype, described.argtypes, wrapper.args
        )
        with cgutils.if_unlikely(builder, status.is_error):
            call(builder, "stop")
        builder.ret(result)
        self.library.add_ir_module(module)

    def is_in_memory(self, iterable: Any) -> bool:
        if isinstance(iterable, types.EnumerateType):
            return self.is_in_memory(iterable.source_type)
        if isinstance(iterable, types.ZipType):
            return any(map(self.is_in_memory, iterable.source_types))
        return isinstance(
            iterable, types.Array | types.ArrayIterator | types.NumpyFlatType | types.BaseTuple
        )

    def _source_of(self, loop: Any) -> Any:
        """The expression that makes the iterator of a `for` loop."""
        for step in self.blocks[loop.header].find_exprs("iternext"):
            source = guard(get_definition, self.func_ir, step.value)
            if isinstance(source, ir.Expr) and source.op == "getiter":
                return source
        return None

    def _is_light(self, loop: Any) -> bool:
        """Whether no step of it works on a whole array or list."""
        return not any(
            self.context.data_model_manager[getattr(kind, "this", kind)].contains_nrt_meminfo()
            for label in loop.body
            for step in self.blocks[label].find_exprs()
            if step.op in ("call", "arrayexpr", "binop", "inplace_binop") and not self._is_len(step)
            for kind in (self.typeof(one.name) for one in step.list_vars())
        )

    def _is_len(self, step: Any) -> bool:
        return step.op == "call" and getattr(self.typeof(step.func.name), "typing_key", 0) is len

    def _count_step(self, cost: int) -> None:
        builder = self.builder
        left = builder.sub(builder.load(self._steps), WORD(cost))
        builder.store(left, self._steps)
        with cgutils.if_unlikely(builder, builder.icmp_signed("<=", left, WORD(0))):
            granted = call(builder, "poll", attributes=_RARE)
            self._fail_without(granted)
            builder.store(granted, self._steps)

    def _count_frame_once(self) -> None:
        with self.builder.if_then(self.builder.load(self._is_uncounted)):
            self._count_frame()
            self.builder.store(cgutils.false_bit, self._is_uncounted)

    def _count_frame(self) -> None:
        """In an `Allowance` of the engine's, since no one frame need make many calls."""
        builder = self.builder
        frame = builder.ptrtoint(cgutils.alloca_once(builder, WORD), WORD)
        place = builder.urem(builder.lshr(frame, WORD(20)), WORD(_ALLOWANCES))
        name = "playout_allowances"
        first = builder.module.globals.get(name) or llvm.GlobalVariable(builder.module, WORD, name)
        allowance = builder.add(builder.ptrtoint(first, WORD), builder.mul(place, WORD(64)))
        window = builder.inttoptr(allowance, WORD.as_pointer())
        calls = builder.gep(window, [WORD(1)])
        left = builder.sub(builder.load(calls), WORD(1))
        builder.store(left, calls)
        height = builder.sub(frame, builder.load(window))
        is_outside = builder.icmp_unsigned(">=", height, WORD(_WINDOW))
        is_due = builder.icmp_signed("<=", left, WORD(0))
        with cgutils.if_unlikely(builder, builder.or_(is_outside, is_due)):
            self._fail_without(call(builder, "renew", allowance, frame, attributes=("cold",)))

    def _fail_without(self, granted: Any) -> None:
        """It leaves the function, also from within a `try`."""
        with cgutils.if_unlikely(self.builder, cgutils.is_null(self.builder, granted)):
            self.set_exception(RuntimeError, ("the call was stopped",))
            self.call_conv._return_errcode_raw(self.builder, RETCODE_USEREXC)
