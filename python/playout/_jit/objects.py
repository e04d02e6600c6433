"""Object files: what they need, and how they are loaded into this process."""

import ctypes
import functools
from typing import Any

import llvmlite.binding as llvm

from playout._jit import symbols
from playout._jit.cache import ObjectFile

# How the names of numba's global variables begin: for an address in this process, and for the
# Python objects of a function.
ADDRESS = "numba.dynamic.globals"
ENVIRONMENT = "_ZN08NumbaEnv"


def _outside_names(module: Any) -> list[str]:
    return [one.name for one in (*module.functions, *module.global_variables) if one.is_declaration]


def needs_of(module: Any) -> list[str]:
    names = _outside_names(module)
    return [name for name in names if not name.startswith(("playout_", "llvm.")) or "pow" in name]


def is_tied_to_this_process(module: Any) -> bool:
    """By an address, by Python objects, or by a function of numba's in another module."""
    variables = (one.name for one in module.global_variables)
    return any(name.startswith((ADDRESS, ENVIRONMENT, ".numba")) for name in variables) or any(
        name.startswith("_ZN") for name in _outside_names(module)
    )


def load(made: ObjectFile, environments: dict[str, Any]) -> list[int]:
    """The address of each entry, or 0. An object file is loaded once at most."""
    symbols.register()
    object_file = llvm.ObjectFileRef.from_data(made.code)
    if made.needs:
        from playout._jit import runtime

        engine = runtime.add_object_file(object_file, made.needs)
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
