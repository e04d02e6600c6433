"""Keeps the names by which stored things know playout's code, wherever that code now lives.

A pickle names the module of each class and function in it, and the fingerprint by which a
tournament's folder knows a bot covers those names too. So whatever a release had in one of these
modules is still found there, and still says that it comes from there.
"""

import inspect
import sys
from types import ModuleType
from typing import Any

from playout._base import errors, native, specs
from playout._bots import forms, resolve
from playout._model import game, record, result, state, totals
from playout._run import replay, simulate

_RELEASED_MODULES: dict[str, list[Any]] = {
    "playout._bots": [resolve.Bot, resolve.bot],
    "playout._errors": [errors.BotError, errors.InputTypeError],
    "playout._forms": [
        *(forms.Form, forms.Batched, forms.Compiled, forms.Factory),
        *(forms.batched, forms.compiled, forms.factory),
    ],
    "playout._game": [game.Game, game.games, game.load],
    "playout._info": [native.build_info],
    "playout._record": [record.Record, record.load_record, replay.replay],
    "playout._result": [result.Result],
    "playout._simulate": [simulate.simulate],
    "playout._spec": [specs.Typed],
    "playout._state": [state.State, state.read_state, state.restore_rng, state.restore_view],
    "playout._totals": [totals.Moments, totals.SeatingTotals],
}


def _keep_in(name: str, value: Any) -> None:
    module = sys.modules.setdefault(name, ModuleType(name))
    setattr(module, value.__name__, value)
    if value.__module__ != "playout":
        value.__module__ = name
    for member in vars(value).values():
        method = getattr(member, "fget", member)
        if inspect.isfunction(method) and method.__module__.startswith("playout."):
            method.__module__ = name


for _name, _values in _RELEASED_MODULES.items():
    for _value in _values:
        _keep_in(_name, _value)
