"""Spec strings, `target[:key=value,...]`, and the options in them."""

import ast
import contextlib
import os
import re
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from playout._base.messages import shown
from playout._base.numbers import parse_count
from playout._base.pickling import pickled_as
from playout.errors import InputError, InputTypeError

if TYPE_CHECKING:
    from playout._base._core import OptionInfo

MAX_SPEC_LENGTH = 50_000  # room for the 1,000 numbers that `tune` may find
# The options by which a built-in bot takes its guides, in the engine's order, and what they are.
SEAM_TITLES = {"value": "value function", "prior": "prior", "rollout": "rollout"}
SEAMS = tuple(SEAM_TITLES)

_KEY = r"\s*[^\W\d][\w-]*\s*="


@pickled_as("playout:_Typed")
class Typed(str):
    """An option's value as it was typed in a spec: it may stand for a number or a flag."""

    __slots__ = ()


def folded(name: str) -> str:
    """A built-in name as it is compared, without letter case and stray spaces."""
    return re.sub(r"[\s_-]+", "_", name.lower()).strip("_")


def parse(spec: str) -> tuple[str, dict[str, Typed]]:
    if len(spec) > MAX_SPEC_LENGTH or not re.sub("[\t\xa0]", " ", spec).strip().isprintable():
        raise InputError(
            f"a spec is one printable line of at most {MAX_SPEC_LENGTH:,} characters, "
            f"unlike {shown(spec)}"
        )
    start = re.search(f":(?={_KEY})", spec)
    if start is None:
        return spec.strip(), {}
    options: dict[str, Typed] = {}
    # A comma starts an option only before a key, so that 1,000 stays one value.
    for option in re.split(f",(?={_KEY})", spec[start.end() :].rstrip(", \t\r\n\xa0")):
        key, value = (part.strip() for part in option.split("=", 1))
        if key in options:
            raise InputError(f"the option {key} is given twice in {shown(spec)}")
        options[key] = Typed(value)
    return spec[: start.start()].strip(), options


def rewritten(spec: str, target: Callable[[str], str], value: Callable[[str], str]) -> str:
    """The spec with its target and each option's value replaced, and all else as it was typed."""

    def replaced(text: str, replace: Callable[[str], str]) -> str:
        bare = text.strip()
        return text.replace(bare, replace(bare), 1) if bare else text

    head, *rest = re.split(f"(:{_KEY})", spec, maxsplit=1)
    pieces = [replaced(head, target)]
    if rest:
        options = [rest[0], *re.split(f"(,{_KEY}|,[,\\s]*+$)", rest[1])]
        for key, typed in zip(options[::2], options[1::2], strict=True):
            pieces += [key, replaced(typed, value)]
    return "".join(pieces)


def spec_of(target: str, options: Mapping[str, object]) -> str:
    def text(value: object, depth: int = 0) -> str:
        if isinstance(value, str | int | float | os.PathLike | np.generic | None):
            return str(value)
        if isinstance(value, np.ndarray) and value.size <= 16:
            return text(value.tolist())
        if isinstance(value, tuple | list) and len(value) <= 16 and depth < 2:
            return f"[{' '.join(text(item, depth + 1) for item in value)}]"
        return "custom" if isinstance(value, dict) else type(value).__name__

    listed = ",".join(f"{key}={text(value)}" for key, value in options.items())
    return f"{target}:{listed}" if listed else target


def _number(text: str) -> int | float | str:
    if (number := parse_count(text.replace("\xa0", " "))) is not None:
        return number
    with contextlib.suppress(ValueError):
        return float(text)
    return str(text)


def _list(text: str) -> list[Any]:
    """Numbers between commas, or else between spaces, as a bot's name shows them."""
    listed = text if "," in text else re.sub(r"(?<=[^\s\[])\s+(?=[^\s\]])", ",", text)
    # In [1,000] the comma may have been meant as a separator of thousands.
    if re.fullmatch(r"([][,\s\d.eE+_-]|True|False)*", listed) and not re.search(r",0\d", listed):
        with contextlib.suppress(ValueError, SyntaxError, RecursionError, MemoryError):
            if isinstance(items := ast.literal_eval(listed.replace("\xa0", " ")), list):
                return items
    raise InputError(f"a list is numbers in brackets, such as [2, 0.5], unlike {shown(str(text))}")


def python_value(value: object, lists: bool = False) -> object:
    """What a Python bot gets for an option: a typed value is read as the literal it looks like."""
    if not isinstance(value, Typed):
        return value
    if lists and value.startswith("["):
        return _list(value)
    words = {"true": True, "false": False, "none": None}
    if value.lower() in words:
        return words[value.lower()]
    if len(value) > 1 and value[0] == value[-1] and value[0] in "'\"":
        return value[1:-1]
    return float(value) if re.fullmatch(r"[+-]?\d+\.\d*", value) else _number(value)


def seam_of(key: str) -> str | None:
    """The guide that a built-in bot's option is, or is for."""
    seam = key.partition("_")[0]
    return seam if seam in SEAMS else None


def options_of(seam: str, options: Mapping[str, Any]) -> dict[str, Any]:
    """Those that a built-in bot hands on to one of its guides."""
    start = f"{seam}_"
    return {key.removeprefix(start): one for key, one in options.items() if key.startswith(start)}


def native_options(given: Mapping[str, object], declared: "list[OptionInfo]") -> dict[str, Any]:
    """Prepares options for the core, which checks them: text becomes a number where one is due."""
    kinds = {option["name"]: option["kind"] for option in declared}
    options: dict[str, Any] = {}
    for key, value in given.items():
        name = folded(key)
        if (seam := seam_of(name)) and seam != name:  # in a parameter's name, letter case counts
            name = f"{seam}_{key.strip()[len(seam) + 1 :]}"
        if name in options:
            raise InputError(f"the option {name} is given twice")
        if isinstance(value, os.PathLike):
            value = os.fspath(value)
        elif kinds.get(name) == "text" and not isinstance(value, str | None):
            raise InputTypeError(f"{name} must be text, such as a file's path, not {shown(value)}")
        elif isinstance(value, str) and kinds.get(name) in ("integer", "real"):
            value = _number(value)
        elif isinstance(value, float) and kinds.get(name) == "integer" and value.is_integer():
            value = int(value)
        options[name] = value
    return options


def changed(options: Mapping[str, Any], declared: "list[OptionInfo]") -> dict[str, Any]:
    """The options that are not at their defaults."""
    defaults = {option["name"]: option["default"] for option in declared}
    return {name: value for name, value in options.items() if value != defaults[name]}
