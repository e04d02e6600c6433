"""What a function's bytecode refers to."""

import dis
import functools
import inspect
import sys
import types
from collections.abc import Iterator
from pathlib import Path

_STANDARD_LIBRARY = str(Path(dis.__file__).parent)


def is_trusted(module: str | None) -> bool:
    """Whether a module's code stays the same, and is compiled as its makers have seen fit."""
    package = (module or "").partition(".")[0]
    if package in sys.stdlib_module_names:  # unless a file of the user's has that name
        file = getattr(sys.modules.get(package), "__file__", None)
        return file is None or file.startswith(_STANDARD_LIBRARY)
    return package in ("numba", "numpy", "playout") and not f"{module}.".startswith(
        "playout.examples."
    )


def names_in(code: types.CodeType, *instructions: str) -> Iterator[str]:
    """The arguments of these instructions, also in the functions that the code defines."""
    yield from (step.argval for step in dis.get_instructions(code) if step.opname in instructions)
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from names_in(constant, *instructions)


def global_names(code: types.CodeType) -> Iterator[str]:
    return names_in(code, "LOAD_GLOBAL", "LOAD_NAME")


def reads_last_argument(code: types.CodeType) -> bool:
    if code.co_flags & inspect.CO_VARARGS:
        return True
    last = code.co_varnames[code.co_argcount - 1]
    used = (step.argval for step in dis.get_instructions(code) if "FAST" in step.opname)
    pairs = (names if isinstance(names, tuple) else (names,) for names in used)
    return last in code.co_cellvars or any(last in names for names in pairs)


def enclosed_by(function: types.FunctionType) -> dict[str, object]:
    """The values of its closure by name, in order, without those that are not set yet."""
    cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
    return {name: cell.cell_contents for name, cell in cells if cell != types.CellType()}


@functools.lru_cache(maxsize=4096)
def dotted_names(code: types.CodeType) -> frozenset[tuple[str, ...]]:
    """Each global or enclosed name that is read, with the attributes that follow it."""
    found: list[list[str]] = []
    dotted: list[str] = []
    for step in dis.get_instructions(code):
        if step.opname in ("LOAD_GLOBAL", "LOAD_DEREF"):
            found.append(dotted := [step.argval])
        elif step.opname in ("LOAD_ATTR", "LOAD_METHOD"):
            dotted.append(step.argval)
        elif step.opname != "EXTENDED_ARG":
            dotted = []
    inner = (dotted_names(one) for one in code.co_consts if isinstance(one, types.CodeType))
    return frozenset(map(tuple, found)).union(*inner)
