"""What programs can use, as facts: `owner`, `owner | part` or `owner | part | detail`."""

import contextlib
import importlib.util
import inspect
import json
import re
import tempfile
from pathlib import Path

import typer

import playout
from playout import arena, errors, gops, learn, rl, rules
from playout.cli._app import app
from tests.report.tools import command

MODULES = [playout, arena, gops, learn, rl]
PROTOCOLS = {"__call__", "__getitem__", "__iter__", "__len__"}
REQUIRED = "is required"

CLUMSY = """
def bot(view, legal, rng):
    return 99 if view.prize == 13 and view.round == 0 else rng.choice(legal)
"""
JSON_COMMANDS = [
    "games",
    "simulate gops match random --games 10 --seed 1",
    "compare gops clumsy.py:bot match --games 100 --seed 1 --workers 0",
    "tournament tournament.toml --workers 0",
    "replay gops match random --seed 1",
    "solve gops:cards=3",
    "advise gops gops.json flat --seed 1",
    "check gops match --games 10 --seed 1",
    "collect gops match random --games 10 --seed 1 --out data",
    "review gops:cards=4 random --games 4 --seed 1",
    "train gops:cards=3 --games 64 --seed 1 --out mine.model",
    "tune gops:cards=4 flat playouts=2 --games 100 --seed 1 --workers 0",
    "exploit gops:cards=3 match --games 8 --seed 1",
    "balance gops:cards=2 --games 40 --training 1 --seed 1 --workers 0",
]


def parameters(name, function):
    found = [one for one in inspect.signature(function).parameters.values() if one.name != "self"]
    for place, one in enumerate(found):
        if one.kind in (one.VAR_KEYWORD, one.VAR_POSITIONAL):
            yield f"{name} | {'**' if one.kind is one.VAR_KEYWORD else '*'}{one.name}"
        elif one.name[0] != "_":
            part = f"{name} | {one.name}"
            yield part
            if one.kind is not one.KEYWORD_ONLY:
                yield f"{part} | is in place {place}"
            if one.kind is not one.POSITIONAL_ONLY:
                yield f"{part} | can be named"
            yield f"{part} | {_default(one.default is one.empty, one.default)}"


def _default(is_required, default):
    return REQUIRED if is_required else f"is by default {default!r}"


def _from_docstring(native):
    """A function with the parameters that pybind11 lists in a docstring, without their types."""
    listed = re.match(r"\w+\((.*)\) ->", native.__doc__)[1]
    while "[" in listed:
        listed = re.sub(r"\[[^][]*\]", "", listed)
    bare = re.sub(r": [^=,]*", "", listed)
    return eval(f"lambda {bare}: None")


def members(name, cls):
    ours = [base for base in cls.__mro__ if base.__module__.startswith("playout")]
    for base in cls.__mro__[1:-1]:
        if base not in ours and not base.__module__.startswith("pybind11"):
            yield f"{name} | {base.__name__}"
    for base in ours:
        for key in inspect.get_annotations(base):
            if key[0] != "_":
                yield f"{name}.{key}"
        for key, member in vars(base).items():
            if member is None or (key[0] == "_" and key not in PROTOCOLS):
                continue
            yield f"{name}.{key}"
            if key in PROTOCOLS - {"__call__"}:
                continue
            if inspect.isfunction(member):
                yield from parameters(f"{name}.{key}", member)
            elif callable(member):
                yield from parameters(f"{name}.{key}", _from_docstring(member))


def _adapters():
    """OpenSpiel has no build for the newest Python."""
    if importlib.util.find_spec("pyspiel"):
        yield importlib.import_module("playout.openspiel")


def names():
    for module in *MODULES, errors, rules, *_adapters():
        for key in module.__all__:
            name, value = f"{module.__name__}.{key}", getattr(module, key)
            yield name
            if module is not playout and getattr(playout, key, None) is value:
                continue  # its facts are listed once, under the shorter name
            if inspect.isfunction(value):
                yield from parameters(name, value)
            elif inspect.isclass(value):
                yield from members(name, value)
    yield from parameters("playout.Rng", _from_docstring(playout.Rng.__init__))
    yield from (f"playout.BotError.{key}" for key in vars(playout.BotError("")))
    yield from (f"playout.build_info | {key}" for key in playout.build_info())
    for make in rl.aec_env, rl.parallel_env, rl.gym_env, rl.vector_env:
        name, env = f"playout.rl.{make.__name__}()", make("gops")
        yield from members(name, type(env))
        yield from (f"{name}.{key}" for key in vars(env) if key[0] != "_")


def flags():
    root = typer.main.get_command(app)
    for name, one in {"": root, **root.commands}.items():
        name = f"playout {name}".strip()
        yield name
        arguments = [p for p in one.params if p.param_type_name == "argument"]
        for place, argument in enumerate(arguments):
            part = f"{name} | {argument.metavar.strip('[].')}"
            yield f"{part} | is in place {place}{', repeatable' * (argument.nargs == -1)}"
            yield f"{part} | {_default(argument.required, argument.default)}"
        for option in (p for p in one.params if p not in arguments):
            kind = "a switch" if option.is_flag else "repeatable" if option.multiple else "a value"
            for flag in option.opts + option.secondary_opts:
                yield f"{name} | {flag} | is {kind}"
                yield f"{name} | {flag} | {_default(option.required, option.default)}"


def _keys(value, within=""):
    """Also those of the rows of a list. Those of an inner table are data, such as bots' names."""
    for row in value if isinstance(value, list) else [value]:
        for key, item in row.items() if isinstance(row, dict) else ():
            kind = "a key" if item is None else type(item).__name__
            yield f"{key} | is {kind}{within}"
            if isinstance(item, list):
                yield from _keys(item, f" in {key}{within}")


def json_keys():
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        Path("clumsy.py").write_text(CLUMSY)
        Path("gops.json").write_text(json.dumps(playout.load("gops").start(1).to_dict()))
        bots = '["clumsy.py:bot", "match", "random"]'
        Path("tournament.toml").write_text(f'game = "gops"\nseed = 1\ngames = 100\nbots = {bots}')
        for line in JSON_COMMANDS:
            printed = json.loads(command(*line.split(), "--json").stdout)
            yield from (f"playout {line.split()[0]} --json | {key}" for key in _keys(printed))


def _options(owner, options, where=""):
    yield owner
    for option in options:
        part = f"{owner} | {option['name']}"
        yield f"{part} | is by default {option['default']!r}{where}"
        yield from (f"{part} | may be {choice}{where}" for choice in option["choices"])


def games():
    for name in playout.games():
        game = playout.load(name)
        yield from _options(name, game._info["options"])
        for bot in game._info["bots"]:
            yield f"{name} | {bot['name']} | is a bot"
            yield from _options(bot["name"], bot["options"], f" in {name}")
        for what, dtype in ("a view", game.view_dtype), ("an action", game.actions.dtype):
            yield from (f"{name} | {key} | is a field of {what}" for key in dtype.names)
        for key, labels in game.labels.items():
            yield from (f"{name} | {key} | {code} means {one}" for code, one in enumerate(labels))
        for key, part in game.tensor_layout.items():
            yield f"{name} | {key} | is in the tensor from {part.start} to {part.stop}"


def surface():
    return {*names(), *flags(), *json_keys(), *games()}


def named_in(fact):
    """Its owner, and its part if it has one."""
    return fact.split(" | ")[:2]
