"""numba's compiler for the methods of one game. It leaves them unoptimised, until all are linked."""

# mypy: allow-subclassing-any, allow-untyped-decorators

import re
import types
from pathlib import Path
from typing import Any

import numba
from numba.core import cgutils, codegen, ir
from numba.core.compiler import CompilerBase, DefaultPassBuilder
from numba.core.compiler_machinery import register_pass
from numba.core.registry import CPUDispatcher
from numba.core.typed_passes import NativeLowering
from numba.core.untyped_passes import MakeFunctionToJitFunction

from playout._base.messages import PACKAGE_FOLDER
from playout._jit.game import library as _  # noqa: F401  (it registers with numba)
from playout._jit.game import zones as __  # noqa: F401
from playout._jit.game.constants import Record, lower_record
from playout._jit.game.emitting import is_whole
from playout._jit.game.kinds import Call, Handle
from playout._jit.game.passes import CheckUnbound, ResolveNames
from playout._jit.game.rewriting import rewritten
from playout._jit.game.rows import Items, StateType, set_field
from playout._jit.indexing import CheckedIndexing
from playout._jit.pipeline import goes_on_after_failure, guarded_options, mangled
from playout._jit.stopping import Stoppable
from playout._model.schema import Schema
from playout.errors import RulesError


class _Unoptimised(codegen.JITCodeLibrary):
    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True
        self._codegen.libraries.append(self)


class _Codegen(codegen.JITCPUCodegen):
    """Nothing runs in its engine."""

    _library_class = _Unoptimised

    def __init__(self) -> None:
        super().__init__("rules")
        self.libraries: list[Any] = []
        self.environments: dict[str, Any] = {}

    def set_env(self, name: str, environment: Any) -> None:
        self.environments[name] = environment


class Program:
    def __init__(self, declared: Schema) -> None:
        self.schema = declared
        self.codegen = _Codegen()
        self.may_hide_failure = False
        self.outermost: set[str] = set()  # the symbols of the methods that entries call
        self._dispatchers: dict[types.FunctionType, Any] = {}
        self._failure: Exception | None = None  # the innermost; numba wraps it in many others
        self._compiler = type("Compiler", (_Compiler,), {"program": self})

    def dispatcher(self, function: types.FunctionType) -> Any:
        if function not in self._dispatchers:
            options = guarded_options({"no_cfunc_wrapper": True})
            source = rewritten(function, self.schema.rules)
            self._dispatchers[function] = CPUDispatcher(
                source, {}, options, pipeline_class=self._compiler
            )
        return self._dispatchers[function]

    def compiled(self, method: str, *kinds: Any) -> Any:
        """numba's result for the method, with the state and then arguments of these types."""
        function = getattr(self.schema.rules, method)
        dispatcher, signature = self.dispatcher(function), (StateType(self.schema), *kinds)
        try:
            dispatcher.compile(signature)
        except Exception as error:
            raise refusal(function, *_cause_of(self._failure or error)) from None
        made = dispatcher.overloads[signature]
        self.outermost.add(made.fndesc.mangled_name)
        return made

    def note(self, error: Exception | None) -> None:
        """A failure counts only until a function compiles, since numba tries several types."""
        if error is None or not _is_users(getattr(self._failure, "loc", None)):
            self._failure = error


def _is_users(place: Any) -> bool:
    others = PACKAGE_FOLDER / "_jit", PACKAGE_FOLDER / "rules", Path(numba.__file__).parent
    return bool(place and place.line) and not any(map(Path(place.filename).is_relative_to, others))


def refusal(function: types.FunctionType, cause: str, place: Any = None) -> RulesError:
    error = RulesError(f"numba cannot compile this: {cause}", kind="compile")
    code = function.__code__
    error.file, error.line, error.function = code.co_filename, code.co_firstlineno, code.co_name
    if _is_users(place):
        error.file, error.line, error.function = (
            place.filename,
            place.line,
            place._raw_function_name() or code.co_name,
        )
    return error


def _cause_of(error: Exception) -> tuple[str, Any]:
    text = re.sub(r"\x1b\[[\d;]*m", "", str(error))
    ours = re.findall(r"TypingError: (?!Failed|No impl)(.+)", text)
    call = re.search(r">>> _?(.+)", text)
    lines = (line for line in text.splitlines() if line.strip() and "pipeline" not in line)
    cause = (
        ours[0] if ours else f"it has no {call[1]}" if call else next(lines, type(error).__name__)
    )
    cause = re.sub(r"#\d+|<iv=.*?>|reflected |stand_in_|, defined at .*", "", cause)
    cause = re.sub(r"Literal\[(\w+)\]\(.*?\)", r"\1", cause).replace("unicode_type", "str")
    cause = re.sub(r"Cannot unify (.*) for '(\w+).*", r"\2 must keep one type, but is \1", cause)
    cause = re.sub(r"Cannot unify (.*) for '\$.*", r"a value must keep one type, but is \1", cause)
    if "yield in a closure" in cause:
        cause = (
            "a generator expression needs its source in a file or a notebook; use a list instead"
        )
    return cause[:300], getattr(error, "loc", None)


class _Compiler(CompilerBase):
    program: Program

    def define_pipelines(self) -> list[Any]:
        self.state.program = self.program
        self.state.library = self.program.codegen.create_library(self.state.func_id.func_qualname)
        self.state.targetctx.mangler = mangled
        passes = DefaultPassBuilder.define_nopython_pipeline(self.state)
        passes.add_pass_after(ResolveNames, MakeFunctionToJitFunction)
        passes.add_pass_after(CheckUnbound, ResolveNames)
        passes.passes = [
            (_Lowering if step is NativeLowering else step, about) for step, about in passes.passes
        ]
        passes.finalize()
        return [passes]

    def compile_extra(self, function: Any) -> Any:
        try:
            result = super().compile_extra(function)
        except Exception as error:
            self.program.note(error)
            raise
        self.program.note(None)
        return result


def _declared(builder: Any, kind: Any, name: str) -> Any:
    return cgutils.get_or_insert_function(builder.module, kind, name)


class _Lower(Stoppable, CheckedIndexing):
    def is_in_memory(self, iterable: Any) -> bool:
        return isinstance(iterable, Items) or super().is_in_memory(iterable)

    def lower_inst(self, step: Any) -> None:
        try:
            self._lower_step(step)
            if isinstance(step, ir.Branch):  # in random play they are, so LLVM should join them
                self.builder.block.terminator.set_metadata(
                    "unpredictable", self.module.add_metadata([])
                )
        except numba.TypingError as error:
            error.loc = step.loc
            raise

    def _lower_step(self, step: Any) -> None:
        if not isinstance(step, ir.SetAttr) or not isinstance(
            kind := self.typeof(step.target.name), StateType
        ):
            return super().lower_inst(step)
        value, given = self.loadvar(step.value.name), self.typeof(step.value.name)
        return set_field(
            self.context,
            self.builder,
            kind,
            self.loadvar(step.target.name),
            step.attr,
            value,
            given,
        )

    def _lower_call_RecursiveCall(self, *call: Any) -> Any:
        """numba would go through a pointer that it fills in later. Here the linker finds the callee."""
        self.context.codegen = lambda: types.SimpleNamespace(insert_unresolved_ref=_declared)
        try:
            return super()._lower_call_RecursiveCall(*call)
        finally:
            del self.context.codegen

    def lower_assign(self, kind: Any, step: Any) -> Any:
        if isinstance(step.value, ir.Global) and isinstance(record := step.value.value, Record):
            return self.context.cast(
                self.builder, lower_record(self.context, self.builder, record), record.kind, kind
            )
        return super().lower_assign(kind, step)

    def lower_call(self, kind: Any, call: Any) -> Any:
        called = self.typeof(call.func.name)
        method = getattr(getattr(called, "template", None), "emitted", None)
        if method is None:
            return super().lower_call(kind, call)
        given = method.signature.bind(*call.args, **dict(call.kws)).arguments
        values = {name: self.loadvar(one.name) for name, one in given.items()}
        kinds = {name: self.typeof(one.name) for name, one in given.items()}
        own = Handle.of(self.builder, self.loadvar(call.func.name))
        result = method.emit(Call(self.context, self.builder, called.this, own, values, kinds))
        return self.context.cast(
            self.builder, result, self.fndesc.calltypes[call].return_type, kind
        )

    def lower_binop(self, kind: Any, expression: Any, operation: Any) -> Any:
        """A division is slow, and `(turn + 1) % players` seldom needs one."""
        operands = expression.lhs, expression.rhs
        kinds = [self.typeof(one.name) for one in operands]
        is_remainder = operation.__name__ in ("mod", "imod") and kind == numba.types.int64
        if not is_remainder or not is_whole(kinds[0]) or kinds[1] != numba.types.int64:
            return super().lower_binop(kind, expression, operation)
        builder = self.builder
        number, modulus = (self._cast_var(one, kind) for one in operands)
        once = builder.select(
            builder.icmp_signed("<", number, modulus), number, builder.sub(number, modulus)
        )
        result = cgutils.alloca_once_value(builder, once)
        is_done = builder.and_(
            builder.icmp_unsigned("<", once, modulus),
            builder.icmp_signed(">", modulus, modulus.type(0)),
        )
        with builder.if_then(builder.not_(is_done)):
            builder.store(super().lower_binop(kind, expression, operation), result)
        return builder.load(result)


@register_pass(mutates_CFG=True, analysis_only=False)
class _Lowering(NativeLowering):
    _name = "playout_rules_lowering"
    lowering_class = _Lower

    def run_pass(self, state: Any) -> Any:
        state.program.may_hide_failure |= goes_on_after_failure(state)
        return super().run_pass(state)
