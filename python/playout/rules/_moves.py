"""What `legal` and `rate` are given as plain Python."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

from playout._base.messages import shown
from playout._model import schema
from playout.errors import RulesError
from playout.rules._table import whole_within


class Offer:
    """Collects a seat's legal moves. It has a method for each action, with the same parameters."""

    def __init__(self, methods: Iterable[schema.Method], players: int) -> None:
        self._offered = 0  # a bit for each action
        self._names: list[str] = []
        first = 0
        for method in methods:
            vars(self)[method.name] = self._offering(method, first, players)
            self._names.append(method.name)
            first += method.count(players)

    def __getattr__(self, name: str) -> Callable[..., None]:
        raise RulesError(
            f"there is no action {name} to offer; the actions are {', '.join(self._names)}"
        )

    def _offering(self, method: schema.Method, first: int, players: int) -> Callable[..., None]:
        names = [one.name for one in method.parameters]
        choices = [
            range(players) if one.values is None else one.values for one in method.parameters
        ]
        places = [{value: place for place, value in enumerate(values)} for values in choices]

        def offer(*given: Any, **named: Any) -> None:
            given += tuple(named.pop(name) for name in names[len(given) :] if name in named)
            if named or len(given) != len(names):
                raise RulesError(
                    f"the action is offered as offer.{method.name}({', '.join(names)})"
                )
            action = 0
            for name, value, place in zip(names, given, places, strict=True):
                if not whole_within(value, -(2**31), 2**31) or value not in place:
                    raise RulesError(
                        f"offer.{method.name} is given {name} = {shown(value)}, but its values are"
                        f" {shown(list(place))}"
                    )
                action = action * len(place) + place[value]
            self._offered |= 1 << first + action

        return offer


class Move:
    """An action for `rate`. Each of its parameters is an attribute, such as `move.column`."""

    kind: str
    """The name of its method."""

    def __init__(self, kind: str, parameters: dict[str, int]) -> None:
        vars(self).update(parameters, kind=kind)

    def __getattr__(self, name: str) -> int:
        raise RulesError(f"the move {self.kind} has no parameter {name}; ask for move.kind first")
