"""All that is known of older formats. It is imported only when something old is opened."""

import importlib
import sys
import types
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from playout import errors
from playout._base import forms, specs
from playout._base.pickling import NewInstance, PublicName, new_instance
from playout._bots import sources
from playout._bots.hashing import hash_of
from playout._bots.libraries import is_users
from playout._model.game import Game
from playout._model.record import Record
from playout._model.state import State

# Pickles


def knows_module(module: str) -> bool:
    """Whether `find_moved` can stand in for this module, which cannot be imported."""
    return module.startswith("playout.") or _bot_module(module) is not None


def find_moved(module: str, name: str) -> Any:
    """What a pickle means by `name` in a private module: whatever has that name in public now."""
    if not name.startswith("__"):
        if not module.startswith("playout."):
            return getattr(_bot_module(module), name)
        package = importlib.import_module(module.partition("._")[0])
        if name in package.__all__:
            return getattr(package, name)
        if callable(private := getattr(package, f"_{name.lstrip('_')}", None)):
            return private
        for home in errors, forms:
            if getattr(getattr(home, name, None), "__module__", None) == home.__name__:
                return getattr(home, name)
    raise AttributeError(f"playout has no module {module!r}, and no public name {name!r} for it")


def _bot_module(name: str) -> types.ModuleType | None:
    """Release 1 named a bot's module by its path and content, also in pickles and numba's cache."""
    for module in [*sys.modules.values(), *sources.file_modules()]:
        if is_users(module) and (file := vars(module).get("__file__")):
            code = sources.content_of(Path(file)) or b""
            if name == sources.private_name(bytes(Path(file)) + b"\0" + code):
                return module
    return None


def restore_gym_env(env: Any, state: dict[str, Any]) -> None:
    """Release 1 stored only the arguments that it was made with."""
    env.__init__(*state["_ezpickle_args"])


# The hash by which a tournament's folder of format 1 knows a bot

_RELEASE_1_MODULES = {
    "playout._bots": "Bot bot",
    "playout._errors": "BotError InputError InputTypeError",
    "playout._forms": "Form Batched Compiled Factory batched compiled factory",
    "playout._game": "Game games load",
    "playout._info": "build_info",
    "playout._record": "Record load_record replay",
    "playout._result": "Result",
    "playout._simulate": "simulate",
    "playout._spec": "Typed",
    "playout._state": "State read_state restore_rng restore_view",
    "playout._totals": "Moments SeatingTotals",
    "playout.arena._compare": "compare",
    "playout.arena._comparison": "Balance Comparison",
    "playout.arena._results": "Tournament load_tournament",
    "playout.arena._tournament": "tournament",
    "playout.gops._exploitability": "exploitability",
    "playout.gops._solution": "Solution load_solution solve",
    "playout.rl._gymnasium": "GymEnv VectorEnv gym_env vector_env",
    "playout.rl._network": "Network _Statistics",
    "playout.rl._pettingzoo": "AECEnv ParallelEnv aec_env parallel_env",
    "playout.rl._policy": "_PolicyBot policy_bot",
    "playout.rl._sb3": "SB3Env sb3_env",
    "playout.rl._terms": "Terms",
}
_OPTIONS_SINCE_RELEASE_1 = {"copenhagen": ("target", "hand_limit")}


def format_1_hash(parts: object) -> str:
    """It covers playout's own objects in a bot, by the modules and reductions that they had."""
    return hash_of(parts, _as_in_release_1)


def _as_in_release_1(value: object, parts: list[Any]) -> list[Any]:
    match value, parts:
        case type() | types.FunctionType(), [str(module), str(name), *rest]:
            if module.startswith("playout."):
                return [_release_1_module(value, module, name), name, *rest]
        case Game() as game, [PublicName(), _]:
            return [Game, (game.name, _release_1_options(game))]
        case State(), [PublicName(path), (game, stored)]:
            return [resolve_name(path), (game, stored | {"options": _release_1_options(game)})]
        case _, [PublicName(path), *rest]:
            return [resolve_name(path), *rest]
        case _, [NewInstance(cls), arguments, state, *rest]:
            return _as_in_release_1(value, [new_instance, (cls, *arguments), state, *rest])
        case Record(start=None), [make, arguments, dict(fields), *rest]:
            return [make, arguments, {k: v for k, v in fields.items() if k != "start"}, *rest]
    return parts


def _release_1_module(defined: object, module: str, name: str) -> str:
    if isinstance(defined, type):  # a public class claimed its package, but its methods did not
        for package in "playout", "playout.gops":
            if name in getattr(sys.modules.get(package), "__all__", ()):
                return package
    owner = name.partition(".")[0]
    return next((old for old, held in _RELEASE_1_MODULES.items() if owner in held.split()), module)


def _release_1_options(game: Game) -> dict[str, Any]:
    later = _OPTIONS_SINCE_RELEASE_1.get(game.name, ())
    changed = specs.changed(game.options, game._info["options"])
    return {key: one for key, one in game.options.items() if key in changed or key not in later}
