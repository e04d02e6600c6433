"""Steps in numba's compiler, before it looks for types."""

# mypy: allow-subclassing-any, allow-untyped-decorators

import enum
import inspect
import types
from typing import Any

import numba
from numba.core import ir
from numba.core.analysis import compute_cfg_from_blocks
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.ir_utils import build_definitions, get_definition, guard
from numba.core.registry import CPUDispatcher
from numba.extending import intrinsic

from playout._base.bytecode import is_trusted
from playout._jit.game.constants import as_constant
from playout._jit.game.emitting import fail_if
from playout._jit.game.library import STAND_INS, member_of
from playout._jit.game.rows import StateType
from playout.errors import InputError

_MISSING = object()


@register_pass(mutates_CFG=False, analysis_only=False)
class ResolveNames(FunctionPass):
    """Makes methods plain functions of the state, and puts constants in forms that numba knows."""

    _name = "playout_resolve_names"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        function = state.func_ir
        function._definitions = build_definitions(function.blocks)
        blocks = [
            function.blocks[label]
            for label in compute_cfg_from_blocks(function.blocks).topo_order()
        ]
        receivers: dict[int, Any] = {}  # of methods, by the id of the method's ir.Global
        for block in blocks:
            for step in list(block.find_insts(ir.Assign)):
                if isinstance(step.value, ir.Expr) and step.value.op == "getattr":
                    _resolve_attribute(state, block, step, receivers)
                elif isinstance(step.value, ir.Expr) and step.value.op == "build_tuple":
                    _resolve_texts(function, step)
                elif isinstance(step.value, ir.Expr) and step.value.op == "call":
                    called = guard(get_definition, function, step.value.func)
                    if id(called) in receivers:
                        step.value.args = [receivers[id(called)], *step.value.args]
                    elif isinstance(getattr(called, "value", None), enum.EnumMeta):
                        _call_instead(block, step, member_of, [step.value.func, *step.value.args])
        used = {
            one.name
            for block in blocks
            for step in block.body
            for one in step.list_vars()
            if one is not getattr(step, "target", None) or not isinstance(step, ir.Assign)
        }
        for block in blocks:
            for step in block.find_insts(ir.Assign):
                if isinstance(step.value, ir.Global | ir.FreeVar | ir.Const):
                    _convert(state, step, step.target.name in used)
        function._definitions = build_definitions(function.blocks)
        return True


def _resolve_attribute(state: Any, block: Any, step: Any, receivers: dict[int, Any]) -> None:
    function, owner, name, place = state.func_ir, step.value.value, step.value.attr, step.loc
    source = guard(get_definition, function, owner)
    if isinstance(source, ir.Global | ir.FreeVar) and _is_namespace(source.value):
        member = getattr(source.value, name, _MISSING)
    elif isinstance(source, ir.Arg) and isinstance(kind := state.args[source.index], StateType):
        is_field = name == "players" or name in kind.schema.fields
        member = _MISSING if is_field else inspect.getattr_static(kind.schema.rules, name, _MISSING)
    else:
        return
    if member is _MISSING or isinstance(member, types.MethodType | types.BuiltinMethodType):
        return
    if isinstance(member, property):
        _call_instead(block, step, member.fget, [owner])
    else:
        step.value = ir.Global(
            name, member.__func__ if isinstance(member, staticmethod) else member, place
        )
        if isinstance(source, ir.Arg) and isinstance(member, types.FunctionType):
            receivers[id(step.value)] = owner
    function._definitions[step.target.name] = [step.value] * len(
        function._definitions[step.target.name]
    )


def _call_instead(block: Any, step: Any, function: Any, arguments: list[Any]) -> None:
    called = block.scope.redefine("$called", step.loc)
    naming = ir.Assign(ir.Global(function.__name__, function, step.loc), called, step.loc)
    block.body.insert(block.body.index(step), naming)
    step.value = ir.Expr.call(called, arguments, (), step.loc)


def _resolve_texts(function: Any, step: Any) -> None:
    """For `move.kind in ("roll", "hold")`."""
    items = [guard(get_definition, function, one) for one in step.value.items]
    if items and all(isinstance(one, ir.Const) and isinstance(one.value, str) for one in items):
        step.value = ir.Global("constant", tuple(one.value for one in items), step.loc)


def _is_namespace(value: object) -> bool:
    is_record = isinstance(value, tuple) and hasattr(value, "_fields")
    is_ours = type(value).__module__.startswith("playout.rules") or getattr(
        value, "__module__", ""
    ).startswith("playout.rules")
    return is_record or is_ours or isinstance(value, types.SimpleNamespace | enum.Enum | range)


def _convert(state: Any, step: Any, is_used: bool) -> None:
    value = step.value.value
    name = getattr(step.value, "name", "constant")
    if not is_used and not isinstance(step.value, ir.Const):
        step.value = ir.Const(None, step.loc)
        return
    if isinstance(value, types.BuiltinFunctionType | type):
        value = STAND_INS.get(value, value)
    elif isinstance(value, CPUDispatcher):  # an inner function, which numba could not inline
        value = value.py_func
    if isinstance(value, types.FunctionType) and (
        not is_trusted(value.__module__) or value.__module__.startswith("playout.")
    ):
        step.value = ir.Global(name, state.program.dispatcher(value), step.loc)
    elif isinstance(value, range):
        step.value = ir.Global(name, as_constant(list(value)), step.loc)
    elif not isinstance(step.value, ir.Const) or isinstance(value, tuple | frozenset):
        try:
            constant = as_constant(value)
        except (numba.TypingError, InputError) as error:
            raise numba.TypingError(f"{name}: {error}", loc=step.loc) from None
        step.value = ir.Global(name, constant, step.loc)


@register_pass(mutates_CFG=False, analysis_only=True)
class CheckInnerCalls(FunctionPass):
    """numba would ignore their keywords. Those that are left here could not be rewritten."""

    _name = "playout_check_inner_calls"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        for block in state.func_ir.blocks.values():
            for call in block.find_exprs("call"):
                called = guard(get_definition, state.func_ir, call.func)
                if call.kws and isinstance(called, ir.Expr) and called.op == "make_function":
                    raise numba.TypingError("call this inner function without keywords", call.loc)
        return False


@intrinsic
def _require(_: Any, is_set: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        fail_if(context, builder, builder.not_(arguments[0]))
        return context.get_dummy_value()

    return numba.types.none(numba.types.boolean), emit


@register_pass(mutates_CFG=False, analysis_only=False)
class CheckUnbound(FunctionPass):
    """Python refuses a variable that has no value yet. numba would read zeros, or crash."""

    _name = "playout_check_unbound"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        blocks = state.func_ir.blocks
        doubts = _doubtful_reads(blocks)
        first = blocks[min(blocks)]
        flags = {
            name: first.scope.redefine(f"$has_{name}", first.loc)
            for names in doubts.values()
            for name in sorted(names)
        }
        for block in blocks.values() if flags else ():
            body = [
                ir.Assign(ir.Const(False, block.loc), flag, block.loc)
                for flag in flags.values()
                if block is first
            ]
            for step in block.body:
                for name in sorted(doubts.get(id(step), ())):
                    check, result = (
                        block.scope.redefine(one, step.loc) for one in ("$check", "$checked")
                    )
                    body.append(
                        ir.Assign(ir.Global("require", _require, step.loc), check, step.loc)
                    )
                    body.append(
                        ir.Assign(
                            ir.Expr.call(check, [flags[name]], (), step.loc), result, step.loc
                        )
                    )
                body.append(step)
                if isinstance(step, ir.Assign) and step.target.name in flags:
                    body.append(
                        ir.Assign(ir.Const(True, step.loc), flags[step.target.name], step.loc)
                    )
            block.body = body
        state.func_ir._definitions = build_definitions(blocks)
        return bool(flags)


def _doubtful_reads(blocks: dict[int, Any]) -> dict[int, set[str]]:
    """By the id of a step, the variables that it reads and that not every way there has set."""
    graph = compute_cfg_from_blocks(blocks)
    sets = {
        label: {step.target.name for step in block.find_insts(ir.Assign)}
        for label, block in blocks.items()
    }
    named = {name for names in sets.values() for name in names if "$" not in name}
    certain = {label: set() if label == min(blocks) else set(named) for label in blocks}
    is_settled = False
    while not is_settled:
        is_settled = True
        for label in blocks:
            for earlier, _ in graph.predecessors(label):
                lost = certain[label] - certain[earlier] - sets[earlier]
                certain[label] -= lost
                is_settled &= not lost
    doubts = {}
    for label, block in blocks.items():
        unset = named - certain[label]
        for step in block.body:
            source = step.value if isinstance(step, ir.Assign) else step
            read = (
                [source]
                if isinstance(source, ir.Var)
                else source.list_vars()
                if isinstance(source, ir.Inst)
                else []
            )
            if names := unset & {one.name for one in read}:
                doubts[id(step)] = names
            if isinstance(step, ir.Assign):
                unset.discard(step.target.name)
    return doubts
