"""Simulate tabletop games at native speed, and find out which bot is better."""

import importlib as _importlib
import typing as _typing

from ._bots import Bot, bot
from ._core import BatchRng, Rng, View
from ._errors import BotError, InputError
from ._forms import batched, compiled, factory
from ._game import Game, games, load
from ._info import build_info
from ._record import Record, load_record, replay
from ._result import Result
from ._simulate import simulate
from ._state import State
from ._version import __version__

__all__ = [
    "BatchRng",
    "Bot",
    "BotError",
    "Comparison",
    "Forfeit",
    "Game",
    "Highlight",
    "InputError",
    "Record",
    "Result",
    "Rng",
    "Standing",
    "State",
    "Tournament",
    "View",
    "__version__",
    "batched",
    "bot",
    "build_info",
    "compare",
    "compiled",
    "factory",
    "games",
    "load",
    "load_record",
    "load_tournament",
    "replay",
    "simulate",
    "tournament",
]

if _typing.TYPE_CHECKING:
    from . import gops as gops
    from . import rl as rl
    from .arena import (
        Comparison,
        Forfeit,
        Highlight,
        Standing,
        Tournament,
        compare,
        load_tournament,
        tournament,
    )
else:

    def __getattr__(name):
        # These load large libraries, so they wait until they are asked for.
        if name in ("gops", "rl"):
            return _importlib.import_module(f"{__name__}.{name}")
        if name in __all__:
            return getattr(_importlib.import_module(f"{__name__}.arena"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__():
        return sorted({*globals(), *__all__})
