"""Joins a game's methods and entries into one module, and makes an object file of it."""

import contextlib
import warnings
from collections.abc import Iterator
from typing import Any

import llvmlite.binding as llvm
from llvmlite import ir
from numba.core import cgutils, codegen
from numba.core.compiler_lock import global_compiler_lock
from numba.core.environment import lookup_environment
from numba.core.errors import NumbaWarning
from numba.core.registry import cpu_target

from playout._jit.cache import ObjectFile
from playout._jit.game.emitting import POINTER, STORES
from playout._jit.game.entries import EntryWriter
from playout._jit.game.program import Program
from playout._jit.objects import ADDRESS, ENVIRONMENT, needs_of
from playout._jit.runtime import WORD, call
from playout._model.schema import Entry, Schema

_READERS = Entry.ACTS, Entry.LEGAL, Entry.SCORE, Entry.RATE
# numba's functions for lists and sets, and those in cpp/foreign/lists.cpp that take their place.
_LISTS = {
    "NRT_MemInfo_new_varsize_dtor": "playout_new_list",
    "NRT_MemInfo_varsize_alloc": "playout_allocate_items",
    "NRT_MemInfo_varsize_realloc": "playout_resize_items",
    "NRT_MemInfo_varsize_free": "playout_free_items",
}


def compile_rules(declared: Schema, prefix: str) -> tuple[ObjectFile, dict[str, Any]]:
    """Also returns the Python objects that the code needs, by symbol. Only printing needs any."""
    with global_compiler_lock, warnings.catch_warnings(action="ignore", category=NumbaWarning):
        program = Program(declared)
        cpu_target.typing_context.refresh()
        cpu_target.target_context.refresh()
        library = program.codegen.create_library("entries")
        context = cpu_target.target_context.subtarget(enable_nrt=True)
        with context.push_code_library(library):
            names, writers = _write_entries(program, context, library, prefix)
        return _object_file(program, library, names, writers)


def _write_entries(
    program: Program, context: Any, library: Any, prefix: str
) -> tuple[list[str], int]:
    module = library.create_ir_module("entries")
    absent = {Entry.IMAGINE, Entry.RATE} - {
        Entry[name.upper()] for name in program.schema.own_hooks - {"tie_break"}
    }
    written = {
        entry: EntryWriter(program, context, module, entry)
        for entry in Entry
        if entry not in absent
    }
    writers = sum(
        1 << entry for entry in _READERS if entry in written and _stores(written[entry].called)
    )
    if writers & ~(1 << Entry.RATE):  # it would not see that the state is changed
        del written[Entry.PLAY]
    names = [f"{prefix}_{entry.name.lower()}" if entry in written else "" for entry in Entry]
    for entry, writer in written.items():
        writer.finish(names[entry])
    _count_references(module)
    library.add_ir_module(module)
    return names, writers


def _stores(called: list[Any]) -> bool:
    return any(
        one.name == STORES for made in called for one in made.library._final_module.global_variables
    )


def _count_references(module: Any) -> None:
    """No object of the rules outlives a call, or leaves its thread. So these need no lock."""
    for name, change in ("NRT_incref", 1), ("NRT_decref", -1):
        function = cgutils.get_or_insert_function(
            module, ir.FunctionType(ir.VoidType(), [POINTER]), name
        )
        builder = ir.IRBuilder(function.append_basic_block())
        count = builder.bitcast(function.args[0], WORD.as_pointer())
        with builder.if_then(cgutils.is_not_null(builder, count)):
            builder.store(builder.add(builder.load(count), WORD(change)), count)
            if change < 0:
                with builder.if_then(cgutils.is_null(builder, builder.load(count))):
                    call(builder, "destroy", builder.ptrtoint(count, WORD))
        builder.ret_void()


def _object_file(
    program: Program, library: Any, names: list[str], writers: int
) -> tuple[ObjectFile, dict[str, Any]]:
    module = library._final_module
    parts = [*reversed(program.codegen.libraries), *library._linking_libraries]
    # A function is taken only once it is needed, which with mutual recursion may be late.
    while (needed := {one.name for one in module.functions if one.is_declaration}) and (
        found := next((part for part in parts if needed & _defined_in(part)), None)
    ):
        module.link_in(found._get_module_for_linking(), preserve=True)
    prints = any(
        one.name == "PySys_FormatStdout" or one.name == "PySys_WriteStdout"
        for one in module.functions
    )
    for function in module.functions:
        if function.name in _LISTS:
            function.name = _LISTS[function.name]
        elif not function.is_declaration and function.name not in names:
            function.linkage = llvm.Linkage.internal
    shared = [
        one.name for one in module.global_variables if prints and one.name.startswith(ENVIRONMENT)
    ]
    for variable in module.global_variables:
        if not variable.is_declaration and variable.name not in shared:
            # An address of this process is dropped if it is unused, and otherwise keeps its name.
            is_address = variable.name.startswith(ADDRESS)
            variable.linkage = llvm.Linkage.linkonce_any if is_address else llvm.Linkage.internal
    module.verify()
    with _joining_conditions():
        codegen.JITCodeLibrary._optimize_final_module(library)
    module = library._final_module
    has_addresses = any(one.name.startswith(ADDRESS) for one in module.global_variables)
    needs = needs_of(module)
    code = program.codegen._tm.emit_object(module)
    environments = {
        name: program.codegen.environments.get(name) or lookup_environment(name) for name in shared
    }
    return ObjectFile(code, names, writers, needs, not (prints or has_addresses)), environments


@contextlib.contextmanager
def _joining_conditions() -> Iterator[None]:
    """Lets `a and b and c` become one branch, since in random play each would be a toss-up.

    The setting is for the whole process, and before LLVM 15 it cannot be taken back.
    """
    can_set = llvm.llvm_version_info >= (15,)
    if can_set:
        llvm.set_option("playout", "-bonus-inst-threshold=8")
    try:
        yield
    finally:
        if can_set:
            llvm.set_option("playout", "-bonus-inst-threshold=1")


def _defined_in(library: Any) -> set[str]:
    return {one.name for one in library._final_module.functions if not one.is_declaration}
