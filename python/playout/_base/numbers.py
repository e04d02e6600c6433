"""Checks for the counts, seeds and thread numbers that users give, and their limits."""

import math
import re
import secrets
from decimal import Decimal
from numbers import Integral, Real

from playout._base import _core
from playout._base.machine import usable_cores
from playout._base.messages import shown
from playout.errors import InputError, InputTypeError

MAX_GAMES = 10**13
MAX_SEED = 2**64 - 1
MAX_INDEX = 2**63 - 1
MAX_ROTATION = 2**32 - 1

_COUNT = re.compile(
    r"(?P<digits>[+-]?(?:[1-9]\d{0,2}(?:,\d{3})+|\d+(?:_\d+)*)(?:\.\d+)?(?:e[+-]?\d{1,2})?)"
    r"\s*(?P<unit>[kmbg]?)",
    re.ASCII | re.IGNORECASE,
)
_UNITS = {"": 1, "k": 10**3, "m": 10**6, "b": 10**9, "g": 10**9}


def whole(value: object, name: str, least: int, most: int) -> int:
    """An int or NumPy integer within bounds; never a bool or a float."""
    if isinstance(value, bool) or not isinstance(value, (int, Integral)):  # int is far quicker
        raise InputTypeError(f"{name} must be a whole number, not {shown(value)}")
    if not least <= int(value) <= most:
        raise InputError(f"{name} must be from {least:,} to {most:,}, not {shown(value)}")
    return int(value)


def real(value: object, name: str, least: float, most: float, hint: str = "") -> float:
    """A number within bounds; never a bool."""
    if isinstance(value, bool) or not isinstance(value, Real):
        kind: type[InputError] = InputTypeError
    elif not (value >= least and value <= most):  # type: ignore[operator]
        kind = InputError
    else:
        return float(value)
    hint = f" ({hint})" if hint else ""
    raise kind(f"{name} must be a number from {least:g} to {most:g}{hint}, not {shown(value)}")


def parse_count(text: str) -> int | None:
    """Reads 1000000, 1_000_000, 1,000,000, 1e6 or 1M."""
    match = _COUNT.fullmatch(text.strip()) if len(text) < 28 else None
    # "1.000" is one in some countries and a thousand in others.
    if match is None or re.fullmatch(r"\d+\.\d{3}", text.strip()):
        return None
    number = Decimal(match["digits"].replace(",", "")) * _UNITS[match["unit"].lower()]
    return int(number) if number == number.to_integral_value() else None


def count(value: object, name: str = "games", least: int = 1, most: int = MAX_GAMES) -> int:
    """A count, which may also be typed as text or as a float such as 1e6."""
    if isinstance(value, str):
        if (parsed := parse_count(value)) is None:
            raise InputError(
                f"{name} must be a whole number such as 1000000, 1_000_000, 1,000,000, 1e6 or 1M, "
                f"not {shown(value)}"
            )
        value = parsed
    elif isinstance(value, float) and math.isfinite(value) and value.is_integer():
        value = int(value)
    return whole(value, name, least, most)


def seed_or_new(seed: object) -> int:
    # 48 bits are few enough to type, and to pass through any JSON reader.
    return secrets.randbits(48) if seed is None else whole(seed, "seed", 0, MAX_SEED)


def threads_or_all(threads: object) -> int:
    if threads is not None:
        return whole(threads, "threads", 1, _core.MAX_THREADS)
    return min(usable_cores(), _core.MAX_THREADS)
