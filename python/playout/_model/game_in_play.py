"""The game in which a user's function is being asked, since rows of views do not name theirs."""

from contextvars import ContextVar

from playout._model.game import Game

_game: ContextVar[Game | None] = ContextVar("game", default=None)


def game_in_play() -> Game | None:
    return _game.get()


class InPlay:
    """For `with`. It may be entered for each move, and a generator would cost more."""

    __slots__ = ("_game", "_token")

    def __init__(self, game: Game) -> None:
        self._game = game

    def __enter__(self) -> None:
        self._token = _game.set(self._game)

    def __exit__(self, *error: object) -> None:
        _game.reset(self._token)
