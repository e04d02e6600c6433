"""Simulate tabletop games at native speed, and find out which bot is better."""

import importlib as _importlib
import sys as _sys
import typing as _typing
from importlib.util import find_spec as _find_spec

from playout import errors as errors
from playout._base._core import BatchRng, Rng, View
from playout._base.choice import Choice
from playout._base.clock import time_left
from playout._base.forms import batched, compiled, factory
from playout._base.native import build_info
from playout._base.specs import Typed as _Typed
from playout._base.version import __version__
from playout._bots.own_games import own_type as _own_type
from playout._bots.programs.command import Program as _Program
from playout._bots.resolve import Bot, bot
from playout._bots.resolve import built_in_bot as _built_in_bot
from playout._model import loading as _loading
from playout._model.advice import Advice, Opinion
from playout._model.game import Game
from playout._model.game import restore_game as _restore_game
from playout._model.loading import load
from playout._model.record import Record, load_record
from playout._model.registry import built_in_games as _built_in_games
from playout._model.registry import games
from playout._model.result import Result
from playout._model.state import State
from playout._model.state import read_state as _read_state
from playout._model.state import restore_rng as _restore_rng
from playout._model.state import restore_view as _restore_view
from playout._model.totals import Moments as _Moments
from playout._model.totals import SeatingTotals as _SeatingTotals
from playout._model.trained import Model, load_model
from playout._run.advise import advise
from playout._run.replay import replay
from playout._run.rollouts import win_shares as _win_shares
from playout._run.simulate import simulate
from playout._storage.lost_modules import LostModuleFinder as _LostModuleFinder
from playout.errors import BotError, InputError, RulesError

__all__ = [
    "Advice",
    "Batch",
    "BatchRng",
    "Batches",
    "Bot",
    "BotError",
    "Check",
    "Choice",
    "Comparison",
    "DataSet",
    "Exploit",
    "Finding",
    "Forfeit",
    "Game",
    "Highlight",
    "InputError",
    "Loss",
    "Mistake",
    "Model",
    "Opinion",
    "Record",
    "Result",
    "Review",
    "Rng",
    "RulesError",
    "Standing",
    "State",
    "Study",
    "Tournament",
    "Tuning",
    "View",
    "__version__",
    "advise",
    "balance",
    "batched",
    "bot",
    "build_info",
    "check",
    "collect",
    "compare",
    "compiled",
    "exploit",
    "factory",
    "games",
    "load",
    "load_data",
    "load_model",
    "load_record",
    "load_tournament",
    "replay",
    "review",
    "simulate",
    "time_left",
    "tournament",
    "train",
    "tune",
]

# Pickles name these, so they stay: see _base/pickling.py.
_PICKLED = (
    _Moments,
    _Program,
    _SeatingTotals,
    _Typed,
    _read_state,
    _restore_game,
    _restore_rng,
    _restore_view,
)

Game._rollouts = staticmethod(_win_shares)
Game._built_in_bot = _built_in_bot
_loading.own_type = _own_type
_sys.meta_path.append(_LostModuleFinder())

if _typing.TYPE_CHECKING:
    from playout import gops as gops
    from playout import openspiel as openspiel
    from playout import rl as rl
    from playout import rules as rules
    from playout._balance import Finding, Study, balance
    from playout._run.data import Batch, Batches, DataSet, collect, load_data
    from playout.arena import (
        Check,
        Comparison,
        Forfeit,
        Highlight,
        Loss,
        Mistake,
        Review,
        Standing,
        Tournament,
        check,
        compare,
        load_tournament,
        review,
        tournament,
    )
    from playout.learn import Exploit, Tuning, exploit, train, tune
else:

    def __getattr__(name):
        # These load large libraries, so they wait until they are asked for.
        if name in ("openspiel", "rl", "rules") or (
            name in _built_in_games() and _find_spec(f"{__name__}.{name}")
        ):
            return _importlib.import_module(f"{__name__}.{name}")
        if name in ("Batch", "Batches", "DataSet", "collect", "load_data"):
            return getattr(_importlib.import_module(f"{__name__}._run.data"), name)
        if name in ("Exploit", "Tuning", "exploit", "train", "tune"):
            return getattr(_importlib.import_module(f"{__name__}.learn"), name)
        if name in ("Finding", "Study", "balance"):
            return getattr(_importlib.import_module(f"{__name__}._balance"), name)
        if name in __all__:
            return getattr(_importlib.import_module(f"{__name__}.arena"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__():
        return sorted({*globals(), *__all__})
