"""The options that are tuned, as points of a space in which a good first step is 1."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import NDArray

from playout._base import specs
from playout._base.messages import shown, unknown
from playout._bots.built_in import info_of
from playout._bots.resolve import Bot
from playout._model.game import Game
from playout.errors import InputError, InputTypeError

MAX_NUMBERS = 1000
MAX_MAGNITUDE = 1e15
MOST_DIGITS = 100
_KEYS = ("start", "low", "high", "step")

Numbers = NDArray[np.float64]


@dataclass(frozen=True)
class _Axis:
    """One option. Its arrays all have its shape."""

    start: Numbers
    low: Numbers
    high: Numbers
    step: Numbers
    is_whole: bool
    has_start: bool  # else the starting bot keeps the value that it has

    def option_at(self, place: Numbers) -> Any:
        """To about a thousandth of a step: further digits are noise, and a chore to copy."""
        value = self.start + place.reshape(self.start.shape) * self.step
        digits = min(3 - math.floor(math.log10(self.step.min())), MOST_DIGITS)
        return self.as_option(np.clip(value.round(digits), self.low, self.high))

    def as_option(self, value: Numbers) -> Any:
        return (np.rint(value).astype(np.int64) if self.is_whole else value).tolist()

    def bounds(self) -> Numbers:
        margin = 0.5 * self.is_whole  # so that the ends are drawn as often as their neighbours
        ends = self.low - margin - self.start, self.high + margin - self.start
        return np.stack([(end / self.step).reshape(-1) for end in ends], axis=1)


class Space:
    def __init__(self, given: object, bot: Bot, game: Game) -> None:
        if not isinstance(given, Mapping) or not all(isinstance(name, str) for name in given):
            raise InputTypeError(
                f'space must be a dict by option, such as {{"value_w": [1, 1]}}, not {shown(given)}'
            )
        named = specs.native_options(given, []) if bot._is_native else given
        self._axes = {name: _named_axis(name, one, bot, game) for name, one in named.items()}
        self.size = sum(axis.start.size for axis in self._axes.values())
        if not 1 <= self.size <= MAX_NUMBERS:
            raise InputError(f"space must hold 1 to {MAX_NUMBERS:,} numbers, not {self.size:,}")

    def options_at(self, point: Numbers) -> dict[str, Any]:
        ends = np.cumsum([axis.start.size for axis in self._axes.values()])
        places = zip(self._axes.items(), np.split(point, ends), strict=False)
        return {name: axis.option_at(place) for (name, axis), place in places}

    def starting_options(self) -> dict[str, Any]:
        return {name: one.as_option(one.start) for name, one in self._axes.items() if one.has_start}

    def bounds(self) -> Numbers:
        return np.concatenate([axis.bounds() for axis in self._axes.values()])

    def to_list(self) -> list[str]:
        return [
            f"{name}: {[getattr(axis, key).tolist() for key in _KEYS]}{' whole' * axis.is_whole}"
            for name, axis in self._axes.items()
        ]


def _named_axis(name: str, given: object, bot: Bot, game: Game) -> _Axis:
    declared = info_of(str(bot._target), game)["options"] if bot._is_native else []
    option = next((one for one in declared if one["name"] == name), None)
    if option and option["kind"] not in ("integer", "real"):
        raise InputError(f"only numbers can be tuned, and {name} is none")
    try:
        now = specs.python_value(bot._options.get(name), lists=True)
        return _axis(given if isinstance(given, Mapping) else {"start": given}, now, option)
    except InputError as error:
        raise type(error)(f"space, {name}: {error}") from None


def _axis(given: Mapping[Any, Any], now: object, option: Mapping[str, Any] | None) -> _Axis:
    """`option` is what a built-in bot declares, and `now` the value that the bot was given."""
    if strangers := [key for key in given if key not in _KEYS]:
        raise unknown("key", strangers[0], _KEYS)
    parts = {key: _numbers(value, key) for key, value in given.items()}
    is_range = "low" in parts and "high" in parts
    if not is_range and "start" not in parts:
        raise InputError("give a start, or both low and high")
    least, most = (option["least"], option["most"]) if option else (-math.inf, math.inf)
    low, high = parts.get("low", np.array(least)), parts.get("high", np.array(most))
    if now is None and option:
        now = option["default"]
    try:
        if not (low < high).all():
            raise InputError("low must be less than high")
        start = parts.get("start")
        if start is None:
            start = (low + high) / 2 if now is None else np.clip(_numbers(now, "it"), low, high)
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
    ends_are_whole = is_range and all(_is_whole(given[key]) for key in ("low", "high"))
    is_whole = option["kind"] == "integer" if option else ends_are_whole
    return _Axis(start, low, high, step, is_whole, "start" in parts)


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


def _is_whole(value: object) -> bool:
    return isinstance(value, Integral) or np.asarray(value).dtype.kind in "iu"
