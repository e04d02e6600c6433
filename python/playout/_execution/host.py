"""The process in which a task is done, with the bots that it has loaded."""

from __future__ import annotations

import contextlib
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

from playout._base.failures import NamedFailure
from playout._base.messages import described, users_traceback
from playout._bots.memory import Memory
from playout._bots.players import Player
from playout._bots.ref import BotRef
from playout._bots.resolve import Bot, renamed
from playout._execution.heartbeat import Heartbeat, Phase
from playout._model.game import Game
from playout.errors import BotError, InputError, RulesError


class Host:
    """`poll` is called now and then during play, and may raise to end it. Only a worker process
    has a `scratch` folder."""

    def __init__(
        self,
        heartbeat: Heartbeat | None = None,
        threads: int = 1,
        scratch: Path | None = None,
        poll: Callable[[], object] | None = None,
    ) -> None:
        self.heartbeat = heartbeat or Heartbeat()
        self.threads = threads
        self.progress = None if poll is None else lambda _: poll()
        self.loaded: dict[str, Bot] = {}  # by key
        self.memories: defaultdict[str, Memory] = defaultdict(Memory)  # by name
        self._scratch = scratch
        # By key and name, the last that was made, and its options and game.
        self._players: dict[tuple[str, str], tuple[Player, Mapping[str, Any], Game]] = {}
        self._homes: dict[Path, Path] = {}  # by the folder of a copy, that of its original

    def player(self, ref: BotRef, game: Game) -> Player:
        """Raises BotError for a bot that cannot be loaded, and InputError for a misnamed one."""
        if ref.ready and not ref.options:
            return renamed(ref.ready, ref.name)
        with self._explaining(ref):
            return self._kept(ref, game)

    def bot(self, ref: BotRef) -> Bot:
        """With its code loaded, but not made ready to play. Raises as `player` does."""
        with self._explaining(ref):
            return self._loaded(ref)

    @contextlib.contextmanager
    def _explaining(self, ref: BotRef) -> Iterator[None]:
        try:
            yield
        except RulesError:
            raise
        except (BotError, InputError) as error:
            error.args = (self._explained(str(error), error.__cause__),)
            raise
        except NamedFailure as error:
            raise BotError(f"{ref.name} {error.problem}", bot=ref.name) from error
        except (Exception, SystemExit) as error:
            message = self._explained(f"{ref.name} failed to load: {described(error)}", error)
            raise BotError(message, bot=ref.name) from error

    def players(self, refs: tuple[BotRef, ...], game: Game) -> list[Player]:
        """A bot that has several seats is made ready once."""
        ready = {key: self.player(one, game) for key, one in {r.key: r for r in refs}.items()}
        return [ready[one.key] for one in refs]

    def _kept(self, ref: BotRef, game: Game) -> Player:
        known = self._players.get((ref.key, ref.name))
        if known is None or known[1:] != (ref.options, game):
            if known is not None:
                known[0].close()
            if not ref.is_built_in:  # which has no limits
                self.heartbeat.show(Phase.LOADING)
            with_options = self._loaded(ref)._with_options(ref.options)
            known = with_options._player(game, ref.name), ref.options, game
            known[0].prepare()
            self._players[ref.key, ref.name] = known
            self.heartbeat.rest()
        player = known[0]
        if player.is_python:  # what is found of it holds under other options too
            memory = self.memories[ref.name]
            memory.draws |= player.memory.draws
            memory.needs |= ref.needs
            player.memory = memory
        return player

    def _loaded(self, ref: BotRef) -> Bot:
        if ref.key not in self.loaded:
            self.loaded[ref.key] = ref.load(self._unpacked(ref))
        return self.loaded[ref.key]

    def _unpacked(self, ref: BotRef) -> dict[str, Path]:
        if not self._scratch:
            return {}
        folders = {key: one.unpacked(self._scratch) for key, one in ref.snapshots.items()}
        self._homes |= {folders[key]: one.folder for key, one in ref.snapshots.items()}
        return folders

    def _explained(self, message: str, cause: BaseException | None) -> str:
        is_copy = any(copy != original for copy, original in self._homes.items())
        if is_copy and isinstance(cause, FileNotFoundError):
            message += (
                "; only Python files are sent to another machine, so put its folder there too"
            )
        return self._at_home(message)

    def traceback(self, trace: str | BaseException | None) -> str:
        return self._at_home(
            users_traceback(trace) if isinstance(trace, BaseException) else trace or ""
        )

    def sendable(self, error: Exception) -> Exception:
        """An error's cause does not travel with it, so that becomes a note."""
        if error.__cause__ is not None:
            error.add_note(self.traceback(error.__cause__).rstrip())
        return error

    def _at_home(self, text: str) -> str:
        for copy, original in self._homes.items():
            text = text.replace(str(copy), str(original))
        return text
