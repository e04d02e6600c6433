"""Reads a tournament file into the arguments of `tournament`."""

from typing import Any

from playout._base import specs
from playout._base.errors import InputError, shown, unknown
from playout._base.files import PathLike, check_format, read_toml

FILE_FORMAT = 1

_NUMBER = (int, float), "a number"
_COUNT = (int, float, str), 'a number such as 10_000 or "10k"'
_KEYS: dict[str, tuple[tuple[type, ...], str]] = {
    "format": ((int,), "a whole number"),
    "game": ((str,), 'a spec such as "gops:ties=discard"'),
    "bots": ((dict, list), "a table of specs by name, or a list of specs"),
    "games": _COUNT,
    "seed": ((int,), "a whole number"),
    "out": ((str,), "the path of a folder"),
    "per_game": ((bool,), "true or false"),
    "workers": ((int,), "a whole number"),
    "time_limit": _NUMBER,
    "load_limit": _NUMBER,
    "max_crashes": _COUNT,
    "max_forfeit_rate": _NUMBER,
}


def read_tournament(path: PathLike) -> dict[str, Any]:
    """Paths are left as they are written, so relative to the file's folder."""
    stored = read_toml(path)
    try:
        return _arguments(stored)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _arguments(stored: dict[str, Any]) -> dict[str, Any]:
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
        arguments[key] = _tidy(value) if isinstance(value, str) else value
    check_format(arguments.pop("format", 1), FILE_FORMAT, "it")
    for key in ("game", "bots"):
        if key not in arguments:
            raise InputError(f"it needs `{key}`: {_KEYS[key][1]}")
    if arguments.get("out") == "":
        raise InputError("out is empty; give the path of a folder, or leave the line out")
    bots = arguments["bots"]
    if isinstance(bots, list):
        return arguments | {"bots": [_bot(None, spec) for spec in bots]}
    return arguments | {"bots": {name: _bot(name, spec) for name, spec in bots.items()}}


def _bot(name: str | None, spec: object) -> str:
    if name is not None and specs.folded(name) in _KEYS:
        raise InputError(f"{name} is a setting, not a bot's name: move its line above [bots]")
    if not isinstance(spec, str):
        hint = "; put a name with a dot in quotes" if name and isinstance(spec, dict) else ""
        which = "each bot" if name is None else f"the bot {shown(name)}"
        raise InputError(f'{which} must be a spec such as "bot.py:play", not {shown(spec)}{hint}')
    return _tidy(spec)


def _tidy(text: str) -> str:
    """A file that was written on Windows has backslashes in its paths."""
    return text.strip().replace("\\", "/")
