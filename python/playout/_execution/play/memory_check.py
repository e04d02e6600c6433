"""Finds the per-move bots that remember their game where other games or seats can reach it.

A bot is asked some of its questions again, in another order, and must give the same answers.
A copy of it stands in, so that the bot itself sees each game once.
"""

from __future__ import annotations

import itertools
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from playout._base import _core
from playout._bots import generators
from playout._bots.memory import Care
from playout._bots.players import MoveError, PerMovePlayer, Player, draws_of
from playout._execution.play.restarts import SpoiledGames
from playout.errors import BotError

FAILED = -1
# A bot that has changed nothing of its own can only remember through a library, so it gets less.
FIRST_GAMES = {False: 2, True: 8}  # by that, the games that must pass before any is risked
SHARE_OF_TIME = {False: 0.01, True: 0.04}
SECONDS_ONCE_CHANGED = 0.02
FAILED_GAMES = 2  # of each batch, which are asked again whatever it costs
REPEATS = 8  # which a bot that plays by chance or by the clock will hardly end alike


class Question(NamedTuple):
    bot: int
    seat: int
    view: _core.View
    rng: _core.Rng
    answer: int


Questions: TypeAlias = Sequence[Question]  # of one game, in order
_Order: TypeAlias = Sequence[tuple[int, Question]]  # each with the number of its game


class SharedMemoryError(BotError):
    """The seats of a bot share memory that cannot be copied."""


class MemoryCheck:
    """Of the per-move bots at one table, by their indexes.

    `before_move` is told the number of the game in which a bot is about to be asked again.
    """

    def __init__(
        self,
        players: Mapping[int, PerMovePlayer],
        before_move: Callable[[int], object] = lambda game: None,
    ) -> None:
        self._players = players
        self._before_move = before_move

    def begin(self) -> None:
        """Before the games that are to be checked, takes note of what each bot holds."""
        self._blueprints = {bot: player.blueprint for bot, player in self._players.items()}

    def is_trying(self, care: Care) -> bool:
        """Whether too few games have shown that all bots can go without any of this care."""
        return any(
            one.memory.tried.get(part, 0) < FIRST_GAMES[one.memory.has_changed]
            for one in self._players.values()
            for part in care
            if not one.memory.is_erratic
        )

    def try_interleaving(self, games: Mapping[int, Questions]) -> None:
        """With games that were played one at a time."""
        self._look_for_changes()
        for bot, player in self._players.items():
            if not self._stand_in_agrees([one for one in _interleaved(games) if one[1].bot == bot]):
                player.memory.needs |= Care.IN_TURN
        self._count(Care.IN_TURN, len(games))

    def is_spoiled(
        self,
        questions_in: Callable[[int], Questions],
        games: int,
        failed: Sequence[int],
        lacked: Care,
        seconds: float,
    ) -> bool:
        """Of games that have taken these `seconds`, and `lacked` some care."""
        players = [one for one in self._players.values() if not one.memory.is_erratic]
        for player in players:
            player.memory.seconds_to_spend += seconds * SHARE_OF_TIME[player.memory.has_changed]
        least = games if self.is_trying(lacked) else min(len(failed), FAILED_GAMES)
        for number, game in enumerate(itertools.chain(failed[:FAILED_GAMES], _spread(games))):
            if number >= least and all(one.memory.seconds_to_spend <= 0 for one in players):
                break
            began = time.perf_counter()
            if number == 0:
                self._look_for_changes()
            if self._finds_need({game: questions_in(game)}, lacked):
                return True
            self._count(lacked, 1)
            for player in players:
                player.memory.seconds_to_spend -= time.perf_counter() - began
        return False

    def require_seats_apart(self, game: Questions) -> None:
        """Of a game that was played alone, with all generators seeded. May raise SpoiledGames."""
        for player in self._players.values():
            player.memory.draws.update(generators.imported())
        with generators.kept():
            if self._finds_need({0: [one for one in game if one.bot in self._players]}, Care.APART):
                raise SpoiledGames

    def _look_for_changes(self) -> None:
        for bot, player in self._players.items():
            if not player.memory.has_changed and self._blueprints[bot].has_changed():
                player.memory.has_changed = True
                player.memory.seconds_to_spend += SECONDS_ONCE_CHANGED

    def _count(self, care: Care, games: int) -> None:
        for player, part in itertools.product(self._players.values(), care):
            player.memory.tried[part] = player.memory.tried.get(part, 0) + games

    def _finds_need(self, game: Mapping[int, Questions], lacked: Care) -> bool:
        for _, line in itertools.groupby(_apart(game), key=lambda one: one[1].seat):
            order = list(line)
            memory = self._players[order[0][1].bot].memory
            if memory.is_erratic or self._stand_in_agrees(order):
                continue
            if Care.IN_TURN in lacked:
                memory.needs |= Care.IN_TURN
                return True
            return self._parts_seats(game)
        return False

    def _stand_in_agrees(self, order: _Order) -> bool:
        answers = self._answers(order, lambda player: player.stand_in)
        return all(question.answer == answer for question, answer in answers)

    def _parts_seats(self, game: Mapping[int, Questions]) -> bool:
        if not (player := self.disturbed(game)):
            return False
        if Care.APART in player.memory.needs:
            raise SharedMemoryError(
                f"the bot {player.name!r} plays differently beside another seat of a Python bot "
                "than alone, so they share memory, and playout cannot give each a copy; keep a "
                "game's memory in an instance of a class",
                bot=player.name,
            )
        player.memory.needs = Care.IN_TURN | Care.APART
        return True

    def disturbed(self, games: Mapping[int, Questions]) -> PerMovePlayer | None:
        """A bot that time after time answers otherwise among these games and seats than alone."""

        def first_difference() -> tuple[int, tuple[int, ...]] | None:
            alone = {id(one): answer for one, answer in self._answers(_apart(games))}
            # A bot that has lost its way may never return, so it is asked no further.
            for place, (one, answer) in enumerate(self._answers(_interleaved(games))):
                if answer != alone[id(one)]:
                    return one.bot, (place, answer, alone[id(one)])
            return None

        if not (first := first_difference()):
            return None
        player = self._players[first[0]]
        player.memory.is_erratic = any(first_difference() != first for _ in range(REPEATS))
        return None if player.memory.is_erratic else player

    def _answers(
        self, order: _Order, who: Callable[[PerMovePlayer], Player] = lambda player: player
    ) -> Iterator[tuple[Question, int]]:
        seed = generators.seeder(draws_of(self._players.values()))
        seated: dict[tuple[int, int], Player] = {}
        for game, question in order:
            bot, seat, view, rng, _ = question
            self._before_move(game)
            if seed:
                seed(rng._seed_for_others())
            try:
                if (game, seat) not in seated:
                    seated[game, seat] = who(self._players[bot]).for_seat(seat)
                answer = seated[game, seat].move(view, _core.Rng._at(*rng._place()))
            except MoveError:
                answer = FAILED
            yield question, answer


def _apart(games: Mapping[int, Questions]) -> _Order:
    """Each seat of each game has all its moves before the next."""
    numbered = ((number, one) for number, game in games.items() for one in game)
    return sorted(numbered, key=lambda one: (one[0], one[1].seat))


def _interleaved(games: Mapping[int, Questions]) -> _Order:
    turns = itertools.zip_longest(*games.values())
    return [(number, one) for turn in turns for number, one in zip(games, turn, strict=True) if one]


def _spread(games: int) -> Iterator[int]:
    """All of them, far apart and from the middle, since the first may be right by luck."""
    return ((games // 2 + step * 7919) % games for step in range(games))
