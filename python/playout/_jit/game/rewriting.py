"""Spells out the Python that numba lacks or gets wrong, such as generator expressions."""

from __future__ import annotations

import ast
import copy
import types
from typing import Any

from playout._base.bytecode import enclosed_by
from playout._jit.game import library

# Each becomes a function, so that it makes no list, and stops where Python would.
_LOOPS = {
    "any": ("pass", "if _ITEM: return True", "return False"),
    "all": ("pass", "if not _ITEM: return False", "return True"),
    "sum": ("_total = 0", "_total += _ITEM", "return _total"),
    "next": ("pass", "return _ITEM", "raise StopIteration"),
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
        self._inner: dict[str, ast.arguments] = {}  # the functions that it defines
        for node in (one for step in tree.body for one in ast.walk(step)):
            match node:
                case ast.FunctionDef(name, given) | ast.Assign([ast.Name(name)], ast.Lambda(given)):
                    self._inner[name] = given

    def define(self, tree: ast.FunctionDef) -> types.FunctionType:
        tree.decorator_list, tree.returns, tree.args.defaults = [], None, []
        tree.args.kw_defaults = [None] * len(tree.args.kwonlyargs)
        for node in ast.walk(tree):
            if isinstance(node, ast.arg):
                node.annotation = None
        module = ast.fix_missing_locations(ast.Module([tree], []))
        defined: dict[str, types.FunctionType] = {}
        exec(compile(module, self._file, "exec"), self._scope, defined)
        return defined[tree.name]

    # The message of a failure comes from plain Python, so text need not be compiled.
    def visit_Raise(self, node: ast.Raise) -> ast.stmt:
        return ast.copy_location(ast.Raise(self._name_for(ValueError)), node)

    def visit_Assert(self, node: ast.Assert) -> ast.stmt:
        return ast.copy_location(ast.Assert(self.visit(node.test)), node)

    def visit_GeneratorExp(self, node: ast.GeneratorExp | ast.SetComp) -> ast.expr:
        self.generic_visit(node)
        return ast.copy_location(ast.ListComp(node.elt, node.generators), node)

    def visit_SetComp(self, node: ast.SetComp) -> ast.expr:
        items = self.visit_GeneratorExp(node)
        return ast.copy_location(ast.Call(self._name_for(set), [items], []), node)

    def visit_NamedExpr(self, node: ast.NamedExpr) -> ast.expr:
        """numba loses the value of `:=` unless it comes out of a branch."""
        self.generic_visit(node)
        node.value = ast.IfExp(self._name_for(True), node.value, copy.deepcopy(node.value))
        return node

    def visit_Call(self, node: ast.Call) -> ast.expr:
        match node.func:
            case ast.Attribute(ast.Call(ast.Name("super"), []), name):
                inherited = getattr(super(self._scope["__class__"], self._rules), name)
                node.func = self._name_for(inherited)
                node.args.insert(0, _name(self._tree.args.args[0].arg))
            case ast.Name(name) if name in self._inner:
                _without_keywords(node, self._inner[name])
            case ast.Name(name) if name not in self._scope and name not in self._locals:
                if spelt_out := self._built_in(name, node):
                    return ast.copy_location(spelt_out, node)
        self.generic_visit(node)
        return node

    def _built_in(self, name: str, call: ast.Call) -> ast.expr | None:
        """What takes the place of the call. If nothing does, it may have been changed."""
        named = {one.arg: one.value for one in call.keywords}
        match name, call.args:
            case _, [ast.GeneratorExp() as items, *rest] if name in _LOOPS and not named:
                if len(rest) <= (name == "next") and not _read_in(items) & self._inner.keys():
                    self.generic_visit(items)
                    return self._as_loop(name, items, [*map(self.visit, rest)])
            case "map" | "filter", [function, items]:
                item, result = _applied(function)
                is_map = name == "map"
                return self._listed(
                    result if is_map else item, item, items, [result] * (not is_map)
                )
            case "min" | "max", [items] if named and named.keys() <= {"key", "default"}:
                pairs = self._pairs(items, named.pop("key", None))
                best = self._name_for(library.best_or if named else library.best_by_key)
                return ast.Call(
                    best, [pairs, ast.Constant(name == "max"), *map(self.visit, named.values())], []
                )
            case "sorted", [items] if "key" in named:
                pairs = self._pairs(items, named.pop("key"))
                return ast.Call(
                    self._name_for(library.sorted_by_key),
                    [pairs, *map(self.visit, named.values())],
                    [],
                )
            case "enumerate", [items] if named.keys() == {"start"}:
                call.args, call.keywords = [items, named["start"]], []
            case "zip", _ if named.keys() == {"strict"}:
                call.keywords = []
        return None

    def _pairs(self, items: ast.expr, key: ast.expr | None) -> ast.expr:
        item, merit = _applied(key)
        return self._listed(ast.Tuple([merit, item], ast.Load()), item, items, [])

    def _listed(
        self, result: ast.expr, item: ast.Name, items: ast.expr, tests: list[ast.expr]
    ) -> ast.expr:
        clause = ast.comprehension(ast.Name(item.id, ast.Store()), items, tests, 0)
        listed = ast.fix_missing_locations(ast.copy_location(ast.ListComp(result, [clause]), items))
        self.generic_visit(listed)
        return listed

    def _as_loop(self, name: str, items: ast.GeneratorExp, default: list[ast.expr]) -> ast.expr:
        first, *_ = items.generators
        source, first.iter = first.iter, _name("_source")
        passed = sorted(_read_in(items) & self._locals - _bound_in(items))
        parameters = ", ".join(["_source", *passed, *["_default"] * len(default)])
        start, step, end = _LOOPS[name]
        lines = (
            f"def {self._tree.name}({parameters}):",
            start,
            step,
            "return _default" if default else end,
        )
        loop: Any = ast.parse("\n ".join(lines)).body[0]
        for node in ast.walk(loop):
            ast.copy_location(node, items)
        body = _Item(items.elt).visit(loop.body[1])
        for clause in reversed(items.generators):
            for condition in reversed(clause.ifs):
                body = ast.copy_location(ast.If(condition, [body], []), items)
            body = ast.copy_location(ast.For(clause.target, clause.iter, [body], []), items)
        loop.body[1] = body
        return ast.Call(
            self._name_for(self.define(loop)), [source, *map(_name, passed), *default], []
        )

    def _name_for(self, value: object) -> ast.Name:
        name = f"_made_{len(self._scope)}"
        self._scope[name] = value
        return _name(name)


class _Item(ast.NodeTransformer):
    def __init__(self, item: ast.expr) -> None:
        self._item = item

    def visit_Name(self, node: ast.Name) -> ast.expr:
        return self._item if node.id == "_ITEM" else node


def _name(name: str) -> ast.Name:
    return ast.Name(name, ast.Load())


def _applied(function: ast.expr | None) -> tuple[ast.Name, ast.expr]:
    """A name for an item, and what the function makes of it."""
    if isinstance(function, ast.Lambda) and len(function.args.args) == 1:
        return _name(function.args.args[0].arg), function.body
    if function is None or (isinstance(function, ast.Constant) and function.value is None):
        return _name("_item"), _name("_item")
    return _name("_item"), ast.Call(function, [_name("_item")], [])


def _without_keywords(call: ast.Call, given: ast.arguments) -> None:
    """numba ignores them in a call of an inner function."""
    names = [one.arg for one in given.args]
    defaults = dict(zip(reversed(names), reversed(given.defaults), strict=False))
    values = copy.deepcopy(defaults) | {one.arg: one.value for one in call.keywords}
    rest = names[len(call.args) :]
    if call.keywords and {one.arg for one in call.keywords} <= set(rest) <= values.keys():
        call.args, call.keywords = [*call.args, *(values[name] for name in rest)], []


def _read_in(tree: ast.AST) -> set[str]:
    return {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}


def _bound_in(tree: ast.AST) -> set[str]:
    return {
        node.arg if isinstance(node, ast.arg) else node.id
        for node in ast.walk(tree)
        if isinstance(node, ast.arg)
        or (isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store))
    }
