"""The options that are tuned, as points of a space in which a good first step is 1."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

import numpy as np

from playout._base import specs
from playout._base.messages import shown, unknown
from playout._bots.resolve import Bot
from playout.errors import InputError, InputTypeError
from playout.learn._cma import Numbers
from playout.learn._parameters import Known

MAX_NUMBERS = 1000
MAX_MAGNITUDE = 1e15
MOST_DIGITS = 100
_KEYS = ("start", "low", "high", "step")


@dataclass(frozen=True)
class _Axis:
    """One option. Its arrays all have its shape."""

    start: Numbers
    low: Numbers
    high: Numbers
    step: Numbers
    is_whole: bool
    has_start: bool  # else the starting bot keeps the value that it has
    dtype: np.dtype[Any] | None  # of the starting bot's array, if no default can make it one

    def options_at(self, places: Numbers) -> list[Any]:
        """To about a thousandth of a step: further digits are noise, and a chore to copy."""
        values = self.start + places.reshape(-1, *self.start.shape) * self.step
        values = values.clip(-MAX_MAGNITUDE, MAX_MAGNITUDE)
        digits = min(3 - Decimal(str(self.step.min())).adjusted(), MOST_DIGITS)
        return list(self._plain(np.clip(values.round(digits), self.low, self.high)))

    def starting_option(self) -> Any:
        plain = self._plain(self.start)
        return plain if self.dtype is None else np.array(plain, self.dtype)

    def _plain(self, values: Numbers) -> Any:
        return (np.rint(values).astype(np.int64) if self.is_whole else values).tolist()

    def bounds(self) -> Numbers:
        margin = 0.5 * self.is_whole  # so that the ends are drawn as often as their neighbours
        ends = self.low - margin - self.start, self.high + margin - self.start
        return np.stack([(end / self.step).reshape(-1) for end in ends])


def by_option(space: object, bot: Bot) -> Mapping[str, Any]:
    """The space as it was given, under the names that the bot has for its options."""
    if not isinstance(space, Mapping) or not all(isinstance(name, str) for name in space):
        raise InputTypeError(
            f'space must be a dict by option, such as {{"value_w": [1, 1]}}, not {shown(space)}'
        )
    return specs.native_options(space, []) if bot._is_native else space


class Space:
    def __init__(self, given: Mapping[str, Any], known: Mapping[str, Known]) -> None:
        self._axes = {name: _named_axis(name, one, known[name]) for name, one in given.items()}
        self.size = sum(axis.start.size for axis in self._axes.values())
        if not 1 <= self.size <= MAX_NUMBERS:
            raise InputError(f"space must hold 1 to {MAX_NUMBERS:,} numbers, not {self.size:,}")

    def options_at(self, points: Numbers) -> list[dict[str, Any]]:
        """For each row, as numbers and lists, which a bot turns into the kind of its default."""
        ends = np.cumsum([axis.start.size for axis in self._axes.values()])
        columns = map(_Axis.options_at, self._axes.values(), np.split(points, ends, axis=1))
        return [dict(zip(self._axes, row, strict=True)) for row in zip(*columns, strict=True)]

    def starting_options(self) -> dict[str, Any]:
        return {name: one.starting_option() for name, one in self._axes.items() if one.has_start}

    def bounds(self) -> Numbers:
        """The low ends, and the high ends."""
        return np.concatenate([axis.bounds() for axis in self._axes.values()], axis=1)

    def to_list(self) -> list[str]:
        return [
            f"{name}: {[getattr(axis, key).tolist() for key in _KEYS]}{' whole' * axis.is_whole}"
            for name, axis in self._axes.items()
        ]


def _named_axis(name: str, given: object, known: Known) -> _Axis:
    if known.declared and known.declared["kind"] not in ("integer", "real"):
        raise InputError(f"only numbers can be tuned, and {name} is none")
    try:
        return _axis(given if isinstance(given, Mapping) else {"start": given}, known)
    except InputError as error:
        raise type(error)(f"space, {name}: {error}") from None


def _axis(given: Mapping[Any, Any], known: Known) -> _Axis:
    if strangers := [key for key in given if key not in _KEYS]:
        raise unknown("key", strangers[0], _KEYS)
    shape = np.shape(known.default if known.given is None else known.given)
    parts = {key: _in_shape(_numbers(value, key), shape) for key, value in given.items()}
    is_range = "low" in parts and "high" in parts
    if not is_range and "start" not in parts:
        raise InputError("give a start, or both low and high")
    if not any(part.ndim for part in parts.values()):
        parts = {key: np.broadcast_to(part, shape) for key, part in parts.items()}
    is_whole = _is_whole(given, known) if known.is_whole is None else known.is_whole
    least, most = _limits(known, is_whole)
    low, high = parts.get("low", np.array(least)), parts.get("high", np.array(most))
    try:
        if not (low < high).all():
            raise InputError("low must be less than high")
        start = parts.get("start")
        if start is None:
            # From a default near one end, the search would seldom reach the other.
            now = known.default if known.declared and known.given is None else known.given
            start = (low + high) / 2 if now is None else np.clip(now, low, high)
        step = parts.get("step", (high - low) / 4 if is_range else _usual_step(start))
        start, low, high, step = np.broadcast_arrays(start, low, high, step)
    except InputError:
        raise
    except ValueError:
        raise InputError("its lists differ in length") from None
    if (low < least).any() or (high > most).any():
        raise InputError(f"the bot takes from {least:,g} to {most:,g}")
    if (start < low).any() or (start > high).any():
        raise InputError(f"start must lie from {shown(low.tolist())} to {shown(high.tolist())}")
    if not (step > 0).all():
        raise InputError("step must be above 0")
    has_start = "start" in parts or known.is_missing
    return _Axis(start, low, high, step, is_whole, has_start, _dtype(given, known, is_whole))


def _in_shape(part: Numbers, shape: tuple[int, ...]) -> Numbers:
    """A table may be given as one list."""
    return part.reshape(shape) if shape and part.shape == (math.prod(shape),) else part


def _is_whole(given: Mapping[str, Any], known: Known) -> bool:
    """As the default is, unless the user has written fractions."""
    written = {key: np.asarray(one) for key, one in given.items() if key != "step"}
    if known.declared:
        is_whole = known.declared["kind"] == "integer"
        for key, one in written.items():
            if is_whole and (one % 1).any():
                raise InputError(f"{key} must be a whole number, not {shown(given[key])}")
        return is_whole
    if known.default is None and not {"low", "high"} <= given.keys():
        return False
    values = (*written.values(), known.default, known.given)
    are_whole = all(np.asarray(one).dtype.kind in "iu" for one in values if one is not None)
    # By smaller steps, a whole number would hardly ever change.
    return are_whole and bool(np.min(given.get("step", 1)) >= 0.5)


def _limits(known: Known, is_whole: bool) -> tuple[float, float]:
    if known.declared:
        return known.declared["least"], known.declared["most"]
    if is_whole and isinstance(known.default, np.ndarray):
        of_dtype = np.iinfo(known.default.dtype)
        return float(of_dtype.min), float(of_dtype.max)
    return -math.inf, math.inf


def _dtype(given: Mapping[str, Any], known: Known, is_whole: bool) -> np.dtype[Any] | None:
    """Without a default, an option is an array if the bot's own value or the start is one."""
    arrays = [one for one in (known.given, given.get("start")) if isinstance(one, np.ndarray)]
    if known.default is not None or known.is_whole is not None or not (arrays and arrays[0].ndim):
        return None
    dtype: np.dtype[Any] = arrays[0].dtype
    return dtype if is_whole or dtype.kind == "f" else np.dtype(float)


def _usual_step(start: Numbers) -> Numbers:
    """Half of each number, or of a typical one if that is larger."""
    typical = np.abs(start[start != 0]).mean() if start.any() else 1.0
    return np.asarray(np.maximum(np.abs(start), typical) / 2)


def _numbers(value: object, key: str) -> Numbers:
    try:
        array = np.asarray(value)
    except ValueError:
        array = np.array(None)
    if array.dtype.kind not in "iuf" or array.size == 0:
        raise InputTypeError(f"{key} must be a number or a list of numbers, not {shown(value)}")
    if not (np.abs(array.astype(np.float64)) <= MAX_MAGNITUDE).all():
        raise InputError(f"{key} must lie within ±{MAX_MAGNITUDE:g}, unlike {shown(value)}")
    return array.astype(np.float64)
