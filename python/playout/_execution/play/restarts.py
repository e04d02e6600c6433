"""Plays games again, when it turns out that their bots needed more care or a seed."""

from __future__ import annotations

import contextvars
import functools
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from typing import ParamSpec, TypeVar

from playout._bots.memory import Care, Memory

_Parameters = ParamSpec("_Parameters")
_Result = TypeVar("_Result")

# By name, what the bots of this command were found to need before it began anew.
_KNOWN_NEEDS: contextvars.ContextVar[Mapping[str, Care]] = contextvars.ContextVar("known_needs")


class SpoiledGames(Exception):
    """Their players have taken note, and will be played rightly next time."""


class SpoiledRun(Exception):
    """Games of these `bots` have been counted already. `needs` is all that is known, by name."""

    def __init__(self, bots: set[str], needs: Mapping[str, Care]) -> None:
        super().__init__(bots, needs)
        self.bots = bots
        self.needs = needs


class RunNeeds:
    """What all processes of a run have found out about its bots."""

    def __init__(self) -> None:
        self.by_bot = defaultdict(lambda: Care.NONE, _KNOWN_NEEDS.get({}))
        self._went_without: defaultdict[str, Care] = defaultdict(lambda: Care.NONE)

    def note(self, memories: Iterable[tuple[str, Memory]]) -> None:
        """Raises SpoiledRun if a bot needs what some of its games have lacked."""
        spoiled = set()
        for bot, memory in memories:
            self.by_bot[bot] |= memory.needs
            self._went_without[bot] |= memory.went_without
            if self.by_bot[bot] & self._went_without[bot]:
                spoiled.add(bot)
        if spoiled:
            raise SpoiledRun(spoiled, dict(self.by_bot))


def again_if_spoiled(play: Callable[_Parameters, _Result]) -> Callable[_Parameters, _Result]:
    """For whatever plays at a table, or runs a whole command, and keeps nothing if it is left."""

    @functools.wraps(play)
    def until_sound(*args: _Parameters.args, **kwargs: _Parameters.kwargs) -> _Result:
        needs = _KNOWN_NEEDS.get({})
        while True:
            token = _KNOWN_NEEDS.set(needs)
            try:
                return play(*args, **kwargs)
            except SpoiledGames:
                pass
            except SpoiledRun as spoiled:
                needs = spoiled.needs
            finally:
                _KNOWN_NEEDS.reset(token)

    return until_sound
