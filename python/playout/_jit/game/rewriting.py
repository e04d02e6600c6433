"""Spells out the Python that numba lacks: generator expressions, `key=`, `:=` and `super()`."""

from __future__ import annotations

import ast
import copy
import types
from typing import Any

from playout._base.bytecode import enclosed_by
from playout._jit.game import library

# Each is a loop of its own, so that it makes no list, and stops where Python would.
_LOOPS = {
    "any": ("pass", "if ITEM: return True", "return False"),
    "all": ("pass", "if not ITEM: return False", "return True"),
    "sum": ("_total = 0", "_total += ITEM", "return _total"),
    "next": ("pass", "return ITEM", "raise StopIteration"),
}


def rewritten(function: types.FunctionType, rules: type) -> types.FunctionType:
    """The function itself if it needs nothing, or if its source is not known."""
    tree = vars(function).get("_tree")
    if not isinstance(tree, ast.FunctionDef):
        return function
    rewriter = _Rewriter(function, tree, rules)
    changed = rewriter.visit(copy.deepcopy(tree))
    if ast.dump(changed) == ast.dump(tree):
        return function
    made = rewriter.define(changed)
    made.__defaults__, made.__kwdefaults__ = function.__defaults__, function.__kwdefaults__
    return made


class _Rewriter(ast.NodeTransformer):
    def __init__(self, function: types.FunctionType, tree: ast.FunctionDef, rules: type) -> None:
        self._file, self._tree, self._rules = function.__code__.co_filename, tree, rules
        self._scope = function.__globals__ | enclosed_by(function)
        self._locals = _bound_in(tree)

    def define(self, tree: ast.FunctionDef) -> types.FunctionType:
        tree.decorator_list, tree.returns, tree.args.defaults = [], None, []
        tree.args.kw_defaults = [None] * len(tree.args.kwonlyargs)
        for parameter in ast.walk(tree.args):
            if isinstance(parameter, ast.arg):
                parameter.annotation = None
        defined: dict[str, types.FunctionType] = {}
        exec(
            compile(ast.fix_missing_locations(ast.Module([tree], [])), self._file, "exec"),
            self._scope,
            defined,
        )
        return defined[tree.name]

    def visit_GeneratorExp(self, node: ast.GeneratorExp) -> ast.expr:
        self.generic_visit(node)
        return ast.copy_location(ast.ListComp(node.elt, node.generators), node)

    def visit_NamedExpr(self, node: ast.NamedExpr) -> ast.expr:
        """numba loses the value of `:=` unless it comes out of a branch."""
        self.generic_visit(node)
        node.value = ast.IfExp(self._name_for(True), node.value, copy.deepcopy(node.value))
        return node

    def visit_Call(self, node: ast.Call) -> ast.expr:
        named = {one.arg: one.value for one in node.keywords}
        match node:
            case ast.Call(ast.Attribute(ast.Call(ast.Name("super"), []), name)):
                inherited = getattr(super(self._scope["__class__"], self._rules), name)
                node.func = self._name_for(inherited)
                node.args.insert(0, ast.Name(self._tree.args.args[0].arg, ast.Load()))
            case ast.Call(ast.Name(name)) if name in self._scope or name in self._locals:
                pass
            case ast.Call(ast.Name(name), [ast.GeneratorExp() as items, *rest], []) if (
                name in _LOOPS and len(rest) <= (name == "next")
            ):
                self.generic_visit(items)
                return self._as_loop(name, items, [*map(self.visit, rest)])
            case ast.Call(ast.Name("min" | "max" as name), [items]) if named and named.keys() <= {
                "key",
                "default",
            }:
                node.func = self._name_for(
                    library.best_or if "default" in named else library.best_by_key
                )
                node.args = [
                    _pairs(items, named.pop("key", None)),
                    ast.Constant(name == "max"),
                    *named.values(),
                ]
                node.keywords = []
            case ast.Call(ast.Name("sorted"), [items]) if "key" in named:
                node.func, node.args = (
                    self._name_for(library.sorted_by_key),
                    [_pairs(items, named["key"])],
                )
                node.keywords = [one for one in node.keywords if one.arg != "key"]
        self.generic_visit(node)
        return node

    def _as_loop(self, name: str, items: ast.GeneratorExp, default: list[ast.expr]) -> ast.expr:
        read = {one.id for one in ast.walk(items) if isinstance(one, ast.Name)}
        passed = sorted(read & self._locals - _bound_in(items))
        parameters = ", ".join(["_source", *passed, *["_default"] * len(default)])
        start, step, end = _LOOPS[name]
        text = f"def {self._tree.name}({parameters}):\n {start}\n {step}\n {'return _default' if default else end}"
        loop: Any = ast.parse(text).body[0]
        for node in ast.walk(loop):
            ast.copy_location(node, items)
        body = _Item(items.elt).visit(loop.body[1])
        for clause in reversed(items.generators):
            for condition in reversed(clause.ifs):
                body = ast.copy_location(ast.If(condition, [body], []), items)
            source = (
                ast.Name("_source", ast.Load()) if clause is items.generators[0] else clause.iter
            )
            body = ast.copy_location(ast.For(clause.target, source, [body], []), items)
        loop.body[1] = body
        arguments = [
            items.generators[0].iter,
            *(ast.Name(one, ast.Load()) for one in passed),
            *default,
        ]
        return ast.copy_location(ast.Call(self._name_for(self.define(loop)), arguments, []), items)

    def _name_for(self, value: object) -> ast.Name:
        name = f"_made_{len(self._scope)}"
        self._scope[name] = value
        return ast.Name(name, ast.Load())


class _Item(ast.NodeTransformer):
    def __init__(self, item: ast.expr) -> None:
        self._item = item

    def visit_Name(self, node: ast.Name) -> ast.expr:
        return self._item if node.id == "ITEM" else node


def _pairs(items: ast.expr, key: ast.expr | None) -> ast.expr:
    """[(key(item), item) for item in items]"""
    name = key.args.args[0].arg if isinstance(key, ast.Lambda) else "_item"
    item = ast.Name(name, ast.Load())
    merit = (
        item
        if key is None
        else key.body
        if isinstance(key, ast.Lambda)
        else ast.Call(key, [item], [])
    )
    clause = ast.comprehension(ast.Name(name, ast.Store()), items, [], 0)
    return ast.copy_location(ast.ListComp(ast.Tuple([merit, item], ast.Load()), [clause]), items)


def _bound_in(tree: ast.AST) -> set[str]:
    return {
        node.arg if isinstance(node, ast.arg) else node.id
        for node in ast.walk(tree)
        if isinstance(node, ast.arg)
        or (isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store))
    }
