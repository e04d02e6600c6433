"""Whatever a user gives as a bot, resolved into a player for a game."""

from __future__ import annotations

import copy
import inspect
import os
import shutil
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias, TypeVar

import numpy as np

from playout._base import _core, specs
from playout._base.calls import bound, frozen_copy, made_by, option_for, options_for
from playout._base.forms import Batched, Compiled, Factory, name_of
from playout._base.messages import shown, unknown
from playout._base.pickling import PublicName
from playout._bots import generators, sources
from playout._bots.batched_players import BatchedPlayer
from playout._bots.built_in import built_in_player, named_guides
from playout._bots.memory import Memory
from playout._bots.players import ClassPlayer, MoveError, PerMovePlayer, Player
from playout._bots.programs.command import NAME as PROGRAM
from playout._bots.programs.command import Program, program_options
from playout._model.game import Game
from playout._model.registry import GameType, built_in_games, game_type
from playout._model.trained import Model, file_at, read_model
from playout.errors import BotError, InputError, InputTypeError

BotLike: TypeAlias = str | Callable[..., Any]
Bots: TypeAlias = BotLike | Sequence[BotLike]
_Ready = TypeVar("_Ready")


class Bot:
    """Any bot with its options. Get one from `playout.bot`; seat it, or call it for one move."""

    def __init__(self, target: BotLike, options: Mapping[str, Any]) -> None:
        self._target = target  # a built-in name, a Python bot's source:name, or the object itself
        self._options = {
            key: frozen_copy(value) if self._takes_copy_of(key) else value
            for key, value in options.items()
        }
        self._players: dict[tuple[Game, GameType], Player] = {}

    @property
    def name(self) -> str:
        """The bot as results and tables show it."""
        target = self._target if isinstance(self._target, str) else name_of(self._target)
        named = named_guides(self._options) if self._is_native else {}
        return specs.spec_of(target, self._options | named)

    def __call__(self, view: _core.View, legal: Sequence[int], rng: _core.Rng) -> int:
        """One move, chosen from `legal`, which may be any part of `view.legal`."""
        if not isinstance(view, _core.View):
            raise InputTypeError(f"view must be a playout.View, not {shown(view)}")
        legal = list(legal)
        if not legal or not set(legal) <= set(view.legal):
            raise InputError(f"legal must be some of {shown(view.legal)}, not {shown(legal)}")
        offered = view._offering(legal)
        try:
            return self._kept_player(view.game).move(offered, rng)
        except MoveError as error:
            raise failure(self.name, error.problem, offered) from error.cause

    @property
    def _is_native(self) -> bool:
        return isinstance(self._target, str) and ":" not in self._target

    @property
    def _is_program(self) -> bool:
        return isinstance(self._target, Program)

    @property
    def _has_own_seconds(self) -> bool:
        """Whether it is a built-in search that thinks by the clock, or has one as its rollout."""
        if not self._is_native:
            return False
        rollout = self._rollout
        has_seconds = specs.python_value(self._options.get("seconds")) not in (None, 0)
        return has_seconds or bool(rollout and rollout._has_own_seconds)

    def _takes_copy_of(self, option: str) -> bool:
        """Other bots get the very objects that they were given, and may write to them."""
        return isinstance(self._target, Compiled) or (
            self._is_native and specs.seam_of(option) not in (None, option)
        )

    @property
    def _rollout(self) -> Bot | None:
        """That of a built-in bot, with its options."""
        target = self._options.get("rollout")
        return None if target is None else bot(target, **specs.options_of("rollout", self._options))

    @property
    def _codes(self) -> dict[str, BotLike]:
        """The user's parts of it: the bot itself under "", or a built-in one's guides by option."""
        if not self._is_native:
            return {"": self._target}
        given = {seam: self._options.get(seam) for seam in ("value", "prior")}
        codes = {seam: one for seam, one in given.items() if not isinstance(one, Model | None)}
        inner = rollout._codes if (rollout := self._rollout) else {}
        return codes | {f"rollout_{key}".rstrip("_"): one for key, one in inner.items()}

    def _with_codes(self, codes: Mapping[str, BotLike]) -> Bot:
        if self._is_native:
            return bot(self._target, **self._options | dict(codes))
        if isinstance(code := codes[""], Bot):
            return code._with_options(self._options)
        return bot(code, **self._options)

    def _with_options(self, options: Mapping[str, Any]) -> Bot:
        """A list that takes the place of an array becomes one, whatever the default is."""
        arrays = {key: one for key, one in self._options.items() if isinstance(one, np.ndarray)}
        like = {key: option_for(key, options[key], arrays[key]) for key in arrays if key in options}
        return bot(self, **{**options, **like})

    @property
    def _is_built_in(self) -> bool:
        return not self._codes

    def _player(self, game: Game, name: str | None = None) -> Player:
        """For a run. A Python bot is made ready afresh, because its code may have changed."""
        if not self._is_built_in:
            return self._new_player(game, name or self.name)
        return self._kept_player(game) if name is None else renamed(self._kept_player(game), name)

    def _kept_player(self, game: Game) -> Player:
        """For single moves. It is made anew only if what it was made from has changed."""
        key = game, game._type  # equal games may differ in how they rate moves
        player = self._players.get(key)
        if player is None or not player.is_current:
            if len(self._players) >= 64:
                self._players.clear()
            player = self._players[key] = self._new_player(game, self.name)
        return player

    def _new_player(self, game: Game, name: str) -> Player:
        if self._is_native:
            return self._built_in_player(game, name)
        found = sources.find(self._target) if isinstance(self._target, str) else self._target
        if isinstance(found, Bot):  # which knows best how to read its options
            return renamed(found._with_options(self._options)._player(game), name)
        options = options_for(found, self._options)
        if isinstance(found, Factory):
            with generators.seeded(0):  # so that every process makes the same bot
                found, options = made_by(name, found.function, game, options), {}
        if isinstance(found, Bot | Model | str | Factory):
            return renamed(bot(found, **options)._player(game), name)
        return _python_player(name, found, options, game)

    def _built_in_player(self, game: Game, name: str) -> Player:
        codes = self._codes
        if named := {
            key: find_code(key, one) for key, one in codes.items() if isinstance(one, str)
        }:
            return renamed(self._with_codes(named)._player(game, name), name)
        rollout = its._player(game) if (its := self._rollout) else None
        return built_in_player(
            name if codes else None, str(self._target), self._options, rollout, game
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return PublicName("playout:Bot"), (self._target, self._options)

    def __repr__(self) -> str:
        return f"<playout.Bot {self.name}>"


def bot(target: BotLike, /, **options: Any) -> Bot:
    """Any bot with options: a spec, a function, a class or a factory.

    Keyword options take the place of those that `target` already has.
    """
    if isinstance(target, Program):
        return Bot(target, program_options(options))
    if isinstance(target, Bot):
        if target._is_program and options:
            return bot(target._target, **target._options | options)
        more = _for_built_in(options) if target._is_native else options
        return Bot(target._target, target._options | more) if options else target
    if isinstance(target, Model):
        return bot(target.bot, **options)
    if not isinstance(target, str):
        if hasattr(type(target), "action_probabilities"):
            raise InputTypeError("seat a policy of OpenSpiel's as playout.openspiel.bot(policy)")
        if not callable(target):
            raise InputTypeError(
                f"a bot is a spec such as 'random', or callable, not {shown(target)}"
            )
        return Bot(target, options)
    name, typed = specs.parse(target)
    if (
        specs.folded(name.partition(":")[0]) == PROGRAM
        and not name.rpartition(":")[2].isidentifier()
    ):
        raise InputError(f"write a program as program:command=node bot.js, not as {shown(target)}")
    if ":" in name:
        return Bot(name, typed | options)
    if specs.folded(name) == PROGRAM:
        return bot(Program(), **typed | options)
    if sources.is_file(name) and not name.endswith(".py") and shutil.which(name):
        raise InputError(f"to let {name} play, write program:command={name}")
    is_model = sources.is_file(name) and _names_a_model(name) and os.path.isfile(file_at(name))  # noqa: PTH113
    if is_model or name.lower().endswith(".model"):
        raise InputError(f"say which bot is to play by {name}, as in learned:value={name}")
    if sources.is_file(name):
        files = f"{name}*.py" if name.endswith("/") else name
        program = "" if name.endswith((".py", "/")) else f", or run it as program:command={name}"
        raise InputError(f"say which bot of {name} is meant, as in {files}:my_bot{program}")
    infos = (info for game in built_in_games() for info in game_type(game).info["bots"])
    known = dict.fromkeys(info["name"] for info in infos)
    if specs.folded(name) not in known:
        raise unknown("bot", name, [*known, *sources.SPEC_FORMS])
    return Bot(specs.folded(name), _for_built_in(typed) | _for_built_in(options))


def find_code(option: str, spec: str) -> Any:
    """What a spec names that is one of a bot's `_codes`."""
    seam = option.rpartition("_")[2]
    return sources.find(spec, "bot" if seam in ("", "rollout") else specs.SEAM_TITLES[seam])


def _for_built_in(given: Mapping[str, Any]) -> dict[str, Any]:
    """A guide that comes with options of its own hands them over, as `value_NAME` and so on."""
    options = specs.native_options(given, [])
    for seam in specs.SEAMS:
        if (guide := options.get(seam)) is None:
            continue
        guide = options[seam] = _as_rollout(guide) if seam == "rollout" else _as_guide(seam, guide)
        if isinstance(guide, Bot):
            handed = {f"{seam}_{key}": option for key, option in guide._options.items()}
            options |= {seam: guide._target} | {k: v for k, v in handed.items() if k not in options}
    return options


def _as_rollout(given: Any) -> Bot:
    if not (isinstance(given, str) or callable(given)):
        raise InputTypeError(f"rollout must be a bot, such as 'greedy', not {shown(given)}")
    return bot(given)


def _as_guide(seam: str, given: Any) -> Callable[..., Any]:
    """A model, a function, or a Bot that holds a function and its options."""
    if isinstance(given, str) and _names_a_model(given):
        return read_model(given.strip())
    if seam == "prior" and inspect.ismethod(given) and given.__func__ is Model.policy:
        return given.__self__  # type: ignore[return-value]
    guide: Callable[..., Any] = Bot(*specs.parse(given)) if isinstance(given, str) else given
    if not callable(guide):
        raise InputTypeError(f"{seam} must be a function of a view, not {shown(guide)}")
    if isinstance(given, Bot) and given._is_native:
        raise InputTypeError(f"{seam} must be a function or a model, not the bot {given.name!r}")
    if isinstance(guide, Bot) and guide._is_native:
        missing = "" if _exists(str(guide._target)) else ", which does not exist as a file"
        raise InputError(
            f"a {specs.SEAM_TITLES[seam]} is file.py:name, module:name or a model's file, not "
            f"{guide.name!r}{missing}; the models that ship are {', '.join(built_in_games())}"
        )
    return guide


def _names_a_model(text: str) -> bool:
    name = text.strip().lower()
    if not name or name.endswith(".py") or ".py:" in name:
        return False
    _, colon, last = name.rpartition(":")
    if colon:  # in a path, as after a drive, it comes before a slash and begins no options
        is_path = sources.is_file(last) and "=" not in name
    else:
        is_path = sources.is_file(name) or name.endswith(".model")
    return is_path or text in built_in_games() or _exists(text.strip())


def _exists(path: str) -> bool:
    return os.path.exists(os.path.expanduser(path))  # noqa: PTH110, PTH111 - these never raise


def player_for(target: BotLike, game: Game) -> Player:
    return bot(target)._player(game)


def built_in_bot(game: Game, target: BotLike) -> _core.NativeBot:
    """For compiled code, which can call no other."""
    given = bot(target)
    if not given._is_built_in:
        raise InputError(
            f"compiled code can call only a built-in bot whose guides are built in too, unlike "
            f"{given.name}; call a compiled bot's function itself"
        )
    inside = given._player(game).inside
    assert inside
    return inside


def kept_player_for(target: BotLike, game: Game) -> Player:
    """For single moves, which may be many: a Bot is made ready again only if it is out of date."""
    return bot(target)._kept_player(game)


def players_by_seat(bots: Bots, game: Game) -> list[Player]:
    return by_seat(bots, game, player_for)


def by_seat(bots: Bots, game: Game, make_ready: Callable[[BotLike, Game], _Ready]) -> list[_Ready]:
    """A bot that has several seats is made ready once."""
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
    ready = {key: make_ready(target, game) for key, target in distinct.items()}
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
    if isinstance(found, Program):
        from playout._bots.programs.players import ProgramPlayer  # subprocess is slow to import

        return ProgramPlayer(name, found(**options), game)
    if isinstance(found, Compiled):
        from playout._bots.compiled_players import compiled_player

        return compiled_player(name, found.function, options, game)
    if isinstance(found, Batched):
        return BatchedPlayer(name, bound(name, found.function, ["views", "mask", "rng"], options))
    if isinstance(found, type):
        if not any("__call__" in vars(base) for base in found.__mro__):
            raise InputTypeError(
                f"the class {name} needs a method __call__(self, view, legal, rng)"
            )
        return ClassPlayer(name, bound(name, found, [], options), memory=_memory_of(found))
    if not callable(found):
        raise InputTypeError(f"{name} gives {shown(found)}, which is not a bot")
    function = bound(name, found, ["view", "legal", "rng"], options)
    return PerMovePlayer(name, function, memory=_memory_of(found))


def _memory_of(per_move: object) -> Memory:
    return Memory(draws=generators.named_by(per_move))
