"""Finds a user's game. Its file is loaded as a bot's is, so that the two can import each other."""

from playout._base.messages import described, shown
from playout._bots import sources
from playout._model.registry import GameType
from playout.errors import BotError, InputError


def own_type(given: type | str) -> GameType:
    from playout.rules._game_type import type_of  # most programs never need it

    return type_of(_class_at(given) if isinstance(given, str) else given)


def _class_at(target: str) -> object:
    if target.lower().endswith(".py"):
        raise InputError(f"name the game's class too, as in {shown(target + ':Pig')}")
    try:
        return sources.find(target, "game")
    except BotError as error:
        raise InputError(_failure(error)) from None


def _failure(error: BotError) -> str:
    """With the line, which for a field is the only sign of which one is meant."""
    cause = error.__cause__ or error
    place = sources.last_place_of(cause)
    problem = str(cause) if isinstance(cause, InputError) else described(cause)
    return f"{place or error.bot}: {problem}"
