"""Fits options to the parameters of a user's function."""

import functools
import inspect
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from playout._base.errors import BotError, InputError, shown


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
        raise InputError(f"{name} takes {signature}, so ({call}) does not fit: {error}") from None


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
        message = f"the factory {name!r} raised {type(error).__name__}: {error}"
        raise BotError(message, bot=name) from error


def array_like(name: str, value: Any, default: object) -> NDArray[Any]:
    """An array of numbers. Where the default holds floats, so does a list or an array of ints."""
    try:
        array = np.asarray(value)
    except ValueError:
        array = np.array(None)
    if array.dtype.kind not in "biufc" and not isinstance(value, np.ndarray):
        raise InputError(f"{name} must hold numbers, in rows of one length, not {shown(value)}")
    usual = np.asarray(default) if isinstance(default, list | np.ndarray) else array
    keeps_its_type = isinstance(value, np.ndarray) and array.dtype.kind == "f"
    if usual.dtype.kind == "f" and array.dtype.kind in "biuf" and not keeps_its_type:
        return array.astype(usual.dtype)
    return array


def with_arrays(function: Callable[..., Any], options: Mapping[str, Any]) -> dict[str, Any]:
    """A list becomes an array where the default is one, as it would for a compiled function."""
    fitted = dict(options)
    for name, value in options.items():
        if isinstance(value, list | tuple | np.ndarray):
            parameter = inspect.signature(function).parameters.get(name)
            if parameter and isinstance(parameter.default, np.ndarray):
                fitted[name] = array_like(name, value, parameter.default)
    return fitted
