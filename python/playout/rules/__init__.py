"""All that it takes to write a game of your own: a class of `Rules`, with fields and actions."""

from playout.errors import RulesError
from playout.rules._fields import (
    EVERYONE,
    NOBODY,
    OWNER,
    PLAYERS,
    Cards,
    Deck,
    Die,
    Field,
    Int,
    Named,
    Option,
    Pile,
    Seat,
)
from playout.rules._game_type import restore_type as _restore_type
from playout.rules._moves import Move, Offer
from playout.rules._plain import Row
from playout.rules._rules import Rules, action
from playout.rules._table import Chance
from playout.rules._zones import OrderedZone, Zone

__all__ = [
    "EVERYONE",
    "NOBODY",
    "OWNER",
    "PLAYERS",
    "Cards",
    "Chance",
    "Deck",
    "Die",
    "Field",
    "Int",
    "Move",
    "Named",
    "Offer",
    "Option",
    "OrderedZone",
    "Pile",
    "Row",
    "Rules",
    "RulesError",
    "Seat",
    "Zone",
    "action",
]

_PICKLED = (_restore_type,)  # pickles name it, so it stays: see _base/pickling.py
