"""numba's compiler for the methods of one game. They stay unoptimised until all are linked."""

# mypy: allow-subclassing-any

import types
from typing import Any

from numba.core import codegen, ir
from numba.core.compiler import CompilerBase, DefaultPassBuilder
from numba.core.registry import CPUDispatcher
from numba.core.typed_passes import NativeLowering
from numba.core.untyped_passes import IRProcessing, MakeFunctionToJitFunction

from playout._jit.game.lowering import Lowering
from playout._jit.game.passes import CheckInnerCalls, CheckUnbound, ResolveNames
from playout._jit.game.refusals import is_users, refusal_for
from playout._jit.game.rewriting import rewritten
from playout._jit.game.rows import StateType
from playout._jit.pipeline import guarded_options, mangled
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
        self._dispatchers: dict[types.FunctionType, Any] = {}
        self._failure: RulesError | None = None  # the innermost; numba wraps it in many others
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
            raise self._failure or refusal_for(function, error) from None
        return dispatcher.overloads[signature]

    def note(self, function: types.FunctionType, error: Exception | None) -> None:
        """A failure counts only until a function compiles, since numba tries several types."""
        if error is None:
            self._failure = None
        elif self._failure is None and is_users(ir.Loc(function.__code__.co_filename, 1)):
            self._failure = refusal_for(function, error)


class _Compiler(CompilerBase):
    program: Program

    def define_pipelines(self) -> list[Any]:
        self.state.program = self.program
        self.state.library = self.program.codegen.create_library(self.state.func_id.func_qualname)
        self.state.targetctx.mangler = mangled
        passes = DefaultPassBuilder.define_nopython_pipeline(self.state)
        passes.add_pass_after(CheckInnerCalls, IRProcessing)
        passes.add_pass_after(ResolveNames, MakeFunctionToJitFunction)
        passes.add_pass_after(CheckUnbound, ResolveNames)
        passes.passes = [
            (Lowering if step is NativeLowering else step, about) for step, about in passes.passes
        ]
        passes.finalize()
        return [passes]

    def compile_extra(self, function: Any) -> Any:
        try:
            result = super().compile_extra(function)
        except Exception as error:
            self.program.note(function, error)
            raise
        self.program.note(function, None)
        return result
