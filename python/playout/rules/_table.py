"""What the plain objects of one state share: its bytes, and the chance of the current call."""

from __future__ import annotations

from typing import Any

from playout._base import _core
from playout._base.messages import shown
from playout._model import schema
from playout.errors import RulesError


def whole_within(value: Any, low: int, high: int) -> bool:
    """NumPy's integers and bools count, as they do in compiled code."""
    is_whole = isinstance(value, int) or getattr(getattr(value, "dtype", None), "kind", "") in (
        "b",
        "i",
        "u",
    )
    return is_whole and bool(low <= value <= high)


class Table:
    """The bytes, and all else that the objects of one state share."""

    def __init__(self, size: int, players: int) -> None:
        self.bytes = bytearray(size)
        memory = memoryview(self.bytes)
        self.cells = {1: memory.cast("b"), 2: memory.cast("h"), 4: memory.cast("i")}
        self.players = players
        self.dealer = _core.scripted_dealer([])

    def stored(self, node: schema.Number, value: Any, path: str) -> int:
        high = self.players - 1 if node.high is None else node.high
        if node.is_option:
            raise RulesError(f"{path} is an Option, which the rules cannot change")
        if not whole_within(value, node.low, high):
            raise RulesError(
                f"{path} = {shown(value)}, but it is declared as a whole number from {node.low} to"
                f" {high}"
            )
        return int(value)


class Chance:
    """The only source of luck for the rules."""

    def __init__(self, table: Table) -> None:
        self._table = table

    def below(self, n: int) -> int:
        """A random whole number from 0 to n - 1."""
        if not whole_within(n, 1, 2**31 - 1) or (outcome := self._table.dealer.below(int(n))) < 0:
            raise RulesError(
                f"chance.below({shown(n)}) needs a whole number from 1 to {2**31 - 1:,}"
            )
        return outcome
