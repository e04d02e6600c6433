"""Tells a person of the others' moves."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from rich.text import Text

from playout._base._core import Rng
from playout._base.text import printable
from playout._games import moves_are_public
from playout._model.game import Game
from playout._model.registry import is_built_in
from playout._model.state import State
from playout.cli._records import seat_named, tinted
from playout.errors import RulesError

_WORLDS_WITH_THE_MOVE = 8
_WORLDS_WITH_OTHER_MOVES = 64
_MOST_WORLDS = 2000
_MOST_OTHER_MOVES = 16  # in each world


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
        self._start, self._pending, self._news = None, [], []
        for state, (seat, action) in zip(states, moves, strict=False):
            if seat == self._seat:
                self._news = []
            self.before_move(state, seat, action)

    def before_move(self, state: State, seat: int, action: int) -> None:
        game = state.game
        start = self._start = self._start or state.copy()
        self._pending.append((seat, action))
        if len(state.to_act) > 1:
            return
        for place, (mover, move) in enumerate(self._pending):
            who = Text(f"{seat_named(self._names, mover)}: ")
            if (
                mover == self._seat
                or _all_moves_show(game)
                or _Guess(self._seat, self._pending, place).is_certain_in(start)
            ):
                self._news.append(who + tinted(game, printable(game.action_name(move))))
            elif not _movers_may_be_secret(game):
                self._news.append(who + Text("a move that you cannot see"))
        self._start, self._pending = None, []


def _all_moves_show(game: Game) -> bool:
    own: Any = game._type
    if is_built_in(own):
        return moves_are_public(game)
    return bool(own.declaration.moves_are_public or not own.declaration.has_secrets)


def _movers_may_be_secret(game: Game) -> bool:
    own: Any = game._type
    return not is_built_in(own) and "acts" in own.declaration.own_hooks


@dataclass(frozen=True)
class _Guess:
    """Whether `seat` can tell one of the `moves` by its view after them all."""

    seat: int
    moves: Sequence[tuple[int, int]]
    place: int

    def is_certain_in(self, start: State) -> bool:
        mover, move = self.moves[self.place]
        try:
            before = _after(start, self.moves[: self.place])
            seen = self._sight(before, move)
            others = (other for other in before.legal(mover) if other != move)
            if any(np.array_equal(self._sight(before, other), seen) for other in others):
                return False
            return self._stands_out(start, seen)
        except RulesError:  # in a move that nobody has made, so the game goes on
            return False

    def _stands_out(self, start: State, seen: NDArray[np.uint8]) -> bool:
        """From the moves of the other hands that the mover may hold, as a card face down does not.

        Only those parts of the view count that the move decides, unlike a card that is turned up.
        """
        mover, move = self.moves[self.place]
        view, rng = start.view(self.seat), Rng(0)
        alike, unlike = list[NDArray[np.uint8]](), list[NDArray[np.uint8]]()
        for count in range(_MOST_WORLDS):
            world = _after(view.sample(rng), self.moves[: self.place])
            others = world.legal(mover)
            if move in others:
                others.remove(move)
                alike.append(self._sight(world, move))
            if count < _WORLDS_WITH_OTHER_MOVES:
                others.sort(key=lambda _: rng.random())
                unlike += (self._sight(world, other) for other in others[:_MOST_OTHER_MOVES])
            elif len(alike) >= _WORLDS_WITH_THE_MOVE:
                decided = (np.array(alike) == seen).all(axis=0)
                return all((other != seen)[decided].any() for other in unlike)
        return False

    def _sight(self, before: State, action: int) -> NDArray[np.uint8]:
        moves = (self.moves[self.place][0], action), *self.moves[self.place + 1 :]
        return np.frombuffer(_after(before, moves).view(self.seat)._array().tobytes(), np.uint8)


def _after(start: State, moves: Sequence[tuple[int, int]]) -> State:
    """A seat that cannot make its move here makes another, if it has one."""
    state = start.copy()
    for seat, action in moves:
        if legal := state.legal(seat):
            state.apply(seat, action if action in legal else legal[0])
    return state
