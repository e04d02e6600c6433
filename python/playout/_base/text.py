"""Words for people that the terminal and the pages share."""

import hashlib
import math
import re
import signal
from collections.abc import Iterable, Sequence

_JOINERS = "\u200c\u200d"  # Persian, Indic scripts and emoji are spelt with them


def printable(text: str) -> str:
    """Users' text with control characters spelt out, so that it cannot disturb its setting."""
    return "".join(c if c.isprintable() or c in _JOINERS else ascii(c)[1:-1] for c in text)


def file_stem(name: str) -> str:
    """A name for a bot's file that no other bot gets, even where letter case does not count."""
    if re.fullmatch(r"[a-z0-9][a-z0-9_]{0,59}", name):
        return name
    digest = hashlib.sha256(name.encode(errors="backslashreplace")).hexdigest()[:8]
    return "-".join([*re.findall(r"\w+", name[:50]), digest])


def with_interval(
    value: float, interval: Iterable[float], percent: bool = False
) -> tuple[str, str]:
    """A figure and its interval, with as many digits as the interval's width calls for."""
    low, high = interval
    scale, unit = (100, " %") if percent else (1, "")
    width = (high - low) * scale
    if not 0 < width < math.inf:
        return f"{value * scale:.1f}{unit}", "unknown"
    digits = min(6, max(1, 1 - math.floor(math.log10(width))))
    return (
        f"{value * scale:.{digits}f}{unit}",
        f"{low * scale:.{digits}f} to {high * scale:.{digits}f}",
    )


def rating_with_interval(rating: float, interval: Iterable[float]) -> tuple[str, str]:
    low, high = interval
    if low == high == rating == 0:  # as an anchor has it
        return "0", "fixed"
    digits = 0 if high - low >= 10 else 1 if high - low >= 1 else 2
    return f"{rating:+.{digits}f}", f"{low:+.{digits}f} to {high:+.{digits}f}"


def duration(seconds: float | None) -> str:
    if seconds is None:
        return ""
    scale, unit = (1e6, "µs") if seconds < 1e-3 else (1e3, "ms") if seconds < 1 else (1, "s")
    return f"{seconds * scale:.1f} {unit}"


def clock_notes(by_clock: Sequence[str]) -> list[str]:
    bots = ", ".join(by_clock)
    note = f"The moves of {bots} depend on the clock, so this run cannot be repeated from its seed."
    return [note] if by_clock else []


def unrepeatable(by_clock: Sequence[str]) -> str:
    """To follow the seed, in a repr."""
    return " (played by the clock, so it cannot be repeated)" * bool(by_clock)


def manner_of_end(status: int) -> str:
    """Of a process, by what `Popen.returncode` has."""
    if status >= 0:
        return f"exit status {status}"
    return signal.strsignal(-status) or f"signal {-status}"


def size_text(size: int) -> str:
    for unit, scale in (("TB", 1e12), ("GB", 1e9), ("MB", 1e6), ("kB", 1e3)):
        if size >= scale:
            return f"{size / scale:,.1f} {unit}"
    return f"{size} bytes"
