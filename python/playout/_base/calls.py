"""Fits options to the parameters of a user's function."""

import copy
import dataclasses
import functools
import inspect
import itertools
import operator
from collections.abc import Callable, Collection, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from playout._base import specs
from playout._base.forms import Form, source_of
from playout._base.messages import described, shown
from playout.errors import BotError, InputError, RulesError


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


class WrongGameError(Exception):
    """From a factory of playout's own: the mistake is the caller's, and not the bot's."""


def made_by(
    name: str, factory: Callable[..., Any], game: object, options: Mapping[str, Any]
) -> Any:
    check_call(name, factory, ["game"], options)
    try:
        return factory(game, **options)
    except RulesError:
        raise
    except WrongGameError as error:
        raise InputError(str(error)) from None
    except (Exception, SystemExit) as error:
        message = f"the factory {name!r} raised {described(error)}"
        raise BotError(message, bot=name) from error


def array_like(name: str, value: Any, default: object) -> NDArray[Any]:
    """An array of numbers, in the default's dtype unless it has one of its own or does not fit."""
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
    if usual.dtype.kind in "biu" and array.dtype.kind == "i" and array is not value:
        narrow = array.astype(usual.dtype)
        return narrow if (narrow == array).all() else array
    return array


def defaults_of(function: Any, names: Collection[str]) -> dict[str, Any]:
    """Of these parameters of a class, or of a function in any form. It may lack some of them, and
    `Parameter.empty` stands for no default."""
    function = source_of(function.function if isinstance(function, Form) else function)
    try:
        parameters = inspect.signature(function).parameters if names else {}
    except (TypeError, ValueError):
        return {}
    defaults = {name: _default_of(one) for name, one in parameters.items() if name in names}
    if isinstance(function, type) and dataclasses.is_dataclass(function):
        for field in dataclasses.fields(function):
            if field.name in defaults and callable(field.default_factory):
                defaults[field.name] = _made_default(field.default_factory)
    return defaults


def _made_default(factory: Callable[[], object]) -> object:
    try:
        return factory()
    except Exception:  # which the bot's own call will show, if it needs this default
        return None


def _default_of(parameter: inspect.Parameter) -> Any:
    """An annotation may say more than the value, as in `p: float = 0`."""
    default, annotation = parameter.default, parameter.annotation
    name = annotation if isinstance(annotation, str) else inspect.formatannotation(annotation)
    if name == "float" and type(default) is int:
        return float(default)
    return "" if name in ("str", "str | None", "Optional[str]") else default


def options_for(function: Any, options: Mapping[str, Any]) -> dict[str, Any]:
    """As a bot that runs in Python gets them. Unlike `fitted`, this refuses no value's type."""
    may_be_lists = [key for key, one in options.items() if isinstance(one, list | specs.Typed)]
    defaults = defaults_of(function, may_be_lists)
    return {key: option_for(key, value, defaults.get(key)) for key, value in options.items()}


def option_for(name: str, value: object, default: object) -> Any:
    """Numbers in brackets are a list, unless the default is text."""
    try:
        read = specs.python_value(value, lists=not isinstance(default, str))
    except InputError as error:
        if isinstance(default, np.ndarray) or are_numbers(default):
            raise InputError(f"{name}: {error}") from None
        read = specs.python_value(value)
    return _contained_like(name, read, default)


def _contained_like(name: str, value: Any, model: Any) -> Any:
    """A list of numbers as the array or the tuple that `model` is. All else stays the object that
    it is, since a bot may write to it."""
    is_container = isinstance(model, list | tuple | np.ndarray)
    if not (is_container and isinstance(value, list) and are_numbers(value)):
        return value
    if isinstance(model, np.ndarray):
        return array_like(name, value, model)
    items = [_contained_like(name, *pair) for pair in zip(value, itertools.cycle(model or [None]))]
    if isinstance(model, list) and all(map(operator.is_, items, value)):
        return value
    if len(items) == len(getattr(model, "_fields", ())):
        return model._make(items)
    return tuple(items) if isinstance(model, tuple) else items


def fitted(name: str, function: Callable[..., Any], options: Mapping[str, Any]) -> dict[str, Any]:
    """Each option in the kind of its default, the same for every form of function."""
    defaults = defaults_of(function, options)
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
            value = array if is_array else _contained_like(name, array.tolist(), default)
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


def frozen_copy(value: Any) -> Any:
    """A tuner may change its weights in place, and a bot must keep those that it was made with."""
    return copy.deepcopy(value) if isinstance(value, np.ndarray) or are_numbers(value) else value
