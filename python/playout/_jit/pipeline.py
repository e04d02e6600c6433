"""numba's compiler, with the guards that all code of a user's gets."""

# mypy: allow-subclassing-any, allow-untyped-decorators

import dataclasses
from typing import Any

import numba
from numba.core import ir, itanium_mangler, types
from numba.core.compiler import CompilerBase, DefaultPassBuilder
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.registry import CPUDispatcher
from numba.core.typed_passes import NativeLowering
from numba.core.unsafe.eh import exception_check
from numba.core.untyped_passes import InlineInlinables
from numba.np.ufunc.dufunc import DUFunc

from playout._base.bytecode import is_trusted
from playout._jit import runtime
from playout._jit.declared import DeclaredLater
from playout._jit.helpers import Jitted, jitted
from playout._jit.indexing import CheckedIndexing
from playout._jit.stopping import Stoppable

_FORCED = {
    "nopython": True,
    "boundscheck": True,
    "parallel": False,  # the engine has its own threads, and numba's abort if two call at once
    "no_cpython_wrapper": True,
}
_IGNORED = ("forceobj", "looplift", "cache")


def guarded_options(options: dict[str, Any]) -> dict[str, Any]:
    return {k: v for k, v in options.items() if v is not None and k not in _IGNORED} | _FORCED


def guarded(function: Jitted) -> DeclaredLater:
    """Its helpers must be guarded already."""
    checked = dataclasses.replace(function, options=guarded_options(function.options))
    return checked.made(_Guarded, pipeline_class=GuardedCompiler)


def entry_point(function: Any, signature: Any) -> Any:
    """A C function for the engine. It must catch every exception, and hold no array.

    It must call `runtime.finish` after an exception, and always if `runtime.may_hide_failure`.
    """
    return numba.cfunc(signature, pipeline_class=GuardedCompiler)(function)


class _Guarded(DeclaredLater):
    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        """As Python, for a block in `objmode`: the machine code has no entry from there."""
        return self.py_func(*arguments, **keywords)


class GuardedCompiler(CompilerBase):
    def define_pipelines(self) -> list[Any]:
        self.state.library = runtime.new_library(self.state.func_id.func_qualname)
        self.state.targetctx.mangler = mangled
        passes = DefaultPassBuilder.define_nopython_pipeline(self.state)
        passes.add_pass_after(_GuardInnerFunctions, InlineInlinables)
        passes.passes = [
            (_GuardedLowering if step is NativeLowering else step, about)
            for step, about in passes.passes
        ]
        passes.finalize()
        return [passes]


def mangled(name: str, kinds: Any, *, abi_tags: Any = (), uid: int | None = None) -> Any:
    """Without options and modules, on which caller and callee may disagree: a recursion aborts."""
    short = name if name.startswith(".NumbaEnv") else "guarded." + name.rpartition(".")[2]
    return itanium_mangler.mangle(short, kinds, uid=uid)


@register_pass(mutates_CFG=False, analysis_only=False)
class _GuardInnerFunctions(FunctionPass):
    """numba has put a plain @njit on those that it could not inline."""

    _name = "playout_guard_inner_functions"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        for block in state.func_ir.blocks.values():
            for step in block.find_insts(ir.Assign):
                found = step.value.value if isinstance(step.value, ir.Global) else None
                if type(found) is CPUDispatcher and not is_trusted(found.__module__):
                    step.value.value = guarded(jitted(found))
        return True


class _Lower(Stoppable, CheckedIndexing):
    def _lower_call_ObjModeDispatcher(self, *call: Any) -> Any:
        runtime.call(self.builder, "disown")
        return super()._lower_call_ObjModeDispatcher(*call)


@register_pass(mutates_CFG=True, analysis_only=False)
class _GuardedLowering(NativeLowering):
    _name = "playout_guarded_lowering"
    lowering_class = _Lower

    def run_pass(self, state: Any) -> Any:
        changed = super().run_pass(state)
        runtime.admit(state.library, state.cr.fndesc, goes_on_after_failure(state))
        return changed


def goes_on_after_failure(state: Any) -> bool:
    """It has a `try`, or a ufunc or a pointer to a function, which cannot pass on an exception."""
    values = (
        step.value for one in state.func_ir.blocks.values() for step in one.find_insts(ir.Assign)
    )
    return any(
        isinstance(one, ir.Global) and one.value is exception_check for one in values
    ) or any(
        isinstance(kind, types.FunctionType) or isinstance(getattr(kind, "typing_key", 0), DUFunc)
        for kind in state.typemap.values()
    )
