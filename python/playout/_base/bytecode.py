"""What a function's bytecode refers to."""

import dis
import types
from collections.abc import Iterator


def names_in(code: types.CodeType, *instructions: str) -> Iterator[str]:
    """The arguments of these instructions, also in the functions that the code defines."""
    yield from (step.argval for step in dis.get_instructions(code) if step.opname in instructions)
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from names_in(constant, *instructions)


def global_names(code: types.CodeType) -> Iterator[str]:
    return names_in(code, "LOAD_GLOBAL", "LOAD_NAME")
