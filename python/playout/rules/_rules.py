"""The class that a game derives from, and the mark of its actions."""

from __future__ import annotations

import types
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, ClassVar, Literal, TypeVar

from playout._base import _core
from playout._model.schema import Parameter
from playout.errors import InputError, InputTypeError
from playout.rules._fields import MOST_NUMBER, PLAYERS, values_of
from playout.rules._moves import Move, Offer
from playout.rules._table import Chance

_Method = TypeVar("_Method", bound=Callable[..., object])


def action(
    *wrong: None, **parameters: Iterable[int] | Literal["players"]
) -> Callable[[_Method], _Method]:
    """Marks `method(self, seat, *parameters, chance)` as a kind of move.

    Each parameter is given its values: a range, a list, an IntEnum, or `PLAYERS` for a seat.
    """
    if wrong:
        raise InputTypeError("write @action() with its brackets, and name each parameter in them")
    declared = tuple(_parameter(name, values) for name, values in parameters.items())

    def mark(method: _Method) -> _Method:
        if not isinstance(method, types.FunctionType):
            raise InputTypeError("@action() goes right above a plain method")
        vars(method)["_parameters"] = declared
        return method

    return mark


def _parameter(name: str, given: Any) -> Parameter:
    if isinstance(given, str) and given == PLAYERS:
        return Parameter(name, None)
    values = values_of(given, f"the parameter {name}", -MOST_NUMBER, MOST_NUMBER, _core.MAX_ACTIONS)
    if len(set(values)) < len(values):
        raise InputError(f"the parameter {name} lists a value twice")
    return Parameter(name, tuple(values), values.names)


class Rules:
    """A game. A subclass declares fields and actions, and writes `legal` and `score`.

    The first line of its docstring is the game's summary.
    """

    players: Any = 2
    """In the class, the numbers of seats, such as `range(2, 7)`; the first is the default. In a
    method, `self.players` is the number in play."""
    max_moves: ClassVar[int] = 10_000
    """A game that has not ended after this many moves is an error."""
    moves_are_public: ClassVar[bool] = False
    """Whether all see each move that is made, though the game has secrets. `playout play` then
    names the rivals' moves, where it would name only those that your view gives away."""
    turn: int
    """The seat that is to act. It starts as 0."""
    over: int
    """Set it to True to end the game."""

    def setup(self, chance: Chance) -> None:
        """Deals and prepares, before the first move."""

    def acts(self, seat: int) -> bool:
        """Whether the seat is to act. Write it for seats that move at once."""
        return seat == self.turn

    def legal(self, seat: int, offer: Offer) -> None:
        """Offers each of the seat's moves, as `offer.roll()` or `offer.drop(column)`."""
        raise NotImplementedError

    def score(self, seat: int) -> int:
        """The seat's points, as if the game ended now. The highest score wins."""
        raise NotImplementedError

    def tie_break(self, seat: int) -> int:
        """Decides between equal scores: the higher number wins."""
        return 0

    def imagine(self, seat: int, chance: Chance) -> bool:
        """Completes the seat's guess at the state, once hidden cards and dice are dealt anew.

        It fills in secret numbers, or returns False to refuse a deal that the seat can rule out.
        """
        return True

    def rate(self, seat: int, move: Move) -> float:
        """How good a legal move looks, about in points. It makes `greedy`, and guides searches."""
        raise NotImplementedError

    def picture(self) -> str:
        """The state as an SVG image, for the viewer and notebooks. It runs as plain Python."""
        raise NotImplementedError

    if not TYPE_CHECKING:

        def __new__(cls, *arguments, **options):
            raise InputTypeError(
                f"a game is made by playout.load({cls.__name__}), which takes its options"
            )
