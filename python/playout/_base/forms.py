"""The decorators that say how a Python bot, value function or prior is to be called."""

import functools
import importlib.util
import os
from collections.abc import Callable
from typing import Any

from playout._base.messages import shown
from playout._base.pickling import PublicName
from playout.errors import InputTypeError


class Form:
    """A marked function. It can still be called as it was written."""

    def __init__(self, function: Callable[..., Any]) -> None:
        decorator = f"@playout.{type(self).__name__.lower()}"
        if not callable(function) or isinstance(function, Form):
            raise InputTypeError(f"{decorator} needs a plain function, not {shown(function)}")
        if isinstance(function, type) and not isinstance(self, Factory):
            raise InputTypeError(
                f"{decorator} serves many games at once, so it cannot be a class, which is made "
                "anew for each; apply it to an instance, in a @playout.factory if it needs options"
            )
        self.function = function
        self.__name__ = name_of(function)
        functools.update_wrapper(self, function, updated=())

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self.function(*args, **kwargs)

    def __repr__(self) -> str:
        return f"<playout.{type(self).__name__.lower()} {self.__name__}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return PublicName(f"playout:{type(self).__name__.lower()}"), (self.function,)


class Batched(Form):
    pass


class Compiled(Form):
    pass


class Factory(Form):
    pass


def is_bot(value: object) -> bool:
    """Whether it is a playout.Bot, for the layers that cannot import that class."""
    return hasattr(type(value), "_kept_player")


def name_of(bot: object) -> str:
    if isinstance(bot, functools.partial):
        return name_of(bot.func)
    return str(getattr(bot, "__name__", type(bot).__name__))


def source_of(function: Any) -> Any:
    """The function as it was written, without @playout.compiled and @njit."""
    inner = function.function if isinstance(function, Compiled) else function
    return getattr(inner, "py_func", inner) if callable(inner) else inner


def batched(function: Callable[..., Any]) -> Batched:
    """Marks a function that answers for thousands of views at once, with an array.

    It is a bot `(views, mask, rng)`, a value function `(views)` or a prior `(views, mask)`.
    """
    return Batched(function)


def compiled(function: Callable[..., Any]) -> Compiled:
    """Marks a function that numba compiles, and the engine calls on every core.

    It is a bot `(view, legal, rng)`, a value function `(view)` or a prior `(view, legal)`.
    """
    if importlib.util.find_spec("numba") is None:
        raise ImportError(
            "@playout.compiled needs numba: run `pip install numba`, "
            'or `pip install ".[compiled]"` in playout\'s folder'
        )
    return Compiled(function)


def is_jit_disabled() -> bool:
    """numba's own switch, read without importing that."""
    return os.environ.get("NUMBA_DISABLE_JIT", "").strip() not in ("", "0")


def factory(function: Callable[..., Any]) -> Factory:
    """Marks a function `(game, **options)` that returns a bot, a value function or a prior."""
    return Factory(function)
