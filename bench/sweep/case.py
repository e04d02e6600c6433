import contextlib
import functools
import tempfile
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

# No speed-up was made for these seats and options.
GAMES = {
    "gops": "gops:players=3,cards=9,ties=discard",
    "copenhagen": "copenhagen:players=3,target=9,hand_limit=8",
    "longshot": "longshot:players=5,stable=c",
    "love letter": "playout.examples.love_letter:LoveLetter:players=3",
}

Work = Callable[[int], float]  # from a size to the units that were done
Pair = tuple[Work, Work]  # ours, and the peer's


@dataclass(frozen=True)
class Case:
    name: str
    peer: str
    prepared: Callable[[], AbstractContextManager[Pair]]
    unit: str = "games"
    small: int = 24  # the size of the small input
    seconds: float = 0.2  # that the large one takes
    is_sized_by_peer: bool = False


def lazily(pair_of: Callable[..., Pair], *given: Any) -> Callable[[], AbstractContextManager[Pair]]:
    return lambda: contextlib.nullcontext(pair_of(*given))


def spec_of(bot: str) -> str:
    """One of bots.py, which a command can load too."""
    return f"{Path(__file__).with_name('bots.py')}:{bot}"


def in_a_folder(run: Callable[..., Any]) -> Callable[..., Any]:
    """It is given a new `out` in each call."""

    @functools.wraps(run)
    def with_out(*arguments: Any, **options: Any) -> Any:
        with tempfile.TemporaryDirectory() as folder:
            return run(*arguments, out=folder, **options)

    return with_out
