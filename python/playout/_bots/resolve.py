"""Whatever a user gives as a bot, resolved into a player for a game."""

from __future__ import annotations

import copy
import functools
import inspect
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

from playout._base import _core, specs
from playout._base.errors import BotError, InputError, InputTypeError, shown, unknown
from playout._bots import sources
from playout._bots.forms import Batched, Compiled, Factory, name_of
from playout._bots.players import (
    BatchedPlayer,
    ClassPlayer,
    MoveError,
    NativePlayer,
    PerMovePlayer,
    Player,
)
from playout._model.game import CATALOGUE, Game

if TYPE_CHECKING:
    from playout._base._core import BotInfo

BotLike: TypeAlias = str | Callable[..., Any]
Bots: TypeAlias = BotLike | Sequence[BotLike]


class Bot:
    """Any bot with its options. Get one from `playout.bot`; seat it, or call it for one move."""

    __module__ = "playout"

    def __init__(self, target: BotLike, options: Mapping[str, Any]) -> None:
        self._target = target  # a built-in name, a Python bot's source:name, or the object itself
        self._options = dict(options)
        self._players: dict[Game, Player] = {}

    @property
    def name(self) -> str:
        """The bot as results and tables show it."""
        target = self._target if isinstance(self._target, str) else name_of(self._target)
        return specs.spec_of(target, self._options)

    def __call__(self, view: _core.View, legal: Sequence[int], rng: _core.Rng) -> int:
        """One move, chosen from `legal`, which may be any part of `view.legal`."""
        if not isinstance(view, _core.View):
            raise InputTypeError(f"view must be a playout.View, not {shown(view)}")
        legal = list(legal)
        if not legal or not set(legal) <= set(view.legal):
            raise InputError(f"legal must be some of {shown(view.legal)}, not {shown(legal)}")
        try:
            return self._kept_player(view.game).move(view, legal, rng)
        except MoveError as error:
            raise failure(self.name, error.problem, view) from error.cause

    @property
    def _is_built_in(self) -> bool:
        return isinstance(self._target, str) and ":" not in self._target

    def _player(self, game: Game) -> Player:
        """For a run. A Python bot is made ready afresh, because its code may have changed."""
        return self._kept_player(game) if self._is_built_in else self._python(game)

    def _kept_player(self, game: Game) -> Player:
        if game not in self._players:
            if len(self._players) >= 64:
                self._players.clear()
            self._players[game] = self._native(game) if self._is_built_in else self._python(game)
        return self._players[game]

    def _native(self, game: Game) -> Player:
        infos: dict[str, BotInfo] = {info["name"]: info for info in game._info["bots"]}
        if (info := infos.get(str(self._target))) is None:
            raise unknown("bot", self._target, [*infos, "file.py:name"], f" for {game.name}")
        declared = info["options"]
        native, options = game._engine.bot(
            info["name"], specs.native_options(self._options, declared)
        )
        name = specs.spec_of(info["name"], specs.changed(options, declared))
        return NativePlayer(name, native, info["version"])

    def _python(self, game: Game) -> Player:
        found = sources.find(self._target) if isinstance(self._target, str) else self._target
        options = {key: specs.python_value(value) for key, value in self._options.items()}
        name = self.name
        if isinstance(found, Factory):
            _check_call(name, found.function, ["game"], options)
            try:
                found, options = found(game, **options), {}
            except (Exception, SystemExit) as error:
                message = f"the factory {name!r} raised {type(error).__name__}: {error}"
                raise BotError(message, bot=name) from error
        if isinstance(found, Bot | str | Factory):
            return renamed(bot(found, **options)._player(game), name)
        return _python_player(name, found, options, game)

    def __reduce__(self) -> tuple[Any, ...]:
        return Bot, (self._target, self._options)

    def __repr__(self) -> str:
        return f"<playout.Bot {self.name}>"


def bot(target: BotLike, /, **options: Any) -> Bot:
    """Any bot with options: a spec, a function, a class or a factory.

    Keyword options take the place of those that `target` already has.
    """
    if isinstance(target, Bot):
        return Bot(target._target, target._options | options) if options else target
    if not isinstance(target, str):
        if not callable(target):
            raise InputTypeError(
                f"a bot is a spec such as 'random', or callable, not {shown(target)}"
            )
        return Bot(target, options)
    name, typed = specs.parse(target)
    if ":" in name:
        return Bot(name, typed | options)
    if sources.is_file(name):
        files = f"{name}*.py" if name.endswith("/") else name
        raise InputError(f"say which bot of {name} is meant, as in {files}:my_bot")
    known = dict.fromkeys(info["name"] for game in CATALOGUE.values() for info in game["bots"])
    if specs.folded(name) not in known:
        raise unknown("bot", name, [*known, "file.py:name"])
    merged = specs.native_options(typed, []) | specs.native_options(options, [])
    return Bot(specs.folded(name), merged)


def player_for(target: BotLike, game: Game) -> Player:
    return bot(target)._player(game)


def players_by_seat(bots: Bots, game: Game) -> list[Player]:
    """A player for each seat. A bot that has several seats is made ready once."""
    if isinstance(bots, str) or callable(bots):
        bots = [bots]
    if not isinstance(bots, Sequence):
        raise InputTypeError(f"bots must be one bot or a list of them, not {shown(bots)}")
    if len(bots) not in (1, game.players):
        raise InputError(
            f"{game} has {game.players} seats, but {len(bots)} bots were given; give one for each "
            "seat or one for all, or set the game's option `players`"
        )
    distinct = {id(target): target for target in bots}
    ready = {key: player_for(target, game) for key, target in distinct.items()}
    return [ready[id(target)] for target in bots] * (game.players // len(bots))


def failure(name: str, problem: str, view: _core.View, where: str = "", **place: int) -> BotError:
    """The error for a bot that failed on `view`. `problem` says how, in words after its name."""
    legal = view.legal
    listed = ", ".join(f"{action} ({view.game.action_name(action)})" for action in legal[:16])
    more = f" and {len(legal) - 16} more" if len(legal) > 16 else ""
    message = f"bot {name!r} in seat {view.seat} {problem}\nlegal actions: {listed}{more}{where}"
    return BotError(message, bot=name, seat=view.seat, legal=legal, **place)


def renamed(player: Player, name: str) -> Player:
    twin = copy.copy(player)
    twin.name = name
    return twin


def _python_player(name: str, found: Any, options: dict[str, Any], game: Game) -> Player:
    if isinstance(found, Compiled):
        if options:
            raise InputError(f"{name}: a compiled bot gets its options from a @playout.factory")
        _check_call(name, found.function, ["view", "legal", "rng"], {})
        from playout._bots.compiled import compiled_player  # numba is an extra, and slow to import

        return compiled_player(name, found, game)
    if isinstance(found, Batched):
        return BatchedPlayer(name, _bound(name, found.function, ["views", "mask", "rng"], options))
    if isinstance(found, type):
        if not any("__call__" in vars(base) for base in found.__mro__):
            raise InputTypeError(
                f"the class {name} needs a method __call__(self, view, legal, rng)"
            )
        return ClassPlayer(name, _bound(name, found, [], options))
    if not callable(found):
        raise InputTypeError(f"{name} gives {shown(found)}, which is not a bot")
    return PerMovePlayer(name, _bound(name, found, ["view", "legal", "rng"], options))


def _bound(
    name: str, function: Callable[..., Any], arguments: list[str], options: dict[str, Any]
) -> Callable[..., Any]:
    _check_call(name, function, arguments, options)
    return functools.partial(function, **options) if options else function


def _check_call(
    name: str, function: Callable[..., Any], arguments: list[str], options: dict[str, Any]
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
