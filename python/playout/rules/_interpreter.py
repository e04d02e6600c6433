"""The engine's table of functions as plain Python, and the errors that it makes of failures."""

from __future__ import annotations

import struct
import threading
import traceback
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from playout._base import _core
from playout._base.bytecode import is_trusted
from playout._base.messages import described, shown
from playout._model.schema import ENGINE, MOST_RATING, MOST_SCORE, MOST_TIE_BREAK, Entry, Schema
from playout.errors import RulesError
from playout.rules._moves import Move, Offer
from playout.rules._plain import Row, state_over
from playout.rules._table import Chance, Table, whole_within
from playout.rules._zones import Zone

_HOOKS = {
    Entry.SETUP: "setup",
    Entry.ACTS: "acts",
    Entry.LEGAL: "legal",
    Entry.SCORE: "score",
    Entry.IMAGINE: "imagine",
    Entry.RATE: "rate",
}
_READERS = Entry.ACTS, Entry.LEGAL, Entry.SCORE, Entry.RATE


def _header(state: bytes | bytearray, name: str) -> int:
    return int(struct.unpack_from("i", state, ENGINE[name])[0])


class _Player:
    """One state object, into which the bytes of each call are copied."""

    def __init__(self, schema: Schema, players: int) -> None:
        self.schema, self.players = schema, players
        self.table = Table(schema.state_size, players)
        self.state = state_over(self.table, schema.rules, schema.fields)
        self.chance = Chance(self.table)
        self.offer = Offer(schema.methods, players)

    def setup(self, seat: int, moves: list[Move]) -> tuple[int, bytes]:
        for name in self.schema.shuffled:
            getattr(self.state, name).shuffle(self.chance)
        self.state.setup(self.chance)
        return 0, b""

    def apply(self, seat: int, moves: list[Move]) -> tuple[int, bytes]:
        *parameters, kind = vars(moves[0]).values()
        getattr(self.state, kind)(seat, *parameters, self.chance)
        return 0, b""

    def acts(self, seat: int, moves: list[Move]) -> tuple[int, bytes]:
        if self.state.over:
            return 0, b""
        seats = sum(bool(self.state.acts(one)) << one for one in range(self.players))
        if not seats:
            raise RulesError("the game is not over, but no seat is to act", kind="no_move")
        return seats, b""

    def legal(self, seat: int, moves: list[Move]) -> tuple[int, bytes]:
        self.offer._offered = 0
        self.state.legal(seat, self.offer)
        if not self.offer._offered:
            raise RulesError(f"seat {seat} is to act, but legal offers it no move", kind="no_move")
        words = -(-self.schema.action_count(self.players) // 64)
        return 0, self.offer._offered.to_bytes(8 * words, "little")

    def score(self, seat: int, moves: list[Move]) -> tuple[int, bytes]:
        try:
            numbers = self._by_seat("score", MOST_SCORE) + self._by_seat(
                "tie_break", MOST_TIE_BREAK
            )
        except Exception:
            if self.state.over:
                raise
            numbers = [0] * 2 * _core.MAX_SEATS  # some games cannot be scored before their end
        return 0, struct.pack(f"{len(numbers)}i", *numbers)

    def imagine(self, seat: int, moves: list[Move]) -> tuple[int, bytes]:
        verdict = self.state.imagine(seat, self.chance)
        return int(verdict is None or bool(verdict)), b""

    def rate(self, seat: int, moves: list[Move]) -> tuple[int, bytes]:
        ratings = [self.state.rate(seat, move) for move in moves]
        for rating in ratings:
            if rating is None or isinstance(rating, str) or not abs(rating) <= MOST_RATING:
                raise RulesError(f"rate must return a finite number, not {shown(rating)}")
        return 0, struct.pack(f"{len(ratings)}f", *ratings)

    def _by_seat(self, hook: str, most: int) -> list[int]:
        numbers = [getattr(self.state, hook)(seat) for seat in range(self.players)]
        for number in numbers:
            if not whole_within(number, -most, most):
                raise RulesError(
                    f"{hook} must return a whole number from {-most:,} to {most:,}, not"
                    f" {shown(number)}"
                )
        return [*map(int, numbers), *[0] * (_core.MAX_SEATS - self.players)]

    def require_unchanged(self, before: bytes, hook: str) -> None:
        after = self.table.bytes
        if after[: self.schema.known_offset] == before[: self.schema.known_offset]:
            return
        for name, (offset, node) in self.schema.fields.items():
            if after[offset : offset + node.size] != before[offset : offset + node.size]:
                raise RulesError(
                    f"{hook} has changed self.{name}, but only setup, imagine and actions may"
                    " change the state"
                )


@dataclass(frozen=True)
class _Replay:
    game_type: Any
    call: tuple[int, bytes, int, Sequence[bytes]]
    outcomes: list[int]

    def __call__(self) -> None:
        self.game_type.interpreter.call(*self.call, _core.scripted_dealer(self.outcomes))


class Interpreter:
    """The engine calls `call` and `refuse`. With a `problem`, every call fails with that."""

    def __init__(self, game_type: Any, schema: Schema, problem: RulesError | None) -> None:
        self._game_type, self._schema, self._problem = game_type, schema, problem
        self._own = threading.local()

    def call(
        self, entry: int, before: bytes, seat: int, rows: Sequence[bytes], dealer: _core.Dealer
    ) -> tuple[int, bytes, bytes]:
        """The result, the state afterwards, and what the entry writes."""
        if self._problem is not None:
            raise self._problem._copy()
        moves = [self._move(row) for row in rows]
        players = _header(before, "players")
        idle = vars(self._own).setdefault(str(players), [])  # a debugger may come here again
        player = idle.pop() if idle else _Player(self._schema, players)
        player.table.bytes[:] = before
        player.table.dealer = dealer
        hook = _HOOKS.get(Entry(entry), "apply")
        try:
            result, written = getattr(player, hook)(seat, moves)
            if entry in _READERS:
                player.require_unchanged(before, hook)
            return result, bytes(player.table.bytes), written
        except (Exception, SystemExit) as cause:
            error = self._error(cause, moves[0].kind if hook == "apply" else hook)
            error._replay = _Replay(self._game_type, (entry, before, seat, rows), dealer.outcomes)
            if hook == "apply":
                error.seat, error.action = seat, self._name_of(moves[0])
            # The traceback is kept for a debugger, but the message says it all.
            raise error.with_traceback(cause.__traceback__) from None
        finally:
            idle.append(player)

    def refuse(self, kind: str, problem: str) -> None:
        hook = "imagine" if kind == "redeal" and "imagine" in self._schema.own_hooks else "legal"
        error = self._error(RulesError(problem, kind=kind), hook)
        if hook == "legal":
            error.line, error.function = None, self._schema.rules.__name__
        raise error

    def _move(self, row: bytes) -> Move:
        kind, *columns = memoryview(row).cast("i")
        method, names = self._schema.methods[kind], self._schema.columns
        return Move(
            method.name, {one.name: columns[names.index(one.name)] for one in method.parameters}
        )

    def _name_of(self, move: Move) -> str:
        words = [move.kind]
        method = next(one for one in self._schema.methods if one.name == move.kind)
        for one in method.parameters:
            value = getattr(move, one.name)
            words.append(
                one.labels[one.values.index(value)] if one.values and one.labels else str(value)
            )
        return " ".join(words)

    def _error(self, cause: BaseException, hook: str) -> RulesError:
        """It names the innermost line of the user's, or else the method that was called."""
        error = cause._copy() if isinstance(cause, RulesError) else RulesError(described(cause))
        if isinstance(cause, AttributeError) and isinstance(cause.obj, Chance | Row | Zone):
            methods = ", ".join(name for name in dir(cause.obj) if not name.startswith("_"))
            error.args = (f"{error.args[0]}; it has {methods}",)
        code = getattr(self._schema.rules, hook).__code__
        error.file, error.line, error.function = code.co_filename, code.co_firstlineno, hook
        steps = traceback.walk_tb(cause.__traceback__)
        own = [step for step in steps if not is_trusted(step[0].f_globals.get("__name__"))]
        # A recursion runs out anywhere, so there it is the last call that counts.
        for frame, line in own[:-1] if isinstance(cause, RecursionError) else own:
            error.file, error.line = frame.f_code.co_filename, line
            if not frame.f_code.co_name.startswith("<"):
                error.function = frame.f_code.co_name
        return error
