"""Writes docs/reference.md from the docstrings, and docs/commands.md from the command's help.

Run `python tools/write_reference.py` with this checkout installed. Signatures are read from the
source and the stubs, because what `inspect` prints differs between versions of Python and NumPy.
"""

import ast
import copy
import inspect
import json
import re
import textwrap
import typing
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import typer

import playout
from playout.cli._app import app

ROOT = Path(__file__).parents[1]
RENEW = "python tools/write_reference.py"
CODE_WIDTH = 88
TEXT_WIDTH = 100
MODULES = ["playout", "playout.arena", "playout.learn", "playout.rl", "playout.gops"]
# Each section's names, and the guides that explain them.
SECTIONS = {
    "Games and positions": ("load games Game State View Rng BatchRng", "simulate"),
    "Playing games": ("simulate Result replay load_record Record", "simulate looking"),
    "Bots and advice": (
        "bot Bot batched compiled factory advise Advice Opinion",
        "write-a-bot values advice",
    ),
    "Comparing bots": (
        "compare Comparison tournament load_tournament Tournament Standing Highlight Forfeit",
        "arena test-a-change arena-runs",
    ),
    "Finding a bot's faults": ("check Check review Review Loss Mistake", "arena review"),
    "Tuning and training": ("tune Tuning train load_model Model", "tuning learning"),
    "Data sets": ("collect load_data DataSet Batches Batch", "data"),
    "Reinforcement learning": (
        "rl.aec_env rl.parallel_env rl.gym_env rl.vector_env rl.sb3_env rl.policy_bot",
        "rl",
    ),
    "Solving GOPS": ("gops.solve gops.load_solution gops.Solution gops.exploitability", "solver"),
    "Errors and versions": ("InputError BotError build_info __version__", "simulate"),
}
MADE_BY_USERS = {"Rng"}  # other classes come from a function, so their constructors are left out
SPECIAL_METHODS = {"__call__", "__getitem__", "__iter__", "__len__"}
PLACEHOLDERS = {int: "INTEGER", float: "NUMBER", str: "TEXT", Path: "PATH"}

REFERENCE_INTRO = """\
# Python reference

Every public name, with its signature and its docstring. Names are written as they follow
`playout.`, so `load` is `playout.load`, and `rl.gym_env` is `playout.rl.gym_env`. The names of
`playout.arena` and `playout.learn` are all in `playout` too, and are listed once.

Where a class shows no constructor, you get its objects from playout's functions and methods.
"""
COMMANDS_INTRO = """\
# Commands

Every command of `playout`, with its arguments and flags. `playout COMMAND --help` prints the same
in the terminal. Square brackets mark what may be left out, and `...` what may be repeated.
"""


@dataclass(frozen=True)
class Source:
    """A module of the package, as it is written."""

    lines: list[str]
    tree: ast.Module
    is_stub: bool


@cache
def source_of(module: str) -> Source | None:
    stem = ROOT.joinpath("python", *module.split("."))
    for path in (stem / "__init__.py", stem.with_suffix(".py"), stem.with_suffix(".pyi")):
        if path.is_file():
            text = path.read_text(encoding="utf-8")
            return Source(text.split("\n"), ast.parse(text), path.suffix == ".pyi")
    return None


def statements(body: list[ast.stmt]) -> Iterator[ast.stmt]:
    for node in body:
        yield from statements(node.body) if isinstance(node, ast.If | ast.Try) else [node]


def definition(source: Source | None, name: str) -> tuple[Source, ast.stmt] | None:
    """Follows imports to the statement that defines a name; None if it is another library's."""
    if source is None:
        return None
    for node in statements(source.tree.body):
        match node:
            case ast.ImportFrom(module=str(module), names=aliases):
                for alias in aliases:
                    if name == (alias.asname or alias.name):
                        if inner := source_of(f"{module}.{alias.name}"):
                            return inner, node
                        return definition(source_of(module), alias.name)
            case (
                ast.FunctionDef(name=defined)
                | ast.ClassDef(name=defined)
                | ast.AnnAssign(target=ast.Name(id=defined))
                | ast.Assign(targets=[ast.Name(id=defined)])
            ) if defined == name:
                return source, node
    return None


def public_names() -> list[str]:
    """As they follow `playout.`; a name that two modules export is there once, by the shorter."""
    found: dict[ast.stmt, str] = {}
    for module in MODULES:
        match definition(source_of(module), "__all__"):
            case (source, ast.Assign(value=exported)):
                for name in ast.literal_eval(exported):
                    _, node = definition(source, name)
                    found.setdefault(node, f"{module}.{name}".removeprefix("playout."))
    return list(found.values())


class SpellOut(ast.NodeTransformer):
    """Replaces the package's aliases and constants, which users cannot import, by their values."""

    def __init__(self, source: Source) -> None:
        self.source = source

    def visit_Name(self, node: ast.Name) -> ast.expr:
        match definition(self.source, node.id):
            case (_, ast.Assign(value=ast.Call(func=ast.Name(id="TypeVar")))):
                return ast.Name(node.id.lstrip("_"))
            case (source, ast.Assign(value=value) | ast.AnnAssign(value=ast.expr() as value)):
                return ast.Name(spelled(source, value))
        return node

    def visit_Attribute(self, node: ast.Attribute) -> ast.expr:
        if isinstance(node.value, ast.Name):
            match definition(self.source, node.value.id):
                case (module, ast.ImportFrom()):
                    return SpellOut(module).visit_Name(ast.Name(node.attr))
        return node

    def visit_Constant(self, node: ast.Constant) -> ast.expr:
        return ast.Name(json.dumps(node.value)) if isinstance(node.value, str) else node


def spelled(source: Source, node: ast.expr) -> str:
    return ast.unparse(SpellOut(source).visit(copy.deepcopy(node)))


def parameters(source: Source, arguments: ast.arguments) -> Iterator[str]:
    def shown(one: ast.arg, default: ast.expr | None = None) -> str:
        annotation = f": {spelled(source, one.annotation)}" if one.annotation else ""
        return one.arg + annotation + (f" = {spelled(source, default)}" if default else "")

    positional = [*arguments.posonlyargs, *arguments.args]
    defaults = dict(zip(reversed(positional), reversed(arguments.defaults), strict=False))
    for one in positional:
        if one.arg != "self" and not one.arg.startswith("_"):
            yield shown(one, defaults.get(one))
            if [one] == arguments.posonlyargs[-1:]:
                yield "/"
    keywords = zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True)
    by_name = [shown(one, default) for one, default in keywords if not one.arg.startswith("_")]
    if arguments.vararg or by_name:
        yield "*" + (shown(arguments.vararg) if arguments.vararg else "")
    yield from by_name
    if arguments.kwarg:
        yield "**" + shown(arguments.kwarg)


def signature(source: Source, node: ast.FunctionDef, name: str) -> str:
    listed = list(parameters(source, node.args))
    has_result = node.returns is not None and node.name != "__init__"
    result = f" -> {spelled(source, node.returns)}" if has_result else ""
    if len(line := f"{name}({', '.join(listed)}){result}") <= CODE_WIDTH:
        return line
    return "\n".join([f"{name}(", *(f"    {one}," for one in listed), f"){result}"])


def fenced(code: str, language: str) -> str:
    return f"```{language}\n{code}\n```"


def escaped(text: str) -> str:
    """Plain text with `code` in it, as one line of Markdown."""
    pieces = re.split(r"(`[^`]*`)", " ".join(text.split()))
    for place in range(0, len(pieces), 2):
        pieces[place] = re.sub(r"[*|]|\b_", r"\\\g<0>", pieces[place]).replace("<", "&lt;")
    return "".join(pieces)


def wrapped(line: str, indent: str = "") -> str:
    """Never breaks before a word that would open a list, a quote or a heading."""
    glued = re.sub(r" (?=[-+>#]|\d+[.)])", "\0", line)
    lines = textwrap.wrap(
        glued, TEXT_WIDTH, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False
    )
    return "\n".join(lines).replace("\0", " ")


def paragraphs(docstring: str | None) -> Iterator[str]:
    for one in filter(None, inspect.cleandoc(docstring or "").split("\n\n")):
        if one.startswith(("    ", ">>>")):
            yield fenced(textwrap.dedent(one), "py")
        elif one.startswith("- "):
            yield bullets(map(escaped, re.split("(?m)^- ", one)[1:]))
        else:
            yield wrapped(escaped(one))


def bullets(items: Iterable[str]) -> str:
    return "\n".join(wrapped(f"- {item}", indent="  ") for item in items)


def table(heads: list[str], rows: list[list[str]]) -> str:
    lines = [f"| {' | '.join(' '.join(cell.split()) for cell in row)} |" for row in (heads, *rows)]
    return "\n".join([lines[0], "|---" * len(heads) + "|", *lines[1:]])


def docstring(source: Source, node: ast.FunctionDef | ast.ClassDef, name: str) -> str:
    if not source.is_stub:
        return ast.get_docstring(node) or ""
    native: Any = playout
    for part in name.split("."):
        native = getattr(native, part)
    return re.sub(r"\A\w+\(self.*\n*", "", native.__doc__ or "")  # pybind11 adds a signature


def comment(source: Source, node: ast.stmt) -> str:
    """What is said of a field: at the end of its line, or else in the lines right above it."""
    last = source.lines[(node.end_lineno or node.lineno) - 1]
    text = last.encode()[node.end_col_offset :].decode().strip().removeprefix("#").strip()
    if not text:
        for line in reversed(source.lines[: node.lineno - 1]):
            if not line.lstrip().startswith("#"):
                break
            text = f"{line.strip(' #')} {text}".strip()
    return text and text[0].upper() + text[1:].removesuffix(".") + "."


def is_property(node: ast.FunctionDef) -> bool:
    return any(ast.unparse(one).endswith("property") for one in node.decorator_list)


def attributes(source: Source, cls: ast.ClassDef) -> dict[str, tuple[ast.expr | None, str]]:
    """The type and description of each field and property, and of whatever `__init__` sets."""
    found: dict[str, tuple[ast.expr | None, str]] = {}
    for node in cls.body:
        match node:
            case ast.AnnAssign(target=ast.Name(id=name)):
                found[name] = node.annotation, comment(source, node)
            case ast.FunctionDef(name=name) if is_property(node):
                found[name] = node.returns, docstring(source, node, f"{cls.name}.{name}")
            case ast.FunctionDef(name="__init__", args=arguments):
                types = {one.arg: one.annotation for one in arguments.args + arguments.kwonlyargs}
                for line in statements(node.body):
                    match line:
                        case ast.AnnAssign(target=ast.Attribute(ast.Name(id="self"), name)):
                            found.setdefault(name, (line.annotation, comment(source, line)))
                        case ast.Assign(targets=[ast.Attribute(ast.Name(id="self"), name)]):
                            found.setdefault(name, (types.get(name), comment(source, line)))
    return {name: one for name, one in found.items() if not name.startswith("_")}


def methods(cls: ast.ClassDef) -> dict[str, list[ast.FunctionDef]]:
    """The definitions of each public method: any overloads, and last the one that runs."""
    found: dict[str, list[ast.FunctionDef]] = {}
    for node in cls.body:
        match node:
            case ast.FunctionDef(name=name) if name in SPECIAL_METHODS or name[0] != "_":
                found.setdefault(name, []).append(node)
    return {name: nodes for name, nodes in found.items() if not is_property(nodes[0])}


def class_entry(source: Source, cls: ast.ClassDef, name: str) -> Iterator[str]:
    yield f"### class `{name}`"
    for node in cls.body:
        if name in MADE_BY_USERS and isinstance(node, ast.FunctionDef) and node.name == "__init__":
            yield fenced(signature(source, node, name), "py")
    yield from paragraphs(docstring(source, cls, name))
    for base in cls.bases:
        if definition(source, ast.unparse(base)) is None:
            yield f"A subclass of `{spelled(source, base)}`."
    items = []
    for key, (annotation, text) in attributes(source, cls).items():
        kind = f" (`{spelled(source, annotation)}`)" if annotation else ""
        items.append(f"**`{key}`**{kind}" + (f": {escaped(text)}" if text else ""))
    if items:
        yield bullets(items)
    for key, nodes in methods(cls).items():
        yield f"#### `{cls.name}.{key}`"
        yield fenced("\n".join(signature(source, one, key) for one in nodes[:-1] or nodes), "py")
        yield from paragraphs(docstring(source, nodes[-1], f"{name}.{key}"))


def entry(name: str) -> Iterator[str]:
    module, _, key = f"playout.{name}".rpartition(".")
    match definition(source_of(module), key):
        case (source, ast.ClassDef() as cls):
            yield from class_entry(source, cls, name)
        case (source, ast.FunctionDef() as function):
            yield f"### `{name}`"
            yield fenced(signature(source, function, name), "py")
            yield from paragraphs(docstring(source, function, name))
        case (source, constant):
            yield f"### `{name}`"
            yield fenced(f"{name}: {type(getattr(playout, name)).__name__}", "py")
            yield from paragraphs(comment(source, constant))


def link_to(name: str) -> str:
    kind = "class-" if name.rpartition(".")[2][0].isupper() else ""
    return f"[`{name}`](#{kind}{name.replace('.', '').lower()})"


def link_to_guide(stem: str) -> str:
    text = (ROOT / "docs" / f"{stem}.md").read_text(encoding="utf-8")
    title = text.splitlines()[0].removeprefix("# ")
    return f"[{title}]({stem}.md)"


def reference_page() -> Iterator[str]:
    placed = [name for names, _ in SECTIONS.values() for name in names.split()]
    if unmatched := set(placed) ^ set(public_names()):
        raise LookupError(f"SECTIONS and the modules' __all__ disagree on {sorted(unmatched)}")
    yield REFERENCE_INTRO.strip()
    rows = [
        [title, ", ".join(map(link_to, names.split()))] for title, (names, _) in SECTIONS.items()
    ]
    yield table(["section", "names"], rows)
    for title, (names, guides) in SECTIONS.items():
        yield f"## {title}"
        yield wrapped("Guides: " + " · ".join(map(link_to_guide, guides.split())))
        for name in names.split():
            yield from entry(name)


def alternatives(metavar: str) -> str:
    """Without the `|`, which would end a table's cell."""
    return " or ".join(f"`{one}`" for one in metavar.split("|"))


def placeholder(hint: Any) -> str:
    """What stands for a flag's value, such as INTEGER for `int | None`."""
    return PLACEHOLDERS.get(hint) or placeholder(typing.get_args(hint)[0])


def flag_row(command: Any, option: Any) -> list[str]:
    function = inspect.unwrap(command.callback)
    default = inspect.signature(function).parameters[option.name].default
    flags = ", ".join(f"`{one}`" for one in (*option.opts, *option.secondary_opts))
    if option.is_flag:
        value = ""
        default = (option.opts if default else option.secondary_opts or [None])[0]
    else:
        choices = option.metavar or placeholder(typing.get_type_hints(function)[option.name])
        value = alternatives(choices) + " ..." * option.multiple
    shown = "required" if option.required else "" if default is None else f"`{default}`"
    return [flags, value, shown, escaped(option.help or "")]


def command_entry(name: str, command: Any) -> Iterator[str]:
    visible = [one for one in command.params if not one.hidden]
    arguments = [one for one in visible if one.param_type_name == "argument"]
    options = [one for one in visible if one not in arguments]
    usage, rows = [name], []
    for one in arguments:
        word = (one.metavar or one.name.upper()).strip("[].")
        repeated = word + "..." * (one.nargs == -1)
        usage.append(repeated if one.required else f"[{repeated}]")
        rows.append([alternatives(word), escaped(one.help or "")])
    yield f"## `{name}`"
    yield fenced(" ".join([*usage, "[FLAGS]"] if options else usage), "text")
    yield from paragraphs(command.callback.__doc__)
    if rows:
        yield table(["argument", "meaning"], rows)
    if options:
        heads = ["flag", "value", "default", "meaning"]
        yield table(heads, [flag_row(command, one) for one in options])


def commands_page() -> Iterator[str]:
    root: Any = typer.main.get_command(app)
    yield COMMANDS_INTRO.strip()
    rows = [
        [f"[`{name}`](#playout-{name})", next(paragraphs(command.callback.__doc__), "")]
        for name, command in root.commands.items()
    ]
    yield table(["command", "purpose"], rows)
    yield from command_entry("playout", root)
    for name, command in root.commands.items():
        yield from command_entry(f"playout {name}", command)


def pages() -> dict[str, str]:
    """The text of each page, by its path in the repository."""
    notice = f"<!-- Written by `{RENEW}`. Edit the source, not this page. -->"
    blocks = {"docs/reference.md": reference_page(), "docs/commands.md": commands_page()}
    return {path: "\n\n".join([*page, notice]) + "\n" for path, page in blocks.items()}


if __name__ == "__main__":
    for path, text in pages().items():
        (ROOT / path).write_text(text, encoding="utf-8", newline="\n")
