"""The errors that playout raises, and the warnings that a program may want to filter."""

from collections.abc import Sequence

__all__ = ["BotError", "InputError", "InputTypeError", "ModelWarning"]


class InputError(ValueError):
    """A mistake in what was passed in. The message names the cause and the valid choices."""


class InputTypeError(InputError, TypeError):
    """An InputError for a value of the wrong type."""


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
