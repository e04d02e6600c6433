"""All that is known of older formats. It is imported only when something old is opened."""

import importlib
import itertools
import json
import math
import sys
import types
import zlib
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import numpy as np
from numpy.typing import NDArray

from playout import errors
from playout._base import forms, specs
from playout._base.pickling import NewInstance, PublicName, new_instance
from playout._bots import sources
from playout._bots.digest import digest_of, ingredients_of
from playout._bots.hashing import hash_of
from playout._bots.libraries import is_users
from playout._bots.ref import BotRef
from playout._bots.resolve import Bot
from playout._execution.play.lineup import Seating
from playout._execution.play.seatings import Names, duel, meetings_for, mixed
from playout._execution.play.tally import Tally
from playout._model.game import Game
from playout._model.game_ref import stored_game
from playout._model.record import Record
from playout._model.result import whole_shares
from playout._model.state import State
from playout._model.totals import Moments, SeatingTotals
from playout._storage.journal import Entry, Journal
from playout._storage.parts import Part

# Pickles

_MOVED_LATER = ("playout._base.errors",)  # modules that defined something public after release 1


def knows_module(module: str) -> bool:
    """Whether a pickle may name this module, which is gone. `find_moved` then stands in for it."""
    return module in (*_RELEASE_1_MODULES, *_MOVED_LATER) or _bot_module(module) is not None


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


def upgraded_views(views: NDArray[np.void]) -> NDArray[np.void]:
    """Until release 3, their grids and flags were uint8."""
    fields: Mapping[str, Any] = views.dtype.fields or {}
    layout = {
        "names": list(fields),
        "formats": [(one.base.str.replace("u", "i"), one.shape) for one, *_ in fields.values()],
        "offsets": [offset for _, offset, *_ in fields.values()],
        "itemsize": views.itemsize,
    }
    return views.view(np.dtype(layout))  # type: ignore[call-overload]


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
                own = [one for one in rest if one is not getattr(value, "__wrapped__", None)]
                return [_release_1_module(value, module, name), name, *own]
        case Game() as game, [PublicName(), _]:
            return [Game, (game.name, _release_1_options(game))]
        case State() as state, [PublicName(path), (game, _)]:
            stored = state.to_dict() | {"options": _release_1_options(game)}
            return [resolve_name(path), (game, stored)]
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


# Folders: formats 1 and 2 of tournaments, and format 1 of the other kinds.

_FORMAT_1_HASH = "format 1:"


def kind_of(setup: Mapping[str, Any]) -> object:
    return setup.get("kind", "tournament")


def upgraded_setup(stored: dict[str, Any], journal: Journal) -> dict[str, Any] | None:
    """None if it is damaged. Only a data set's had a checksum, but each entry had the seed."""
    kind, seed = kind_of(stored), stored["seed"]
    setup = {key: one for key, one in stored.items() if key not in ("format", "kind", "checksum")}
    played_with = next((entry["seed"] for entry in journal.entries() if "seed" in entry), seed)
    if type(seed) is not int or seed != played_with:
        return None
    if kind == "data set":
        if stored["checksum"] != zlib.crc32(json.dumps(setup, sort_keys=True).encode()):
            return None
        digests = {f"seat {seat}": one for seat, one in enumerate(setup.pop("hashes"))}
    elif kind == "tuning run":
        digests = dict(itertools.zip_longest(setup["bots"], setup.pop("hashes")))
        if not (axes := _tuned_axes(setup["space"])):
            return None
        setup["kept"] = {"axes": axes, "usual_opponent": "greedy", "mixes_pool": False}
    else:
        digests = setup.pop("bots")
    if not isinstance(digests, dict) or not all(
        isinstance(bot, str) and isinstance(digest, str) for bot, digest in digests.items()
    ):
        return None
    if kind in ("tournament", "comparison"):
        setup["filler"] = None  # two bots sat beside their copies
    if kind == "tournament":
        setup.setdefault("tables", "pairs")
        if not _has_true_tables(setup, len(digests), journal):
            return None
        if stored["format"] == 1:
            digests = {bot: _FORMAT_1_HASH + one for bot, one in digests.items()}
    return setup | {"digests": digests, "has_unseeded_games": True}


def _has_true_tables(setup: Mapping[str, Any], bots: int, journal: Journal) -> bool:
    """Whether `tables` and `meetings` fit the journal and the rest of the setup."""
    is_mixed = setup["tables"] == "mixed"
    plans = []
    for entry in journal.entries():
        if entry["kind"] == "games" and (len(entry["bots"]) > 2) != is_mixed:
            return False
        plans += [entry["note"]] if entry["kind"] == "tables" else []
    if not is_mixed:
        return setup["tables"] == "pairs" and not plans and "meetings" not in setup
    game, meetings = stored_game(setup, journal.path.parent), setup["meetings"]
    # It was chosen for the first field, to which bots may have been added since.
    possible = {meetings_for(first, game.players) for first in range(game.players, bots + 1)}
    if type(meetings) is not int or meetings not in possible:
        return False
    if setup["games"] % (meetings * len(mixed(game))):
        return False
    return not plans or _meetings_in(plans[0], game.players) == meetings


def _meetings_in(tables: list[list[str]], seats: int) -> int:
    """That these were planned for. To fill its last tables, a plan overshoots by up to 0.56."""
    pairs = math.comb(len(set(itertools.chain(*tables))), 2)
    return int(len(tables) * math.comb(seats, 2) / pairs + 0.4)


def _tuned_axes(space: list[str]) -> dict[str, dict[str, Any]] | None:
    """Release 2 chose starts and whole numbers without a look at the bot's defaults."""
    axes = {}
    for line in space:
        name, _, numbers = str(line).partition(": [")
        try:
            start = json.JSONDecoder().raw_decode(numbers)[0]
        except (ValueError, RecursionError):
            return None
        axes[name] = {"start": start, "is_whole": numbers.endswith(" whole")}
    return axes


def old_digests(bot: BotRef, game: Game) -> Iterator[str]:
    """By which an older folder may know this bot."""
    yield digest_of(bot, game, _as_unsigned)
    if bot.is_built_in:
        yield _FORMAT_1_HASH + digest_of(bot, game)
        return
    parts = ingredients_of(bot, game)
    yield _FORMAT_1_HASH + format_1_hash(parts)
    yield _FORMAT_1_HASH + hash_of(
        parts, lambda value, own: _as_in_release_1(value, _as_unsigned(value, own))
    )


def _as_unsigned(value: object, parts: list[Any]) -> list[Any]:
    """A bot may hold views, or grids of the game's, which were uint8."""
    if not isinstance(value, np.ndarray) or value.dtype.hasobject:
        return parts
    return ["uint8" if value.dtype == np.int8 else parts[0].replace("'i1'", "'u1'"), *parts[1:]]


def upgraded_games(entry: Entry, parts: Path, game: Game) -> Entry:
    """A tournament's first entries had no moves, and no checksum of their part."""
    entry = {"moves": [], "checksum": None} | entry
    part = entry["part"] and entry["checksum"] is None and Part.at(parts / Path(entry["part"]).name)
    tally, deals = Tally.from_dict(entry["tally"]), range(*entry["deals"])
    if part and _adds_up(part, game, entry["bots"], deals, tally):
        entry["checksum"] = part.checksum
    return entry


def _adds_up(part: Part, game: Game, pair: Names, deals: range, tally: Tally) -> bool:
    import pyarrow as pa  # slow to import

    block = duel(game).seatings
    try:
        rows = part.rows()
        rows.validate(full=True)
        for place, (seating, totals) in enumerate(zip(block, tally.totals.seatings, strict=True)):
            games = rows[place :: len(block)]
            if _sums(games, game) != _expected_sums(seating, totals, pair, deals):
                return False
    except (pa.ArrowException, OSError, KeyError, ValueError):
        return False
    return True


def _sums(games: Any, game: Game) -> list[object]:
    def moments(name: str) -> Moments:
        values = games[name].drop_null().to_numpy().astype(np.int64)
        return Moments(len(values), int(values.sum()), int(values @ values))

    seats = range(game.players)
    shares = whole_shares(np.column_stack([games[f"rank_{seat}"].to_numpy() for seat in seats]))
    return [
        games["index"].to_pylist(),
        games["rotation"].unique().to_pylist(),
        [games[f"bot_{seat}"].unique().to_pylist() for seat in seats],
        [moments(f"score_{seat}") for seat in seats],
        shares.sum(axis=0).tolist(),
        moments("length").sum,
        games["forfeit"].null_count,
    ]


def _expected_sums(
    seating: Seating, totals: SeatingTotals, pair: Names, deals: range
) -> list[object]:
    return [
        list(deals),
        [seating.rotation],
        [[pair[side]] for side in seating.players],
        list(totals.scores),
        list(totals.shares),
        totals.lengths,
        totals.scores[0].count,
    ]


def upgraded_results(stored: dict[str, Any]) -> dict[str, Any]:
    return {"tables": "pairs", "filler": None} | stored


def named_as_stored(bots: Mapping[str, BotRef], stored: Collection[str]) -> dict[str, BotRef]:
    """The hash that tells two bots' names apart was once that of format 1."""
    named = {}
    for name, ref in bots.items():
        if "#" in name and isinstance(ref.bot, Bot):
            options = dict(sorted(ref.bot._options.items()))
            old = f"{name.rpartition('#')[0]}#{format_1_hash(options)[:8]}"
            ref = ref.renamed(old) if old in stored else ref
        named[ref.name] = ref
    return dict(sorted(named.items()))
