"""Reads a tournament file into the arguments of `tournament`."""

import re
from collections.abc import Collection
from pathlib import Path
from typing import Any

from playout._base import specs
from playout._base.messages import shown, unknown
from playout._base.paths import PathLike, path_of
from playout._base.reading import BACKSLASH_HINT, check_format, read_toml
from playout.arena._schedules import KINDS
from playout.errors import InputError

FILE_FORMAT = 1

_ROLES = ("anchor", "gauntlet")
_NUMBER = (int, float), "a number"
_COUNT = (int, float, str), 'a number such as 10_000 or "10k"'
_KEYS: dict[str, tuple[tuple[type, ...], str]] = {
    "format": ((int,), "a whole number"),
    "game": ((str,), 'a spec such as "gops:ties=discard" or "pig.py:Pig"'),
    "bots": ((dict, list), "a table of specs by name, or a list of specs"),
    "games": _COUNT,
    "tables": ((str,), '"pairs" or "mixed"'),
    "anchor": ((str,), "the name of a bot"),
    "gauntlet": ((str,), "the name of a bot"),
    "seed": ((int,), "a whole number"),
    "out": ((str,), "the path of a folder"),
    "per_game": ((bool,), "true or false"),
    "workers": ((int,), "a whole number"),
    "time_limit": _NUMBER,
    "time_bank": _NUMBER,
    "load_limit": _NUMBER,
    "memory_limit": ((int, float, str), 'a number of bytes, or text such as "500MB"'),
    "max_crashes": _COUNT,
    "max_forfeit_rate": _NUMBER,
}


def read_tournament(path: PathLike) -> dict[str, Any]:
    """Paths are left as they are written, so relative to the file's folder."""
    stored = read_toml(path)
    try:
        return _arguments(stored, path_of(path).parent)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _arguments(stored: dict[str, Any], home: Path) -> dict[str, Any]:
    arguments: dict[str, Any] = {}
    for written, value in stored.items():
        key = specs.folded(written)
        if key not in _KEYS:
            raise unknown("key", written, _KEYS)
        if key in arguments:
            raise InputError(f"{key} is given twice")
        kinds, wanted = _KEYS[key]
        if type(value) not in kinds:
            raise InputError(f"{key} must be {wanted}, not {shown(value)}")
        arguments[key] = _setting(key, value.strip(), home) if isinstance(value, str) else value
    check_format(arguments.pop("format", 1), FILE_FORMAT, "it")
    for key in ("game", "bots"):
        if key not in arguments:
            raise InputError(f"it needs `{key}`: {_KEYS[key][1]}")
    if arguments.get("out") == "":
        raise InputError("out is empty; give the path of a folder, or leave the line out")
    bots = arguments["bots"]
    if isinstance(bots, list):
        return arguments | {"bots": [_bot(None, spec, home) for spec in bots]}
    for name, spec in bots.items():
        if _is_setting(name, spec, bots):
            raise InputError(f"{name} is a setting, not a bot's name: move its line above [bots]")
    return arguments | {"bots": {name: _bot(name, spec, home) for name, spec in bots.items()}}


def _setting(key: str, text: str, home: Path) -> str:
    if key == "game":
        return _spec(text, home)
    if key == "tables":
        return specs.folded(text)
    if key in _ROLES:
        return text
    return _path(text, home) if key == "out" else text.replace("\xa0", " ")


def _is_setting(name: str, value: object, bots: Collection[str]) -> bool:
    """Older files may have bots with the names of some settings, so there the value decides."""
    key = specs.folded(name)
    if key == "memory_limit":
        return not isinstance(value, str) or re.fullmatch(r"\s*\d[^:]*", value) is not None
    if key == "tables":
        return not isinstance(value, str) or specs.folded(value.strip()) in KINDS
    if key in _ROLES:  # as a setting, it names another bot
        return value != name and isinstance(value, str) and value in bots
    if key == "time_bank":
        return not isinstance(value, str)
    return key in _KEYS


def _bot(name: str | None, spec: object, home: Path) -> str:
    if not isinstance(spec, str):
        hint = "; put a name with a dot in quotes" if name and isinstance(spec, dict) else ""
        which = "each bot" if name is None else f"the bot {shown(name)}"
        raise InputError(f'{which} must be a spec such as "bot.py:play", not {shown(spec)}{hint}')
    return _spec(spec.strip(), home)


def _spec(spec: str, home: Path) -> str:
    """Only its paths are respelt: any other text reaches the bot as it was typed."""

    def target(text: str) -> str:
        source, colon, name = text.rpartition(":")
        return _path(source, home) + colon + name

    def option(text: str) -> str:
        if len(text) > 1 and text[0] == text[-1] and text[0] in "'\"":
            return text[0] + _path_if_found(text[1:-1], home) + text[0]
        found = _path_if_found(text, home)
        return found if found != text else specs.rewritten(text, inner_target, inner_option)

    def inner_target(text: str) -> str:
        """An option may be a spec itself, as a value function is."""
        source, colon, name = text.rpartition(":")
        return _path_if_found(source, home) + colon + name

    def inner_option(text: str) -> str:
        return _path_if_found(text, home)

    return specs.rewritten(spec, target, option)


def _path(text: str, home: Path) -> str:
    """A file that was written on Windows has backslashes in its paths."""
    if re.search(r"[\b\t\n\f\r]", text.strip()):  # what "runs\new" has become
        raise InputError(f"{shown(text)} has a control character; {BACKSLASH_HINT}")
    return _path_if_found(text.replace("\\", "/"), home)


def _path_if_found(text: str, home: Path) -> str:
    """With slashes and plain spaces, if only so it names something that exists."""
    slashed = text.replace("\\", "/")
    spellings = dict.fromkeys([text, slashed, slashed.replace("\xa0", " ")])
    if len(spellings) == 1 or not re.search(r"\w", text):  # a lone backslash is not the root
        return text
    return next((one for one in spellings if _exists(one, home)), text)


def _exists(path: str, home: Path) -> bool:
    try:
        return (home / path_of(path)).exists()
    except (OSError, ValueError):
        return False
