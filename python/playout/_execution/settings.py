"""What all tasks of a run have in common, and the checks of its limits."""

from __future__ import annotations

import dataclasses
import re
import secrets
from dataclasses import dataclass
from numbers import Real
from typing import TYPE_CHECKING, Any

from playout._base import _core, numbers
from playout._base.clock import TimeControl
from playout._base.messages import shown
from playout._bots.programs.scope import DEFAULT_LOAD_LIMIT
from playout._execution.heartbeat import Phase
from playout._model.game import Game
from playout._model.game_ref import GameRef
from playout._model.state import State
from playout.errors import InputError, InputTypeError

if TYPE_CHECKING:
    from playout._bots.ref import BotRef

DEFAULT_MAX_CRASHES = 20
IDLE_PROCESSES = 64
RULES_SECONDS = 5.0  # that a user's rules may take over one move, in a run with a time limit
MAX_SECONDS = 10**6
MIN_MEMORY = 64 * 10**6  # Python and NumPy take about half of that
MAX_MEMORY = 10**15

# Not 1.000, which is one in some countries and a thousand in others.
_SIZE = re.compile(r"(\d{1,16}(?:\.\d{1,2})?)\s*(?:([kmgt])(i?))?b?", re.IGNORECASE)


@dataclass(frozen=True)
class RunSettings:
    run: str  # unique, so that no run gets a process in which another has loaded its bots
    game_ref: GameRef
    seed: int
    stored_start: dict[str, Any] | None = None  # as `State.to_dict` gives it
    explore: float = 0.0  # the chance that a move is replaced by a random one
    clock: TimeControl | None = None
    load_limit: float | None = None
    max_crashes: int = DEFAULT_MAX_CRASHES
    memory_limit: int | None = None  # bytes, for each process of a Python bot
    is_run_elsewhere: bool = False  # than in the working directory
    idle_processes: int = IDLE_PROCESSES  # that may wait for their bot's next task

    @property
    def game(self) -> Game:
        return self.game_ref.load()

    @property
    def start(self) -> State | None:
        return None if self.stored_start is None else self.game.from_dict(self.stored_start)

    def may_fail(self, bot: BotRef) -> bool:
        return not bot.is_built_in or bool(self.clock and bot.is_timed)

    def limit_in(self, phase: int) -> float | None:
        longest = self.clock.longest_move if self.clock else None
        if phase == Phase.RULES:
            return longest and max(longest, RULES_SECONDS)
        return self.load_limit if phase == Phase.LOADING else longest

    def with_limits(
        self,
        time_limit: object,
        load_limit: object,
        max_crashes: object,
        memory_limit: object,
        time_bank: object = None,
    ) -> RunSettings:
        per_move = _seconds(time_limit, "time_limit")
        has_no_bank = type(time_bank) in (int, float) and time_bank == 0 and per_move
        bank = None if has_no_bank else _seconds(time_bank, "time_bank")
        clock = TimeControl(per_move or 0.0, bank or 0.0) if per_move or bank else None
        usual = max(clock.limit, DEFAULT_LOAD_LIMIT) if clock else None
        return dataclasses.replace(
            self,
            clock=clock,
            load_limit=_seconds(load_limit, "load_limit") or usual,
            max_crashes=numbers.count(max_crashes, "max_crashes"),
            memory_limit=None if memory_limit is None else _bytes(memory_limit),
        )


def settings_of(
    game: Game, seed: object, start: State | None = None, explore: float = 0.0
) -> RunSettings:
    stored_start = None if start is None else start.to_dict()
    run, chosen = secrets.token_hex(8), numbers.seed_or_new(seed)
    return RunSettings(run, GameRef.of(game), chosen, stored_start, explore)


def workers_if_asked(workers: object, executor: object) -> object:
    """For the commands that play in this process unless they are told otherwise."""
    if executor is not None:
        return workers
    return 0 if workers is None else numbers.whole(workers, "workers", 0, _core.MAX_THREADS)


def _seconds(value: object, name: str) -> float | None:
    if value is None:
        return None
    if isinstance(value, bool) or not isinstance(value, Real):
        raise InputTypeError(f"{name} must be a number of seconds, not {shown(value)}")
    if not (value > 0 and value <= MAX_SECONDS):  # type: ignore[operator]
        raise InputError(
            f"{name} must be above 0 and at most {MAX_SECONDS:,} s, not {shown(value)}"
        )
    return float(value)


def _bytes(value: object) -> int:
    size = value
    if isinstance(value, str) and (typed := _SIZE.fullmatch(value.strip())):
        digits, prefix, binary = typed.groups()
        size = float(digits) * (1024 if binary else 1000) ** " kmgt".index((prefix or " ").lower())
    if isinstance(size, bool) or not isinstance(size, Real):
        kind = InputError if isinstance(value, str) else InputTypeError
        raise kind(
            f"memory_limit must be bytes, or text such as 500MB or 1.5GiB, not {shown(value)}"
        )
    if not (size >= MIN_MEMORY and size <= MAX_MEMORY):  # type: ignore[operator]
        raise InputError(f"memory_limit must be from 64MB to 1000TB, not {shown(value)}")
    return int(float(size))
