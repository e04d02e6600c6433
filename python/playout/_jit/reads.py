"""Finds what a compiled function reads of its arguments, so that only that is written.

It follows the view through numba's untyped code and into @njit helpers. Any use that it does not
know counts as reading every field.
"""

import inspect
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from numba.core import ir
from numba.core.compiler import run_frontend
from numba.core.ir_utils import find_const, get_definition, guard

from playout._base.forms import source_of

_ANY = ""


def fields_read(function: Callable[..., Any], fields: Sequence[str]) -> list[str]:
    found = set(_reads(function, 0, set()))
    return [name for name in fields if name in found or _ANY in found]


def is_read(function: Callable[..., Any], place: int) -> bool:
    return any(True for _ in _reads(function, place, set()))


def _reads(function: Callable[..., Any], place: int, seen: set[object]) -> Iterator[str]:
    """Of the parameter at `place`."""
    if (function, place) in seen:
        return
    seen.add((function, place))
    if place >= len(inspect.getfullargspec(function).args):  # it is in *arguments
        yield _ANY
        return
    code = run_frontend(function, inline_closures=True)
    steps = [step for block in code.blocks.values() for step in block.body]
    views = _names_of_parameter(steps, place)
    for step in steps:
        source = step.value if isinstance(step, ir.Assign) else step
        if isinstance(source, ir.Expr | ir.Stmt) and views & {v.name for v in source.list_vars()}:
            yield from _reads_in(code, source, views, seen)


def _names_of_parameter(steps: Sequence[Any], place: int) -> set[str]:
    copies = [(step.target.name, step.value) for step in steps if isinstance(step, ir.Assign)]
    names = {name for name, value in copies if isinstance(value, ir.Arg) and value.index == place}
    aliases = [(name, value.name) for name, value in copies if isinstance(value, ir.Var)]
    while more := {name for name, original in aliases if original in names} - names:
        names |= more
    return names


def _reads_in(code: Any, use: Any, views: set[str], seen: set[object]) -> Iterator[str]:
    operation = use.op if isinstance(use, ir.Expr) else None
    if operation == "getattr":
        yield use.attr
    elif operation == "getitem" and isinstance(key := guard(find_const, code, use.index), str):
        yield key
    elif operation == "call" and use.vararg is None and (helper := _helper(code, use.func)):
        names = list(inspect.signature(helper).parameters)
        passed = [*enumerate(use.args), *((names.index(key), var) for key, var in use.kws)]
        for place, variable in passed:
            if variable.name in views:
                yield from _reads(helper, place, seen)
    else:
        yield _ANY


def _helper(code: Any, variable: Any) -> Any:
    """The source of the compiled function that is called, if its parameters all have names."""
    found = guard(get_definition, code, variable)
    if not isinstance(found, ir.Global | ir.FreeVar):
        return None
    helper = source_of(found.value)
    return None if helper is found.value or inspect.getfullargspec(helper).varargs else helper
