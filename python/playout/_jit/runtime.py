"""Where guarded machine code lives, and its calls of cpp/core/guards.cpp.

It has an LLVM engine of its own, in which numba's allocators note what they hand out. That covers
numba's own functions too, since each library gets a copy of those that it calls.
"""

import functools
import re
from collections.abc import Collection
from typing import Any

from llvmlite import ir
from llvmlite.binding import address_of_symbol
from numba import types
from numba.core import cgutils
from numba.core.codegen import JITCPUCodegen
from numba.core.compiler_lock import global_compiler_lock
from numba.core.environment import lookup_environment
from numba.core.errors import UnsupportedError
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys
from numba.core.runtime._nrt_python import c_helpers

from playout._base import _core
from playout._base.bytecode import is_trusted
from playout._jit import symbols

WORD = ir.IntType(64)
_ENVIRONMENT = re.compile(r"_ZN08NumbaEnv(\d+)(.*)")  # there is one for each function
_NO_MODULE = "_3cdynamic_3e"  # that of the functions which numba generates
_ALLOCATOR_PLACE = 5  # among the words of a MemInfo
_ALLOCATORS = ("MemInfo_alloc", "MemInfo_new_varsize")  # how their names begin
_GENERATORS = ("numba_get_np_random_state", "numba_get_py_random_state")
_DESTROY = c_helpers["MemInfo_call_dtor"]

symbols.register()
_core.use_numba(_DESTROY)

# For compiled code. `stop` makes the engine's call fail, whatever is caught. `finish` frees all
# that the call has allocated, and says if it was stopped.
stop = types.ExternalFunction("playout_stop", types.void())
finish = types.ExternalFunction("playout_finish", types.int64())

_guarded: dict[str, bool] = {}  # by environment: whether the function may go on after a failure


def call(builder: Any, name: str, *words: Any, attributes: tuple[str, ...] = ()) -> Any:
    """All these functions take and return words, and one that is not there is never used."""
    kind = ir.FunctionType(WORD, [WORD] * len(words))
    function = cgutils.get_or_insert_function(builder.module, kind, f"playout_{name}")
    for attribute in ("nounwind", *attributes):
        function.attributes.add(attribute)
    return builder.call(function, words)


def new_library(name: str) -> Any:
    return _engine().create_library(name)


@global_compiler_lock  # type: ignore[untyped-decorator]
def add_object_file(object_file: Any, needs: list[str]) -> Any:
    """For machine code that was made earlier. Returns the LLVM engine that has it."""
    rtsys.initialize(cpu_target.target_context)
    if not all(name.startswith(("NRT_", "llvm.")) or address_of_symbol(name) for name in needs):
        cpu_target.target_context.refresh()  # which is slow, and tells LLVM the rest of numba's
    llvm_engine = _engine()._engine._ee
    llvm_engine.add_object_file(object_file)
    return llvm_engine


def admit(library: Any, function: Any, goes_on: bool) -> None:
    """Refuses a compiled function if code of the user's has got into it unguarded."""
    _guarded[function.env_name] = goes_on
    for found in _environments(library):
        name, package = found[0], found[2][: int(found[1])]
        if name in _guarded:
            continue
        if not is_trusted(package) and package != _NO_MODULE:
            raise UnsupportedError(
                f"{function.qualname} uses an extension of numba from {package}, such as an "
                "@overload_method or an @overload of a library's function, which cannot be "
                "compiled afresh; call an @njit function instead"
            )
        if environment := lookup_environment(name):
            library.codegen.set_env(name, environment)


def may_hide_failure(function: Any) -> bool:
    """Whether a guarded function needs `finish` even if it returns. That would slow a small bot."""
    libraries = (one.library for one in function.overloads.values())
    return any(_guarded.get(found[0]) for one in libraries for found in _environments(one))


def has_draws(function: Any) -> bool:
    """Whether a guarded function may draw from `random` or `np.random`."""
    return calls_any(function, _GENERATORS)


def calls_any(function: Any, names: Collection[str]) -> bool:
    modules = (one.library._final_module for one in function.overloads.values())
    return any(one.name in names for module in modules for one in module.functions)


def _environments(library: Any) -> list[re.Match[str]]:
    library._ensure_finalized()
    names = (variable.name for variable in library._final_module.global_variables)
    return [*filter(None, map(_ENVIRONMENT.match, names))]


@functools.cache
def _engine() -> Any:
    engine = JITCPUCodegen("playout")
    library = engine.create_library("allocators")
    module = library.create_ir_module("allocators")

    def define(name: str, count: int) -> tuple[Any, Any]:
        function = ir.Function(module, ir.FunctionType(WORD, [WORD] * count), name)
        return ir.IRBuilder(function.append_basic_block()), function

    for name, address in c_helpers.items():
        if name.startswith(_ALLOCATORS) and not name.endswith("external"):
            builder, function = define(f"NRT_{name}", 2)  # none takes more
            original = builder.inttoptr(WORD(address), function.type)
            builder.ret(call(builder, "adopt", builder.call(original, function.args)))
    for name, own in ("NRT_Allocate", "allocate_buffer"), ("NRT_Free", "free_buffer"):
        builder, function = define(name, 1)
        builder.ret(call(builder, own, *function.args))
    _count_reference(*define("NRT_incref", 1), +1)
    _count_reference(*define("NRT_decref", 1), -1)
    for name in _GENERATORS:
        builder, _ = define(name, 0)
        builder.ret(call(builder, "generator"))
    library.add_ir_module(module)
    library.finalize()
    return engine


def _count_reference(builder: Any, function: Any, change: int) -> None:
    """What a call allocates stays in its thread, so it needs no lock. That pays for noting it."""
    (address,) = function.args
    with builder.if_then(cgutils.is_null(builder, address)):
        builder.ret(address)
    count = builder.inttoptr(address, WORD.as_pointer())
    allocator = builder.load(builder.gep(count, [WORD(_ALLOCATOR_PLACE)]))
    before = cgutils.alloca_once(builder, WORD)
    with builder.if_else(cgutils.is_null(builder, allocator), likely=False) as (shared, own):
        with shared:
            builder.store(builder.atomic_rmw("add", count, WORD(change), "acq_rel"), before)
        with own:
            builder.store(builder.load(count), before)
            builder.store(builder.add(builder.load(before), WORD(change)), count)
    with builder.if_then(builder.icmp_signed("==", builder.load(before), WORD(-change))):
        destroy = builder.inttoptr(WORD(_DESTROY), function.type)
        builder.call(destroy, [address])
    builder.ret(address)
