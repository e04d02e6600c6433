"""A user's game: the kind of move, and then a question for each of its parameters."""

import functools
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple, cast

from playout._base._core import View
from playout._games.menu import WHAT, Choice, Route
from playout._games.own.words import readable
from playout._model.schema import Method, Parameter
from playout.rules._game_type import OwnType


class _Step(NamedTuple):
    question: str
    answer: str
    is_typed: bool  # as it stands, since numbering numbers would make an answer mean two things


def routes(view: View) -> Iterator[tuple[Route, int]]:
    methods = cast(OwnType, view.game._type).schema.methods
    moves = {action: _steps(methods, action, view.game.players) for action in view.legal}
    beneath = Counter(steps[: depth + 1] for steps in moves.values() for depth in range(len(steps)))
    for action, steps in moves.items():
        route = []
        for depth, (question, answer, is_typed) in enumerate(steps):
            if is_typed:
                route.append(Choice(question, key=answer))
            elif beneath[steps[: depth + 1]] > 1:
                route.append(Choice(question, answer))
            else:  # no more will be asked, so the rest of the move is shown here
                route.append(Choice(question, " ".join(step.answer for step in steps[depth:])))
                break
        yield tuple(route), action


def _steps(methods: Sequence[Method], action: int, players: int) -> tuple[_Step, ...]:
    """Actions are numbered method by method, with the last parameter changing fastest."""
    for method in methods:
        if action < (count := method.count(players)):
            break
        action -= count
    steps = [_Step(WHAT, readable(method.name), False)]
    for parameter in method.parameters:
        values = parameter.values or range(players)
        count //= len(values)
        place, action = divmod(action, count)
        names = _names(parameter)
        so_far = " ".join(step.answer for step in steps)
        steps.append(
            _Step(
                f"{so_far}: which {readable(parameter.name)}?",
                names[place] if names else str(values[place]),
                not names or any(map(str.isdigit, names)),
            )
        )
    return tuple(steps)


@functools.lru_cache(maxsize=64)
def _names(parameter: Parameter) -> list[str]:
    """None at all if two of them read alike."""
    names = [readable(label) for label in parameter.labels]
    return names if len(set(names)) == len(names) else []
