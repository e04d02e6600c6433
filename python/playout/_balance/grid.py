"""The variants of a game that `vary` asks for."""

from __future__ import annotations

import itertools
import math
import os
import re
from collections.abc import Collection, Iterable, Mapping, Sequence, Sized
from typing import Any

import numpy as np

from playout._base import specs
from playout._base.messages import shown, unknown
from playout._model.game import Game
from playout._model.loading import load
from playout.errors import InputError, InputTypeError, RulesError

MAX_VARIANTS = 500

_WHOLE = r"\s*([+-]?\d{1,18})\s*"
_RANGE = re.compile(rf"{_WHOLE}(?:\.\.\.?|…){_WHOLE}(?::{_WHOLE})?")
_FORMS = "8..16, 8..16:2 for every second value, or a list such as 8,12,16"


def grid_of(game: Game, vary: object) -> dict[Game, dict[str, Any]]:
    """Each variant, with its values of the options that vary. The last of those changes fastest."""
    if not isinstance(vary, Mapping | None):
        raise InputTypeError(
            f"vary must be a dict such as {{'players': [2, 4]}}, not {shown(vary)}"
        )
    axes: dict[str, Collection[Any]] = {}
    for key, values in (vary or {}).items():
        name = specs.folded(str(key))
        if name not in game.options:
            raise unknown("option", key, game.options, f" of {game.name}")
        if name in axes:
            raise InputError(f"the option {name} is given twice")
        axes[name] = _values(name, values)
    sizes = list(map(_size, axes.values()))
    if (size := math.prod(sizes)) > MAX_VARIANTS:
        product = f" ({' × '.join(f'{one:,}' for one in sizes)})" if len(sizes) > 1 else ""
        raise InputError(
            f"vary gives {size:,} variants{product}, but a study takes at most {MAX_VARIANTS}"
        )
    grid: dict[Game, dict[str, Any]] = {}
    for values in itertools.product(*axes.values()):
        given = dict(zip(axes, values, strict=True))
        variant = _loaded(game, given)
        grid.setdefault(variant, {name: _as_shown(variant, name, given[name]) for name in given})
    return grid


def label_of(options: Mapping[str, Any]) -> str:
    """As in "4 players, target=8"."""
    return ", ".join(
        f"{value} players" if name == "players" else f"{name}={value}"
        for name, value in options.items()
    )


def _size(values: Sized) -> int:
    if isinstance(values, range) and values:  # `len` refuses a huge one
        return (values[-1] - values[0]) // values.step + 1
    return len(values)


def _values(name: str, given: object) -> Collection[Any]:
    values: Collection[Any]
    if isinstance(given, str):
        values = _typed_values(name, given)
    elif isinstance(given, np.ndarray):
        values = given.reshape(-1).tolist() if given.size <= MAX_VARIANTS else given.reshape(-1)
    elif isinstance(given, Sequence):
        values = given
    elif isinstance(given, set | frozenset):
        values = sorted(given, key=lambda one: (len(str(one)), str(one)))
    elif isinstance(given, Iterable) and not isinstance(given, Mapping):
        values = list(itertools.islice(given, MAX_VARIANTS + 1))
        if len(values) > MAX_VARIANTS:
            raise InputError(f"vary gives {name} over {MAX_VARIANTS} values, which is the limit")
    else:
        values = [given]
    if not _size(values):
        raise InputError(f"vary gives no value for {name}")
    return values


def _typed_values(name: str, text: str) -> Collection[Any]:
    bare = text.strip().rstrip(",")
    bare = bare[1:-1] if bare[:1] + bare[-1:] in ("[]", "()", "{}") else bare
    parts = [_typed_part(name, part.strip()) for part in bare.split(",")] if bare.strip() else []
    if len(parts) == 1:
        return parts[0]
    if (size := sum(map(_size, parts))) > MAX_VARIANTS:
        raise InputError(f"vary gives {name} {size:,} values, but the limit is {MAX_VARIANTS}")
    return [value for part in parts for value in part]


def _typed_part(name: str, part: str) -> Collection[Any]:
    if found := _RANGE.fullmatch(part):
        first, last, step = (int(one or 1) for one in found.groups())
        if first <= last and step > 0:
            return range(first, last + 1, step)
    elif re.fullmatch(r"0\d\d(\.\..*)?", part):
        raise InputError(f"a comma parts the values of {name}, so write 1000 and not 1,000")
    elif part and not re.fullmatch(r"[\d\s.…:;–-]*\d(\.\.+|[\s…:;–-]+)[\d\s.…:;–-]*", part):
        return [specs.Typed(part)]
    raise InputError(f"the values of {name} are written {_FORMS}, unlike {shown(part)}")


def _loaded(game: Game, options: Mapping[str, Any]) -> Game:
    try:
        return load(game, **options)
    except RulesError:
        raise
    except InputError as error:
        if len(options) > 1:  # each value may be right, and not go with the others
            error.args = (f"{error} (in the variant {specs.spec_of(game.name, options)})",)
        raise


def _as_shown(variant: Game, name: str, given: object) -> Any:
    """A table is called by its file, if it has one."""
    value = variant.options[name]
    if isinstance(value, dict) and isinstance(given, str | os.PathLike):
        return str(os.fspath(given))
    return value
