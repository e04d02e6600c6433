"""A bot of a run, fixed as it was when the run began, and ready to be loaded anywhere."""

from __future__ import annotations

import dataclasses
import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from playout._bots import packing
from playout._bots.built_in import own_options
from playout._bots.file_players import mark_of
from playout._bots.memory import Care
from playout._bots.players import Player, is_timed
from playout._bots.programs.command import Program
from playout._bots.resolve import Bot, BotLike, bot, find_code
from playout._bots.snapshot import Snapshot
from playout._model.game import Game
from playout.errors import InputError


@dataclass(frozen=True)
class BotRef:
    name: str
    bot: Bot | bytes  # a Python bot travels as bytes, which only its worker process opens
    version: int | None = None  # only a built-in bot has one
    # The source files of each of its codes that a spec has named.
    snapshots: Mapping[str, Snapshot] = field(default_factory=dict)
    obstacle: str | None = None  # why its worker must import its modules, rather than be sent them
    options: Mapping[str, Any] = field(default_factory=dict)  # in place of its own
    key: str = field(default_factory=lambda: secrets.token_hex(8))  # by which its code is cached
    # A built-in bot as it was made when the run began. It stays in this process, and elsewhere
    # the files that it was made from must still have these marks.
    ready: Player | None = None
    marks: Mapping[str, str] = field(default_factory=dict)
    needs: Care = Care.NONE  # as far as the run has found out
    is_program: bool = False
    is_timed: bool = True  # if the run has a clock
    has_own_seconds: bool = False

    @staticmethod
    def of(target: BotLike, game: Game, name: str | None = None) -> BotRef:
        """Checks what can be checked without running the user's code."""
        given = bot(target)
        ref = BotRef._of(given, game, name)
        timed = ref.ready is None or is_timed(ref.ready)
        return dataclasses.replace(ref, is_timed=timed, has_own_seconds=given._has_own_seconds)

    @staticmethod
    def _of(given: Bot, game: Game, name: str | None) -> BotRef:
        if given._is_built_in:
            player = given._player(game)
            marks = {path: mark_of(path) for path in player.files}
            return BotRef(name or player.name, given, player.version, ready=player, marks=marks)
        if isinstance(program := given._target, Program):
            pinned = Bot(Program(program(**given._options).pinned()), given._options)
            return BotRef(name or given.name, pinned, is_program=True)
        if given._is_native:
            own_options(str(given._target), given._options, game)
        named = {key: spec for key, spec in given._codes.items() if isinstance(spec, str)}
        snapshots = {key: found for key, spec in named.items() if (found := Snapshot.of(spec))}
        if len(snapshots) == len(named):
            return BotRef(name or given.name, given, None, snapshots)
        codes = {key: find_code(key, spec) for key, spec in named.items()}
        ready = given._with_codes(codes) if given._is_native else Bot(codes[""], given._options)
        return BotRef(name or given.name, ready)

    @property
    def is_built_in(self) -> bool:
        return self.version is not None

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"ready": None}

    def renamed(self, name: str) -> BotRef:
        return dataclasses.replace(self, name=name)

    def without_code(self) -> BotRef:
        """For a process that has the bot already, or that must not have it."""
        return dataclasses.replace(self, bot=b"", snapshots={})

    def packed(self) -> BotRef:
        """With its objects as they are now."""
        if self.is_built_in:
            return self
        try:
            return dataclasses.replace(self, bot=packing.packed(self.bot, with_modules=True))
        except Exception as error:  # such as a lock among the globals of a module
            obstacle = str(error)
        try:
            sent = packing.packed(self.bot, with_modules=False)
            return dataclasses.replace(self, bot=sent, obstacle=obstacle)
        except Exception as error:
            raise InputError(
                f"the bot {self.name!r} cannot be sent to a worker process ({error}); make what "
                "it holds in a @playout.factory, or pass workers=0 to play in this process"
            ) from error

    def load(self, folders: Mapping[str, Path] | None = None) -> Bot:
        """Runs the bot's own code, and gives a Bot that no later edit of a file can reach.

        `folders` are where a worker has unpacked its snapshots.
        """
        given: Bot = packing.unpacked(self.bot) if isinstance(self.bot, bytes) else self.bot
        for path, mark in self.marks.items():
            if mark_of(path) != mark:
                raise InputError(f"{path} was changed or removed after the run began")
        codes = {
            key: snapshot.find(folders[key]) if folders else find_code(key, str(given._codes[key]))
            for key, snapshot in self.snapshots.items()
        }
        return given._with_codes(codes) if codes else given
