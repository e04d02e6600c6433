"""Finds the per-move bots that remember their game where other games or seats can reach it.

A bot is asked some of its questions again, in another order, and must give the same answers.
Copies of it stand in, so that the bot itself sees each game once, and from beginning to end.
"""

from __future__ import annotations

import functools
import itertools
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

from playout._base import _core
from playout._bots import generators
from playout._bots.blueprint import Blueprint
from playout._bots.generators import OwnGenerator
from playout._bots.memory import Care
from playout._bots.players import MoveError, PerMovePlayer, Player, draws_of
from playout._execution.play.restarts import SpoiledGames
from playout.errors import BotError

FAILED = -1
# A bot that has changed nothing of its own can only remember through a library, so it gets less.
FIRST_GAMES = {False: 2, True: 8}  # by that, the games that must pass before any is risked
SHARE_OF_TIME = {False: 0.01, True: 0.04}
SECONDS_ONCE_CHANGED = 0.02
FAILED_GAMES = 2  # of each batch, which are asked again
REPEATS = 8  # which a bot that plays by chance or by the clock will hardly end alike


class Question(NamedTuple):
    bot: int
    seat: int
    view: _core.View
    rng: _core.Rng
    answer: int


Questions: TypeAlias = Sequence[Question]  # of one game, in order
_Copy: TypeAlias = tuple[Player, list[OwnGenerator]]  # of a bot, with the generators to seed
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
        self._blueprints: dict[int, Blueprint[Callable[..., Any]]] = {}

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

    def clock_readers_lack(self, lacked: Care) -> bool:
        """Asking again shows nothing of such a bot, so one that writes anywhere gets all care."""
        readers = [one.memory for one in self._players.values() if one.memory.reads_clock]
        if readers and self._blueprints:
            self._look_for_changes()
        is_lacking = False
        for memory in readers:
            memory.is_erratic = True
            if memory.has_changed:
                is_lacking |= bool(lacked & ~memory.needs)
                memory.needs |= Care.IN_TURN | Care.APART
        return is_lacking

    def try_interleaving(self, games: Mapping[int, Questions]) -> None:
        """With games that were played one at a time."""
        self._look_for_changes()
        for bot, player in self._players.items():
            own = [one for one in _interleaved(games) if one[1].bot == bot]
            if not (player.memory.reads_clock or self._stand_in_agrees(own)):
                player.memory.needs |= Care.IN_TURN
        self._count(Care.IN_TURN, len(games))

    def is_spoiled(
        self,
        questions_in: Callable[[int], Questions],
        games: int,
        failed: Sequence[int],
        required: Sequence[int],
        lacked: Care,
        seconds: float,
    ) -> bool:
        """Of games that have taken these `seconds`, and `lacked` some care.

        Some that have `failed`, and those that are `required`, are asked again whatever it costs.
        """
        players = [one for one in self._players.values() if not one.memory.is_erratic]
        for player in players:
            player.memory.seconds_to_spend += seconds * SHARE_OF_TIME[player.memory.has_changed]
        first = [*failed[:FAILED_GAMES], *required]
        least = games if self.is_trying(lacked) else len(first)
        rest = (game for game in _spread(games) if game not in first)
        for number, game in enumerate(itertools.chain(first, rest)):
            if number >= least and all(one.memory.seconds_to_spend <= 0 for one in players):
                break
            began = time.perf_counter()
            if number == 0:
                self._look_for_changes()
            if self._finds_need({game: questions_in(game)}, lacked, bool(failed)):
                for player in players if failed else ():
                    if player.memory.has_changed:  # it was stopped in the middle of its games
                        player.memory.needs |= Care.IN_TURN | Care.APART
                return True
            self._count(lacked, 1)
            for player in players:
                player.memory.seconds_to_spend -= time.perf_counter() - began
        return False

    def with_new_company(self, bots_by_game: Iterable[Iterable[int]]) -> list[int]:
        """The games in which two bots meet for one of the first times. They may share a module."""
        found = []
        for game, bots in enumerate(bots_by_game):
            seated = [self._players[bot] for bot in bots if bot in self._players]
            pairs = [
                (one.memory.met, other.name) for one, other in itertools.permutations(seated, 2)
            ]
            if any(met[name] < FIRST_GAMES[False] for met, name in pairs):
                found.append(game)
                for met, name in pairs:
                    met[name] += 1
        return found

    def require_seats_apart(self, game: Questions) -> None:
        """Of a game that was played alone, with all generators seeded. May raise SpoiledGames."""
        for player in self._players.values():
            player.memory.draws.update(generators.imported())
        self._look_for_changes()
        asked = [one for one in game if one.bot in self._players]
        with generators.kept():
            if self._finds_need({0: asked}, Care.APART, any(one.answer == FAILED for one in asked)):
                raise SpoiledGames

    def _look_for_changes(self) -> None:
        for bot, player in self._players.items():
            if not player.memory.has_changed and self._blueprints[bot].has_changed():
                player.memory.has_changed = True
                player.memory.seconds_to_spend += SECONDS_ONCE_CHANGED

    def _count(self, care: Care, games: int) -> None:
        for player, part in itertools.product(self._players.values(), care):
            player.memory.tried[part] = player.memory.tried.get(part, 0) + games

    def _finds_need(self, game: Mapping[int, Questions], lacked: Care, has_failed: bool) -> bool:
        for _, line in itertools.groupby(_apart(game), key=lambda one: one[1].seat):
            order = list(line)
            memory = self._players[order[0][1].bot].memory
            if memory.is_erratic or self._stand_in_agrees(order):
                continue
            if Care.IN_TURN in lacked:
                memory.needs |= Care.IN_TURN
                return True
            return self._parts_seats(game, has_failed)
        return False

    def _stand_in_agrees(self, order: _Order) -> bool:
        answers = self._answers(order, lambda one: (self._players[one.bot].stand_in, []))
        return all(question.answer == answer for question, answer in answers)

    def _parts_seats(self, game: Mapping[int, Questions], has_failed: bool) -> bool:
        # A failure has left the bots in the middle of a game.
        player = self.disturbed(game) or (has_failed and self.disturbed(game, as_at_first=True))
        if not player:
            return False
        if Care.APART not in player.memory.needs:
            player.memory.needs = Care.IN_TURN | Care.APART
            for one in self._players.values():  # its copies may still share something
                one.memory.met.clear()
                one.memory.tried.pop(Care.APART, None)
        elif not player.memory.is_erratic:
            raise shared_memory_error(player)
        return True

    def disturbed(
        self, games: Mapping[int, Questions], as_at_first: bool = False
    ) -> PerMovePlayer | None:
        """A bot that time after time answers otherwise among these games and seats than alone.

        Or one that does not repeat itself, so that none can tell, and that writes to its memory.
        """
        functions = {
            one: one.blueprint.copy()
            if as_at_first or Care.APART in one.memory.needs
            else one.function
            for one in dict.fromkeys(self._players.values())
        }
        blueprint = Blueprint({bot: functions[one] for bot, one in self._players.items()})
        difference = functools.partial(self._first_difference, games, blueprint)
        # From the second time on, memory that the copies share begins alike.
        if not (first := difference() and difference()):
            return None
        player = self._players[first[0]]
        if any(difference() != first for _ in range(REPEATS)):
            player.memory.is_erratic = True
            return player if player.memory.has_changed else None
        return player

    def _first_difference(
        self, games: Mapping[int, Questions], blueprint: Blueprint[dict[int, Callable[..., Any]]]
    ) -> tuple[int, ...] | None:
        """The bot, the place, and its answers among the others and alone."""
        shared_by = functools.cache(lambda seat: blueprint.stand_in())

        def copy_for(question: Question, is_alone: bool) -> _Copy:
            player = self._players[question.bot]
            seat = question.seat if Care.APART in player.memory.needs else None
            functions, own = blueprint.stand_in() if is_alone else shared_by(seat)
            return type(player)(player.name, functions[question.bot]), own

        def alone() -> dict[int, int]:
            answers = self._answers(_apart(games), lambda one: copy_for(one, True))
            return {id(one): answer for one, answer in answers}

        expected = alone()
        among_others = self._answers(_interleaved(games), lambda one: copy_for(one, False))
        # A bot that has lost its way may never return, so it is asked no further.
        for place, (one, answer) in enumerate(among_others):
            if answer != expected[id(one)]:
                alone()  # memory that the copies share must not be left in the middle of a game
                return one.bot, place, answer, expected[id(one)]
        return None

    def _answers(
        self, order: _Order, copy_for: Callable[[Question], _Copy]
    ) -> Iterator[tuple[Question, int]]:
        seed = generators.seeder(draws_of(self._players.values()))
        seated: dict[tuple[int, int], _Copy] = {}
        for game, question in order:
            _, seat, view, rng, _ = question
            self._before_move(game)
            if seed:
                seed(rng._seed_for_others())
            try:
                if (game, seat) not in seated:
                    player, own = copy_for(question)
                    seated[game, seat] = player.for_seat(seat), own
                player, own = seated[game, seat]
                for generator in own:  # or the order of its draws would pass for memory
                    generators.seed_own(generator, rng._seed_for_others())
                answer = player.move(view, _core.Rng._at(*rng._place()))
            except MoveError:
                answer = FAILED
            yield question, answer


def shared_memory_error(player: Player) -> BotError:
    return SharedMemoryError(
        f"the bot {player.name!r} plays differently beside another seat of a Python bot than "
        "alone, so they share memory, and playout cannot give each a copy; keep a game's memory in "
        "an instance of a class",
        bot=player.name,
    )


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
