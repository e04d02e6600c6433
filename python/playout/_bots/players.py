"""A bot made ready for one game, in each of its forms."""

from __future__ import annotations

import copy
import functools
import time
from collections.abc import Callable, Hashable, Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field, replace
from numbers import Integral
from typing import TYPE_CHECKING, Any, ClassVar, Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from playout._base import _core
from playout._base.choice import Choice
from playout._base.failures import NamedFailure
from playout._base.messages import described, shown
from playout._bots import form_hints, generators, weights
from playout._bots.blueprint import Blueprint
from playout._bots.memory import Care, Memory
from playout._model.game import Game
from playout._model.game_in_play import InPlay
from playout.errors import RulesError

if TYPE_CHECKING:
    from playout._base._core import _Opinion

# Told of each game in which the bot failed: the row, what the bot did, and what it raised.
Failed: TypeAlias = Callable[[int, str, BaseException | None], None]
# The objects that classes have been made into for the games in progress: by row, then by seat.
Instances: TypeAlias = dict[int, dict[int, Callable[..., Any]]]

_UNWATCHED = nullcontext()


class MoveError(Exception):
    """What a bot did instead of a legal move, in words that can follow its name."""

    def __init__(self, problem: str, cause: BaseException | None = None) -> None:
        super().__init__(problem)
        self.problem = problem
        self.cause = cause


def problem_of(answer: object, error: BaseException | None) -> str:
    if isinstance(error, NamedFailure):
        return error.problem
    if error is not None:
        return f"raised {described(error)}{form_hints.hint_at_error(error)}"
    if isinstance(answer, Integral) and not isinstance(answer, bool):
        return f"returned {shown(int(answer))}, which is not a legal action"
    hint = form_hints.hint_at_single_answer(answer)
    return f"returned {shown(answer)} ({type(answer).__name__}), but an action is an int{hint}"


def problem_in(answer: object, view: _core.View) -> str:
    """Of an answer that the engine has refused."""
    if not isinstance(answer, Choice):
        return problem_of(answer, None)
    fault = weights.fault_beside(answer, view)
    return f"returned {fault}" if fault else problem_of(answer.action, None)


def is_illegal_answer(problem: str) -> bool:
    """Of the bot itself: a problem of one of its guides begins otherwise."""
    return problem.startswith("returned")


def attempt(function: Callable[..., Any], *arguments: object) -> Any:
    try:
        return function(*arguments)
    except KeyboardInterrupt:
        raise
    except BaseException as error:  # sys.exit in a bot is that bot's fault too
        if isinstance(error, RulesError) and error._is_located:
            raise
        if isinstance(error.__context__, MoveError):  # it is being asked again, for fewer games
            error.__suppress_context__ = True
        raise MoveError(problem_of(None, error), error) from None


def explained(again: Callable[..., object], view: _core.View, rng: _core.Rng) -> MoveError:
    """Machine code leaves no traceback, so after a failure the same call is made as Python."""
    try:
        with generators.seeded(rng._seed_for_others()):
            again(view, rng)
    except MoveError as error:
        return error
    return MoveError(
        "failed in compiled code, though not when run as Python; numba gives a variable one "
        "type, so look for an answer that may also be a float or None, for more than 1 GiB of "
        "views in one move, or for a `try` around a recursion that is too deep"
    )


def checked(answer: Any, view: _core.View) -> int:
    if isinstance(answer, Choice):
        if weights.fault_beside(answer, view):
            raise MoveError(problem_in(answer, view))
        answer = answer.action
    if isinstance(answer, np.ndarray) and answer.ndim == 0:
        answer = answer[()]
    if hasattr(answer, "__index__") and not isinstance(answer, bool | np.bool_ | np.ndarray):
        answer = attempt(answer.__index__)
        if answer in view.legal:
            return int(answer)
    raise MoveError(problem_of(answer, None))


def weights_in(answer: Any, view: _core.View) -> NDArray[np.float64]:
    made = np.equal(view.legal, checked(answer, view)).astype(np.float64)
    has_policy = isinstance(answer, Choice) and answer.policy is not None
    given = weights.among_legal(answer.policy, view) if has_policy else None
    return made if given is None else given


def one_per_row(answer: object, shape: tuple[int, ...], kinds: str, wanted: str) -> NDArray[Any]:
    """A batched function's answer, as an array of one of these NumPy `kinds`, or a MoveError."""
    if isinstance(answer, tuple) and len({getattr(part, "shape", ()) for part in answer[:2]}) > 1:
        raise MoveError(f"returned a tuple of arrays, but must return {wanted} of shape {shape}")
    array: NDArray[Any] = attempt(np.asarray, answer)
    if array.shape != shape or array.dtype.kind not in kinds:
        found = "None" if answer is None else f"{array.dtype} of shape {array.shape}"
        hint = form_hints.hint_at_batched_answer(array)
        raise MoveError(f"returned {found}, but must return {wanted} of shape {shape}{hint}")
    return array


class Mover(NamedTuple):
    """What the engine calls for a move: `function`, or else `function_for(row, seat)`."""

    function: Callable[..., Any] | _core.NativeBot | None
    function_for: Callable[[int, int], Callable[..., Any]] | None = None
    seed_generators: Callable[[int], object] | None = None


@dataclass(slots=True)
class MoveRequest:
    """The games of a batch that wait for one player."""

    game: Game
    batch: _core.GameBatch
    rows: NDArray[np.int32]
    failed: Failed
    # A player that moves game by game first writes the row here, for whoever watches it.
    current_row: NDArray[np.int64]
    # Entered while the answers are applied, which is the rules' time and not the player's.
    applying: AbstractContextManager[None] = _UNWATCHED

    def only(self, rows: NDArray[np.int32]) -> MoveRequest:
        return replace(self, rows=rows)

    def blame_all(self, rows: Sequence[int], problem: str, cause: BaseException | None) -> None:
        """No game is to blame for a failed call, so the batch is, and all its games with it."""
        for row in rows:
            self.failed(row, f"{problem} (for a batch, but for no row alone)", cause)


@dataclass(eq=False)
class Player:
    """Code that seats players asks what they declare here, and never what class they have."""

    can_fail: ClassVar[bool] = True  # it may raise, hang or answer with an illegal action
    is_batched: ClassVar[bool] = False  # one call answers for all the games of a request
    is_python: ClassVar[bool] = False  # it runs the user's Python code, in this process
    is_program: ClassVar[bool] = False  # it plays one game at a time, and keeps to its own limits
    is_made_for_each_game: ClassVar[bool] = False  # by `for_seat`, and so may remember that game
    is_timed_elsewhere: ClassVar[bool] = False  # than around its `move_in`

    name: str
    memory: Memory = field(default_factory=Memory, kw_only=True)
    # What a built-in bot does for a move, if that is more than to follow a rule.
    work: Literal["judges", "searches"] | None = field(default=None, kw_only=True)
    has_own_seconds: bool = field(default=False, kw_only=True)  # a search, or its rollout

    @property
    def inside(self) -> _core.NativeBot | None:
        """What the engine can call by itself, if anything."""
        return None

    @property
    def version(self) -> int | None:
        """Only a built-in bot has one, and only if no guide of it is the user's code."""
        return None

    @property
    def is_current(self) -> bool:
        """Whether the files and the code that it was made from are still as they were."""
        return True

    @property
    def files(self) -> dict[str, Hashable]:
        """Those that a built-in bot has read: by path, their versions from before that."""
        return {}

    @property
    def advises(self) -> bool:
        return False

    @property
    def objective(self) -> str | None:
        """`win` or `points`, if it is built in and made to play for one of them."""
        return (self.inside and self.inside.objective) or None

    @property
    def measurer(self) -> _core.NativeBot | None:
        """What may measure moves for it in a review."""
        return self.inside if self.advises else None

    @property
    def per_move(self) -> PerMovePlayer | None:
        """Itself, if it is a Python function that is called for each move."""
        return None

    @property
    def moves(self) -> Callable[..., NDArray[np.int64]] | None:
        """If it is a batched function: its actions for `(views, mask, rng)`, or a MoveError."""
        return None

    @property
    def move_by_move(self) -> Player:
        """The same player, of whose moves the engine applies none by itself."""
        return self

    def prepare(self) -> None:
        """Does now what would otherwise hold up its first move."""

    def close(self) -> None:
        """Ends what it has started. It can still play again."""

    def for_seat(self, seat: int) -> Player:
        """The player of one seat in one game."""
        return self

    def finish(self, scores: Sequence[int], ranks: Sequence[int]) -> None:
        """Tells the player of one seat how its game has ended."""

    def mover(self, instances: Instances) -> Mover | None:
        """If the engine can ask it for a move without the help of `move_in`."""
        return None

    def move(self, view: _core.View, rng: _core.Rng, deal: int = 0) -> int:
        """One of `view.legal`, or a MoveError."""
        raise NotImplementedError

    def advice(self, view: _core.View, rng: _core.Rng) -> list[_Opinion]:
        """If it `advises`: an opinion of each of `view.legal`, best first, or a MoveError."""
        raise NotImplementedError

    def weights(self, view: _core.View, rng: _core.Rng) -> NDArray[np.float64]:
        """Of each of `view.legal`: the policy of its Choice, or else 1 for its move."""
        return weights_in(self.move(view, rng), view)

    def move_in(self, request: MoveRequest) -> None:
        """Moves in each of the rows, or reports it as failed."""
        batch = request.batch
        for row in request.rows.tolist():
            request.current_row[0] = row
            view = batch.view(row)
            try:
                action = self.move(view, batch.rng(row), batch.where(row)[0])
            except MoveError as error:
                request.failed(row, error.problem, error.cause)
            else:
                with request.applying:
                    batch.submit(np.array([row], np.int32), np.array([action], np.int64))


@dataclass(eq=False)
class NativePlayer(Player):
    can_fail: ClassVar[bool] = False

    bot: _core.NativeBot
    bot_version: int | None
    bot_advises: bool

    @property
    def inside(self) -> _core.NativeBot:
        return self.bot

    @property
    def version(self) -> int | None:
        return self.bot_version

    @property
    def advises(self) -> bool:
        return self.bot_advises

    def move(self, view: _core.View, rng: _core.Rng, deal: int = 0) -> int:
        return view._ask(self.bot, rng)

    def advice(self, view: _core.View, rng: _core.Rng) -> list[_Opinion]:
        return view._advice(self.bot, rng)


@dataclass(eq=False)
class CompiledPlayer(NativePlayer):
    """It is, or is guided by, a user's machine code, which `still_current` keeps alive."""

    can_fail: ClassVar[bool] = True

    as_python: Player
    still_current: Callable[[], bool]

    @property
    def is_current(self) -> bool:
        return self.still_current()

    def move(self, view: _core.View, rng: _core.Rng, deal: int = 0) -> int:
        rng_before = copy.copy(rng)
        if (action := super().move(view, rng)) >= 0:
            return action
        raise explained(self.as_python.move, view, rng_before)

    def advice(self, view: _core.View, rng: _core.Rng) -> list[_Opinion]:
        rng_before = copy.copy(rng)
        if opinions := super().advice(view, rng):
            return opinions
        raise explained(self.as_python.advice, view, rng_before)

    def weights(self, view: _core.View, rng: _core.Rng) -> NDArray[np.float64]:
        return self.as_python.weights(view, rng)


@dataclass(eq=False)
class _SeatedOutside(Player):
    is_timed_elsewhere: ClassVar[bool] = True

    inner: Player
    bot: _core.NativeBot
    threads: int
    _is_slow: bool = True  # whether its last moves took long enough to pay for threads

    @property
    def version(self) -> int | None:
        return self.inner.version

    @property
    def move_by_move(self) -> Player:
        return self.inner

    def mover(self, instances: Instances) -> Mover:
        return Mover(self.bot)

    def move(self, view: _core.View, rng: _core.Rng, deal: int = 0) -> int:
        return self.inner.move(view, rng, deal)

    def move_in(self, request: MoveRequest) -> None:
        began = time.perf_counter()
        threads = self.threads if self._is_slow else 1
        failed = request.batch.ask_native(request.rows, self.bot, threads, request.current_row)
        self._is_slow = time.perf_counter() - began > 0.0005
        if len(failed):
            self.inner.move_in(request.only(failed))


def seated_outside(player: Player, threads: int = 1) -> Player:
    """The same player, for whom the games wait, so that each of its moves can be seen."""
    bot = player.inside
    return player if bot is None else _SeatedOutside(player.name, player, bot, threads)


def is_timed(player: Player) -> bool:
    """All are under a clock, but for the few that the engine plays itself, with no thought."""
    return player.inside is None or not player.inside.is_instant


@dataclass(eq=False)
class PerMovePlayer(Player):
    is_python: ClassVar[bool] = True

    function: Callable[..., Any]
    _copies: dict[int, Callable[..., Any]] = field(default_factory=dict, init=False)  # by seat

    @property
    def per_move(self) -> PerMovePlayer:
        return self

    @functools.cached_property
    def blueprint(self) -> Blueprint[Callable[..., Any]]:
        return Blueprint(self.function)

    @functools.cached_property
    def stand_in(self) -> PerMovePlayer:
        return type(self)(self.name, self.blueprint.stand_in()[0])

    def anew_in_each_game(self) -> Player:
        """Each seat of each game gets a copy of the bot as its `blueprint` has it."""
        return ClassPlayer(self.name, self.blueprint.copy, memory=self.memory)

    def _function_for(self, seat: int) -> Callable[..., Any]:
        if Care.APART not in self.memory.needs:
            return self.function
        if seat not in self._copies:
            self._copies[seat] = self.blueprint.copy()
        return self._copies[seat]

    def for_seat(self, seat: int) -> Player:
        return PerMovePlayer(self.name, self._function_for(seat))

    def mover(self, instances: Instances) -> Mover:
        if Care.APART in self.memory.needs:
            return Mover(None, lambda row, seat: self._function_for(seat))
        return Mover(self.function)

    def move(self, view: _core.View, rng: _core.Rng, deal: int = 0) -> int:
        with InPlay(view.game):
            return checked(attempt(self.function, view, view.legal, rng), view)

    def weights(self, view: _core.View, rng: _core.Rng) -> NDArray[np.float64]:
        with InPlay(view.game):
            return weights_in(attempt(self.function, view, view.legal, rng), view)


@dataclass(eq=False)
class ClassPlayer(PerMovePlayer):
    """Its `function` is a class, of which each seat of each game gets an instance of its own."""

    is_made_for_each_game: ClassVar[bool] = True

    def anew_in_each_game(self) -> Player:
        return ClassPlayer(self.name, lambda: self.blueprint.copy()(), memory=self.memory)

    def for_seat(self, seat: int) -> Player:
        return PerMovePlayer(self.name, attempt(self._function_for(seat)))

    def mover(self, instances: Instances) -> Mover:
        def instance_for(row: int, seat: int) -> Callable[..., Any]:
            by_seat = instances.setdefault(row, {})
            if seat not in by_seat:
                by_seat[seat] = self._function_for(seat)()
            return by_seat[seat]

        return Mover(None, instance_for)

    def move(self, view: _core.View, rng: _core.Rng, deal: int = 0) -> int:
        return self.for_seat(view.seat).move(view, rng)


def per_move_among(players: Iterable[Player | None]) -> dict[int, PerMovePlayer]:
    """By their places."""
    return {place: one.per_move for place, one in enumerate(players) if one and one.per_move}


def draws_of(players: Iterable[Player]) -> set[str]:
    return {module for player in players for module in player.memory.draws}
