"""The C function of a bot or a guide, and what the engine must know to call it."""

import enum
from typing import Any, NamedTuple


class Role(enum.Enum):
    """What a function is compiled as, by the parameters that it is called with."""

    BOT = "view", "legal", "rng"
    VALUE = ("view",)
    PRIOR = "view", "legal"


class Loaded(NamedTuple):
    address: int


class Entry(NamedTuple):
    function: Any  # Loaded, or a numba cfunc, which owns the code
    reads: tuple[str, ...]  # the fields of its view
    callees: dict[int, Any] | None  # models, bots and specs by number; None if it needs none
    reads_legal: bool = False
    draws: bool = False  # from `random` or `np.random`
