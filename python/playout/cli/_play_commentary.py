"""Tells a person of the others' moves."""

from collections.abc import Sequence

from rich.text import Text

from playout._base._core import View
from playout._games import moves_are_public
from playout._model.state import State
from playout.cli._records import seat_named, tinted


class Commentary:
    """Notes what each seat did, as soon and as far as the person's seat may know it."""

    def __init__(self, names: Sequence[str], seat: int) -> None:
        self._names = names
        self._seat = seat
        self._start: State | None = None  # before the moves that are pending
        self._pending: list[tuple[int, int]] = []
        self._news: list[Text] = []

    def take_news(self) -> list[Text]:
        news, self._news = self._news, []
        return news

    def catch_up(self, states: Sequence[State], moves: Sequence[tuple[int, int]]) -> None:
        """For a game that goes on: the news is what has happened since the person's last move."""
        for state, (seat, action) in zip(states, moves, strict=False):
            if seat == self._seat:
                self._news = []
            self.before_move(state, seat, action)

    def before_move(self, state: State, seat: int, action: int) -> None:
        start = self._start = self._start or state.copy()
        self._pending.append((seat, action))
        if len(state.to_act) > 1:
            return
        for place, (mover, move) in enumerate(self._pending):
            is_seen = mover == self._seat or self._is_seen(start, place)
            name = state.game.action_name(move) if is_seen else "a move that you cannot see"
            self._news.append(
                Text(f"{seat_named(self._names, mover)}: ") + tinted(state.game, name)
            )
        self._start, self._pending = None, []

    def _is_seen(self, start: State, place: int) -> bool:
        """In a game that may have secret moves: would any other move have looked different?"""
        if moves_are_public(start.game):
            return True
        mover, move = self._pending[place]

        def view_after(action: int) -> View | None:
            state = start.copy()
            for seat, one in (*self._pending[:place], (mover, action), *self._pending[place + 1 :]):
                if one not in state.legal(seat):
                    return None
                state.apply(seat, one)
            return state.view(self._seat)

        seen = view_after(move)
        return all(view_after(other) != seen for other in start.legal(mover) if other != move)
