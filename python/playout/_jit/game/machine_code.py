"""The machine code of a game, from the cache or from the compiler, loaded into this process."""

import ctypes
import functools
from typing import Any

import llvmlite.binding as llvm

from playout._jit import symbols
from playout._jit.game import cache
from playout._model.schema import Schema

_loaded: dict[str, tuple[list[int], int, object]] = {}  # with what the code refers to


def machine_code(declared: Schema, digest: str) -> tuple[list[int], int]:
    """The address of each entry, or 0, and the entries that should only read but may store."""
    key = cache.key_of(digest, declared.fields, declared.state_size)
    if key not in _loaded:
        made = cache.read(key)
        environments: dict[str, Any] = {}
        if made is None:
            from playout._jit.game.linking import compile_rules

            made, environments = compile_rules(declared, f"rules_{key}")
            if made.can_be_kept:
                cache.write(key, made)
        _loaded[key] = _load(made, environments), made.writers, (environments, declared)
    return _loaded[key][:2]


def _load(made: cache.ObjectFile, environments: dict[str, Any]) -> list[int]:
    symbols.register()
    object_file = llvm.ObjectFileRef.from_data(made.code)
    if made.needs_numba:
        from playout._jit import runtime

        engine = runtime.add_object_file(object_file)
    else:
        engine = _bare_engine()
        engine.add_object_file(object_file)
    engine.finalize_object()
    for name, environment in environments.items():
        if environment is not None and (address := engine.get_global_value_address(name)):
            ctypes.c_void_p.from_address(address).value = id(environment)
    return [(name and engine.get_function_address(name)) or 0 for name in made.entries]


@functools.cache
def _bare_engine() -> Any:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    machine = llvm.Target.from_triple(llvm.get_process_triple()).create_target_machine(jit=True)
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), machine)
    ctypes.pythonapi.Py_IncRef(
        ctypes.py_object(engine)
    )  # a daemon thread may still be playing while Python shuts down
    return engine
