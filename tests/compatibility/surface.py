"""The public surface as a list of facts, one a line. A release may add facts, and never drop one.

With a release installed, `python -m tests.compatibility.surface` prints its list.
"""

import contextlib
import inspect
import json
import re
import tempfile
from pathlib import Path

import typer

import playout
from playout import arena, gops, learn, rl
from playout.cli._app import app
from tests.report.tools import command

MODULES = [playout, arena, gops, learn, rl]
PROTOCOLS = {"__call__", "__eq__", "__hash__", "__getitem__", "__copy__", "__deepcopy__"}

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
]


def parameters(name, function):
    """Each one's place and default. The required ones are one fact, so that none can be added."""
    found = list(inspect.signature(function).parameters.values())
    required = []
    for place, one in enumerate(found):
        if one.name.startswith("_") or one.name == "self":
            continue
        if one.kind in (one.VAR_KEYWORD, one.VAR_POSITIONAL):
            yield f"{name} takes {one.kind.description} arguments"
            continue
        if one.kind is not one.KEYWORD_ONLY:
            yield f"{name} takes {one.name} in place {place}"
        if one.kind is not one.POSITIONAL_ONLY:
            yield f"{name} takes {one.name} by name"
        if one.default is one.empty:
            required.append(one.name)
        else:
            yield f"{name} has the default {one.name}={one.default!r}"
    yield f"{name} requires {', '.join(required) or 'nothing'}"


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
            yield f"{name} is a {base.__name__}"
    for base in ours:
        for key in vars(base).get("__annotations__", {}):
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


def names():
    for module in MODULES:
        for key in module.__all__:
            name, value = f"{module.__name__}.{key}", getattr(module, key)
            yield name
            if inspect.isfunction(value):
                yield from parameters(name, value)
            elif inspect.isclass(value):
                yield from members(name, value)
                if inspect.isfunction(value.__init__):
                    yield from parameters(name, value)
    yield from parameters("playout.Rng", _from_docstring(playout.Rng.__init__))
    yield from (f"playout.BotError.{key}" for key in vars(playout.BotError("")))
    yield from (f"playout.build_info() has {key}" for key in playout.build_info())
    for make in rl.aec_env, rl.parallel_env, rl.gym_env, rl.vector_env:
        name, env = f"playout.rl.{make.__name__}()", make("gops")
        yield from members(name, type(env))
        yield from (f"{name}.{key}" for key in vars(env) if key[0] != "_")


def flags():
    root = typer.main.get_command(app)
    for name, one in {"": root, **root.commands}.items():
        name = f"playout {name}".strip()
        arguments = [p for p in one.params if p.param_type_name == "argument"]
        yield f"{name} requires {sum(p.required for p in one.params)} arguments"
        for place, argument in enumerate(arguments):
            yield f"{name} takes {'many' if argument.nargs == -1 else 'one'} in place {place}"
        for option in (p for p in one.params if p not in arguments):
            kind = "a switch" if option.is_flag else "repeatable" if option.multiple else "a value"
            for flag in option.opts + option.secondary_opts:
                yield f"{name} {flag} is {kind}, by default {option.default!r}"


def _keys(path, value):
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _keys(f"{path}.{key}", item)
    elif isinstance(value, list):
        for item in value:
            yield from _keys(f"{path}[]", item)
    yield f"{path} is {type(value).__name__}"


def json_keys():
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        Path("clumsy.py").write_text(CLUMSY)
        Path("gops.json").write_text(json.dumps(playout.load("gops").start(1).to_dict()))
        bots = '["clumsy.py:bot", "match", "random"]'
        Path("tournament.toml").write_text(f'game = "gops"\nseed = 1\ngames = 100\nbots = {bots}')
        for line in JSON_COMMANDS:
            printed = json.loads(command(*line.split(), "--json").stdout)
            yield from _keys(f"playout {line.split()[0]} --json: ", printed)


def _options(owner, options):
    for option in options:
        name = f"{owner} option {option['name']}"
        yield f"{name} is by default {option['default']!r}"
        yield from (f"{name} may be {choice}" for choice in option["choices"])


def games():
    for name in playout.games():
        game = playout.load(name)
        yield from _options(name, game._info["options"])
        for bot in game._info["bots"]:
            yield f"{name} bot {bot['name']} has version {bot['version']}"
            yield from _options(f"{name} bot {bot['name']}", bot["options"])
        for what, dtype in ("view", game.view_dtype), ("action", game.actions.dtype):
            yield from (f"{name} {what} field {key} is {dtype[key]}" for key in dtype.names)
        for key, labels in game.labels.items():
            yield from (f"{name} label {key} {code} is {one}" for code, one in enumerate(labels))
        for key, part in game.tensor_layout.items():
            yield f"{name} tensor has {key} from {part.start} to {part.stop}"


def surface():
    return {*names(), *flags(), *json_keys(), *games()}


if __name__ == "__main__":
    print(*sorted(surface()), sep="\n")
