"""A function's syntax tree, and a text that says what the function does and nothing else."""

from __future__ import annotations
import __future__

import ast
import contextlib
import copy
import dis
import functools
import linecache
import tokenize
import types
import warnings
from collections.abc import Iterator
from typing import Any, TypeAlias

from playout._base.bytecode import global_names

Tree: TypeAlias = ast.FunctionDef | ast.Lambda

# How a method is looked up depends on what else was compiled along with the call.
_IGNORED = {"PUSH_NULL", "NOP", "EXTENDED_ARG", "NOT_TAKEN"}
_WITHOUT_EFFECT = {
    "annotation",
    "returns",
    "decorator_list",
    "type_comment",
    "type_params",
    "ctx",
    "kind",
}


def code_of(function: types.FunctionType) -> types.CodeType:
    """As it was written. In a file of tests, pytest has rewritten each assert."""
    code = function.__code__
    if any(name.startswith("@py") for name in global_names(code)):
        for written, _ in _namesakes(code):
            if (written.co_firstlineno, written.co_freevars) == (
                code.co_firstlineno,
                code.co_freevars,
            ):
                return written
    return code


def tree_of(code: types.CodeType) -> Tree | None:
    """None unless its file has the very source that it was compiled from."""
    steps = steps_of(code)
    for written, tree in _namesakes(code):
        if steps_of(written) == steps:
            moved_by = code.co_firstlineno - written.co_firstlineno
            return ast.increment_lineno(copy.deepcopy(tree), moved_by)
    return None


def _namesakes(code: types.CodeType) -> Iterator[tuple[types.CodeType, Tree]]:
    """The functions of that name in its file, from the nearest on."""
    flags = code.co_flags & __future__.annotations.compiler_flag
    for source in _sources_of(code.co_filename):
        found = _functions_in(source, code.co_filename, flags).get(code.co_name, [])
        yield from sorted(found, key=lambda one: abs(one[0].co_firstlineno - code.co_firstlineno))


def _sources_of(file: str) -> Iterator[str]:
    """As it is now, and as Python remembers it, which is all that a notebook has."""
    with contextlib.suppress(OSError, SyntaxError, ValueError), tokenize.open(file) as text:
        yield text.read()
    yield "".join(linecache.getlines(file))


def meaning_of(code: types.CodeType, tree: Tree | None) -> str:
    """Comments, docstrings and annotations are left out, and with a tree, Python's version too."""
    return repr(steps_of(code) if tree is None else (_parts(tree.args), _parts(tree.body)))


def steps_of(code: types.CodeType) -> list[Any]:
    def argument(step: dis.Instruction) -> object:
        if isinstance(step.argval, types.CodeType):
            return steps_of(step.argval)
        if step.opcode in dis.hasjrel:
            return sum(offset < step.argval for offset in offsets)
        return (
            sorted(map(repr, step.argval))
            if isinstance(step.argval, frozenset)
            else repr(step.argval)
        )

    steps = [step for step in dis.get_instructions(code) if step.opname not in _IGNORED]
    offsets = [step.offset for step in steps]
    names = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
    return [names, *((step.opname.replace("METHOD", "ATTR"), argument(step)) for step in steps)]


@functools.lru_cache(maxsize=16)
def _functions_in(
    source: str, file: str, flags: int
) -> dict[str, list[tuple[types.CodeType, Tree]]]:
    try:
        with warnings.catch_warnings(action="ignore"):
            module = ast.parse(source)
            whole = compile(module, file, "exec", flags, dont_inherit=True)
    except (SyntaxError, ValueError):
        return {}
    trees: dict[tuple[str, int], list[Tree]] = {}
    for node in ast.walk(module):
        if isinstance(node, ast.FunctionDef | ast.Lambda):
            first = min(one.lineno for one in (node, *getattr(node, "decorator_list", ())))
            trees.setdefault((getattr(node, "name", "<lambda>"), first), []).append(node)
    found: dict[str, list[tuple[types.CodeType, Tree]]] = {}
    for code in _codes_in(whole):
        if len(same := trees.get((code.co_name, code.co_firstlineno), [])) == 1:
            found.setdefault(code.co_name, []).append((code, same[0]))
    return found


def _codes_in(code: types.CodeType) -> Iterator[types.CodeType]:
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield constant
            yield from _codes_in(constant)


def _parts(node: Any) -> Any:
    match node:
        case list():
            return [_parts(one) for one in node if not _is_remark(one)]
        case ast.AnnAssign(target=target, value=ast.expr() as value):
            return _parts(ast.Assign([target], value))
        case ast.Constant():
            return repr(node.value)
        case ast.AST():
            fields = (
                (name, value)
                for name, value in ast.iter_fields(node)
                if name not in _WITHOUT_EFFECT
            )
            return type(node).__name__, [
                (name, _parts(value)) for name, value in fields if value not in (None, [])
            ]
    return node


def _is_remark(node: object) -> bool:
    return isinstance(node, ast.Pass) or (
        isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    )
