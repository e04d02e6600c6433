"""Fits options to the parameters of a user's function."""

import copy
import functools
import inspect
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from playout._base.messages import described, shown
from playout.errors import BotError, InputError


def check_call(
    name: str, function: Callable[..., Any], arguments: list[str], options: Mapping[str, Any]
) -> None:
    try:
        signature = inspect.signature(function, follow_wrapped=False)
    except (TypeError, ValueError):
        return  # written in C; the first call will tell
    try:
        signature.bind(*arguments, **options)
    except TypeError as error:
        call = ", ".join([*arguments, *(f"{key}=..." for key in options)])
        message = f"{name} takes {signature}, so ({call}) does not fit: {error}"
        required = [one for one in signature.parameters.values() if one.default is one.empty]
        if len(arguments) == 3 and len(required) == 1:
            message += "; if it is a value function, give it to lookahead or mcts as value="
        raise InputError(message) from None


def bound(
    name: str, function: Callable[..., Any], arguments: list[str], options: Mapping[str, Any]
) -> Callable[..., Any]:
    check_call(name, function, arguments, options)
    return functools.partial(function, **options) if options else function


def made_by(
    name: str, factory: Callable[..., Any], game: object, options: Mapping[str, Any]
) -> Any:
    check_call(name, factory, ["game"], options)
    try:
        return factory(game, **options)
    except (Exception, SystemExit) as error:
        message = f"the factory {name!r} raised {described(error)}"
        raise BotError(message, bot=name) from error


def array_like(name: str, value: Any, default: object) -> NDArray[Any]:
    """An array of numbers. Where the default holds floats, so does a list or an array of ints."""
    try:
        array = np.asarray(value)
    except ValueError:
        array = np.array(None)
    if array.dtype.kind not in "biufc" and not isinstance(value, np.ndarray):
        raise InputError(f"{name} must hold numbers, in rows of one length, not {shown(value)}")
    usual = np.asarray(default) if isinstance(default, list | tuple | np.ndarray) else array
    keeps_its_type = isinstance(value, np.ndarray) and array.dtype.kind == "f"
    if usual.dtype.kind == "f" and array.dtype.kind in "biuf" and not keeps_its_type:
        return array.astype(usual.dtype)
    return array


def fitted(name: str, function: Callable[..., Any], options: Mapping[str, Any]) -> dict[str, Any]:
    """Each option in the kind of its default, the same for every form of function."""
    if not options:
        return {}
    try:
        defaults = {key: one.default for key, one in inspect.signature(function).parameters.items()}
    except (TypeError, ValueError):
        defaults = {}
    try:
        return {key: _like(key, value, defaults.get(key)) for key, value in options.items()}
    except InputError as error:
        raise InputError(f"{name}: {error}") from None


def _like(name: str, value: Any, default: Any) -> Any:
    if isinstance(value, np.generic) or (isinstance(value, np.ndarray) and value.ndim == 0):
        value = value.item()
    is_many = isinstance(value, list | tuple | np.ndarray)
    if value is None or (is_many and isinstance(default, int | float)):
        return value
    if isinstance(default, bool):
        wanted, fits = "true or false", isinstance(value, int) and value in (0, 1)
        value = bool(value) if fits else value
    elif isinstance(default, int | float):
        wanted, fits = "a number", isinstance(value, int | float)
        value = float(value) if fits and isinstance(default, float) else value
    elif isinstance(default, np.ndarray) or are_numbers(default):
        wanted, fits = "numbers, such as [1, 2]", is_many
        if fits:
            array = array_like(name, value, default)
            is_array = isinstance(default, np.ndarray) or isinstance(value, np.ndarray)
            value = array if is_array else array.tolist()
    else:
        return value
    if not fits:
        raise InputError(f"{name} must be {wanted}, not {shown(value)}")
    return value


def are_numbers(value: object) -> bool:
    """Whether it is a list or a tuple of numbers, or of such lists."""
    return (
        isinstance(value, list | tuple)
        and len(value) > 0
        and all(isinstance(item, int | float | np.number) or are_numbers(item) for item in value)
    )


def snapshot(value: Any) -> Any:
    """A tuner may change its weights in place, and a bot must keep those that it was made with."""
    return copy.deepcopy(value) if isinstance(value, np.ndarray) or are_numbers(value) else value
