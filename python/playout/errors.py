"""The errors that playout raises, and the warnings that a program may want to filter."""

import copy
import pathlib
from collections.abc import Callable, Sequence
from typing import Any, Self

__all__ = ["BotError", "InputError", "InputTypeError", "ModelWarning", "RulesError"]


class InputError(ValueError):
    """A mistake in what was passed in. The message names the cause and the valid choices."""


class InputTypeError(InputError, TypeError):
    """An InputError for a value of the wrong type."""


class RulesError(InputError):
    """The rules of a game of your own have failed, or cannot be compiled.

    An attribute is None where it does not apply, or is not known.
    """

    _is_located = False  # by the engine, so the rules did raise it

    def __init__(self, problem: str, *, kind: str = "error") -> None:
        super().__init__(problem)
        self.kind = kind  # as `playout.check` lists them
        self.file: str | None = None  # of the rules, or of a helper
        self.line: int | None = None  # in that file
        self.function: str | None = None  # which has that line
        self.seat: int | None = None  # whose move has failed
        self.action: str | None = None  # that move
        self.position: dict[str, Any] | None = None  # before the call, for `game.from_dict`
        self.seed: int | None = None  # of the run
        self.game_index: int | None = None  # what `playout.replay` takes as `index`
        self.rotation: int | None = None  # which of that deal's seatings
        self._replay: Callable[[], None] | None = None

    def replay(self) -> None:
        """Makes the failed call again as plain Python, with the same luck, for a debugger."""
        if self._replay is None:
            raise InputError("no single call of the rules has failed, so there is none to replay")
        self._replay()

    def _copy(self) -> Self:
        return copy.copy(self)

    def _locate(self, position: dict[str, Any], deal: tuple[int, int, int] | None) -> None:
        self._is_located = True
        if self.kind not in ("compile", "repeat"):  # these fail in every game
            self.position = position
            self.seed, self.game_index, self.rotation = deal or (None, None, None)

    @property
    def summary(self) -> str:
        """The place, the cause and the move, without how to replay it."""
        file = pathlib.PurePath(self.file or "").name + f":{self.line}" * (self.line is not None)
        place = f"{file}, in {self.function}: " if file else ""
        move = f", when seat {self.seat} played {self.action}" if self.action else ""
        return f"{place}{self.args[0]}{move}"

    def __str__(self) -> str:
        ways = []
        if self.seed is not None:
            ways.append(f"it is game {self.game_index} of seed {self.seed}")
        if self._replay is not None:
            ways.append("error.replay() repeats the call")
        return self.summary + (f". To replay it: {', and '.join(ways)}" if ways else "")


class ModelWarning(UserWarning):
    """A model is used under options that it was never trained on."""


class BotError(Exception):
    """A bot raised, or returned something other than a legal action.

    The bot's own exception, if there was one, is `__cause__`. The attributes that locate the game
    are None when the bot was asked for a single move.
    """

    def __init__(
        self,
        message: str,
        *,
        bot: str = "",
        seat: int | None = None,
        seed: int | None = None,
        game_index: int | None = None,
        rotation: int | None = None,
        legal: Sequence[int] = (),
    ) -> None:
        super().__init__(message)
        self.bot = bot  # its name
        self.seat = seat  # in which it failed
        self.seed = seed  # of the run
        self.game_index = game_index  # what `playout.replay` takes as `index`
        self.rotation = rotation  # which of that deal's seatings
        self.legal = list(legal)  # the actions that it was offered
