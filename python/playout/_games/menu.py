"""The questions that lead a person to each legal action."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import TypeAlias

from playout._base._core import View

WHAT = "What will you do?"
_LONG_LIST = 20


@dataclass(frozen=True)
class Choice:
    """One answer to a question. Choices without a `key` of their own are numbered."""

    question: str
    label: str = ""
    key: str = ""
    note: str = ""
    picture: str = ""
    spends: frozenset[str] = frozenset()  # that this answer is the first to make certain


Route: TypeAlias = tuple[Choice, ...]
# The answers that lead to each legal action. No route is the start of another.
Routes: TypeAlias = Mapping[Route, int]


def with_spending(
    routes: Iterable[tuple[Route, int]], spent_by: Mapping[int, frozenset[str]]
) -> Iterator[tuple[Route, int]]:
    """Marks what a move uses up, at the answer after which there is no way round it."""
    routes = list(routes)
    certain: dict[Route, frozenset[str]] = {}
    for route, action in routes:
        for depth in range(1, len(route) + 1):
            certain[route[:depth]] = certain.get(route[:depth], spent_by[action]) & spent_by[action]
    certain[()] = frozenset()
    for route, action in routes:
        marked = (
            replace(choice, spends=certain[route[: depth + 1]] - certain[route[:depth]])
            for depth, choice in enumerate(route)
        )
        yield tuple(marked), action


def routes_by_name(view: View) -> Iterator[tuple[Route, int]]:
    """For any game: a list of names, and if it is long, their first words before it."""
    names = {action: view.game.action_name(action) for action in view.legal}
    has_numbers = any(name.isdigit() for name in names.values())
    for action, name in names.items():
        if has_numbers:  # numbering the list as well would make an answer mean two things
            yield (Choice(WHAT, key=name),), action
        elif len(names) > _LONG_LIST:
            yield (Choice(WHAT, name.partition(" ")[0]), Choice("Which one?", name)), action
        else:
            yield (Choice(WHAT, name),), action
