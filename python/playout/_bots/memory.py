"""What is known of a Python bot's memory between its moves, and of its draws."""

import enum
from collections import Counter
from dataclasses import dataclass, field


class Care(enum.Flag):
    """How to play a bot that remembers its game outside an instance of a class."""

    NONE = 0
    IN_TURN = enum.auto()  # one game at a time
    APART = enum.auto()  # a copy of it for each seat


@dataclass
class Memory:
    needs: Care = Care.NONE
    went_without: Care = Care.NONE  # in games that count
    has_changed: bool = False  # something that it holds, since it was loaded
    has_failed: bool = False  # in a game whose questions were not kept
    is_erratic: bool = False  # so asking it again shows nothing
    reads_clock: bool = False
    tried: dict[Care, int] = field(default_factory=dict)  # the games in which each was looked for
    met: Counter[str] = field(default_factory=Counter)  # by name, the games checked beside a bot
    seconds_to_spend: float = 0.0  # on asking it again
    draws: set[str] = field(default_factory=set)  # the modules of its global generators
    has_drawn: bool = False  # unseeded
