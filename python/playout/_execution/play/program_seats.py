"""The seats that programs have in the games of a batch."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

from playout._base import _core
from playout._bots.players import Mover

if TYPE_CHECKING:
    from playout._bots.programs.players import ProgramSeat


class ProgramSeats:
    def __init__(self, batch: _core.GameBatch, forgives: bool) -> None:
        """If it `forgives`, a game may go on after a program has failed in it."""
        self._batch = batch
        self._forgives = forgives
        self._seated: dict[int, dict[int, ProgramSeat]] = {}  # by row, then by seat

    def mover(self, player: Any) -> Mover:
        """For a ProgramPlayer."""

        def function_for(row: int, seat: int) -> Callable[..., int]:
            found = self._seated.get(row, {}).get(seat)
            if found is None or (self._forgives and not found.connection.process.is_usable):
                self.finish_those_over()  # so that their processes are free
                found = self._seated.setdefault(row, {})[seat] = player.seated(seat)
                found.connection.outlives_illegal_answers = self._forgives
            return found.connection.move

        return Mover(None, function_for)

    def finish_those_over(self) -> None:
        for row in list(self._seated):
            if ending := self._batch.ending(row):
                for seat in self._seated.pop(row).values():
                    seat.finish(*ending)

    def leave_all(self) -> None:
        self.leave(list(self._seated))

    def leave(self, rows: Iterable[int]) -> None:
        for row in rows:
            for seat in self._seated.pop(row, {}).values():
                seat.leave()
