"""What all jobs of a run have in common, and the checks of its limits."""

from __future__ import annotations

import re
import secrets
from dataclasses import dataclass
from numbers import Real

from playout._base import numbers
from playout._base.messages import shown
from playout._model.game import Game
from playout.errors import InputError, InputTypeError

DEFAULT_LOAD_LIMIT = 30.0
DEFAULT_MAX_CRASHES = 20
IDLE_PROCESSES = 64
MAX_SECONDS = 10**6
MIN_MEMORY = 64 * 10**6  # Python and NumPy take about half of that
MAX_MEMORY = 10**15

# Not 1.000, which is one in some countries and a thousand in others.
_SIZE = re.compile(r"(\d{1,16}(?:\.\d{1,2})?)\s*(?:([kmgt])(i?))?b?", re.IGNORECASE)


@dataclass(frozen=True)
class RunSettings:
    run: str  # unique, so that no run gets a process in which another has loaded its bots
    game: Game
    seed: int
    time_limit: float | None
    load_limit: float | None
    max_crashes: int
    memory_limit: int | None  # bytes, for each process of a Python bot
    is_run_elsewhere: bool = False  # than in the working directory
    idle_processes: int = IDLE_PROCESSES  # that may wait for their bot's next job


def settings_of(
    game: Game,
    seed: object,
    time_limit: object,
    load_limit: object,
    max_crashes: object,
    memory_limit: object,
) -> RunSettings:
    per_move = _seconds(time_limit, "time_limit")
    loading = _seconds(load_limit, "load_limit") or (per_move and max(per_move, DEFAULT_LOAD_LIMIT))
    return RunSettings(
        secrets.token_hex(8),
        game,
        numbers.seed_or_new(seed),
        per_move,
        loading,
        numbers.count(max_crashes, "max_crashes"),
        None if memory_limit is None else _bytes(memory_limit),
    )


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
