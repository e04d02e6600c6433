"""What a run must allow for when the rules are a user's, and so may fail or never return."""

import contextlib
from collections.abc import Iterator
from typing import Any

from playout._model.game import Game
from playout._model.registry import is_built_in
from playout.errors import RulesError


def has_own_rules(game: Game) -> bool:
    return not is_built_in(game._type)


def may_score_secrets(game: Game) -> bool:
    """Whether a score before the end may tell a seat what it cannot see."""
    own: Any = game._type
    return has_own_rules(game) and own.declaration.has_secrets


def usable_threads(game: Game, threads: int) -> int:
    """Plain Python gains nothing from more, and only the calling thread hears Ctrl-C in it."""
    own: Any = game._type
    return 1 if has_own_rules(game) and not own.is_compiled else threads


@contextlib.contextmanager
def rules_errors_in(deal: tuple[int, int, int] | None) -> Iterator[None]:
    """`deal` is a seed, an index and a rotation, or None for games that `replay` does not know."""
    try:
        yield
    except RulesError as error:
        if error.position is not None:
            error._locate(error.position, deal)
        raise
