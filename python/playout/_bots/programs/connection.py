"""The talk with one process of a program. After any failure it is ended, so that nothing which it
writes later can pass for an answer."""

from __future__ import annotations

import functools
import json
import re
import time
import weakref
from collections.abc import Sequence
from typing import NoReturn

from playout._base import _core
from playout._base.failures import Cause, NamedFailure
from playout._base.text import manner_of_end, printable, size_text
from playout._bots.programs.answers import (
    LOG_HINT,
    action_in,
    check_greeting,
    quoted,
)
from playout._bots.programs.command import Command
from playout._bots.programs.process import ProgramProcess
from playout._bots.programs.scope import DEFAULT_LOAD_LIMIT, PARTING_SECONDS, current_scope
from playout._model.game import Game

PROTOCOL = 1
_SHOWN_ENDS = 150  # characters at each end of a line in the exchange
_SHOWN_STDERR = 12  # lines, or all from the one that names the error
_ERROR = re.compile(rb"(?!\s).*(Error|Exception|panic)")
_LOOKS_TO_BE_SURE = 3  # that a program waits for input
_FLUSH = "flush stdout after each answer"


class Connection:
    def __init__(self, bot: str, command: Command, game: Game) -> None:
        """Returns once the program is ready, or raises NamedFailure."""
        command.check()
        scope = current_scope()
        self._game = game
        self._patience = command.patience
        self._memory_limit = scope.memory_limit
        self._has_played = False
        self.outlives_illegal_answers = False  # for a caller that forgives them
        with scope.while_loading():
            on_output = functools.partial(scope.on_output, bot)
            self.process = process = ProgramProcess(command, scope.memory_limit, on_output)
            weakref.finalize(self, process.close, PARTING_SECONDS)
            scope.add(process)
            self._channel = _core.channel(process.pid, process.input, process.output)
            self._greet(scope.load_limit or max(DEFAULT_LOAD_LIMIT, command.patience))

    def start(self, seat: int) -> None:
        self.process.idle_since = None
        self._channel.start(seat)

    def move(
        self, view: _core.View, legal: list[int], rng: _core.Rng, is_whole: bool = True
    ) -> int:
        """Unless it makes the whole move, it works for another bot, on that one's time."""
        if not self.process.is_usable:
            raise NamedFailure("crash", "was ended with the run that had started it")
        heard = self._channel.ask(view, rng, is_whole)
        if type(heard) is int and heard in legal:
            return heard
        try:
            line = self._line(heard, "its move", None if _core.has_clock() else self._patience)
        except BaseException:  # such as Ctrl-C, while its answer is still to come
            self.process.close(0)
            raise
        try:
            return action_in(line, self._game, legal)
        except NamedFailure as failure:
            if failure.cause == "illegal" and self.outlives_illegal_answers:
                raise
            self._fail(failure.cause, failure.problem)

    def end(self, scores: Sequence[int], ranks: Sequence[int]) -> None:
        self._channel.end(scores, ranks)
        self._channel.flush()
        self._has_played = True
        self.process.idle_since = time.monotonic()

    def _greet(self, limit: float) -> None:
        game = self._game
        hello = {
            "type": "hello",
            "protocol": PROTOCOL,
            "game": game.name,
            "options": game.options,
            "actions": game._action_names,
        }
        heard = self._channel.greet(json.dumps(hello) + "\n")
        line = self._line(heard, "hello", limit)
        try:
            check_greeting(line)
        except NamedFailure as failure:
            self._fail(failure.cause, failure.problem)

    def _line(self, heard: int | bytes | str, question: str, limit: float | None) -> bytes:
        """With no `limit`, the move's clock says how long to wait."""
        looks, began = 0, time.monotonic()
        while heard == "nothing":
            looks = looks + 1 if self.process.waits_for_input else 0
            allowed = _core.overrun_allowance() if limit is None else limit
            if limit is not None and time.monotonic() - began < limit:
                allowed = None
            if looks == _LOOKS_TO_BE_SURE or (looks and allowed is not None):
                problem = f"waits for more input, but has not answered {question}"
                self._fail("timeout", f"{problem}; {self._hint_at_silence(_FLUSH)}")
            if allowed is not None:
                hint = self._hint_at_silence(f"it is too slow, or hangs, or does not {_FLUSH}")
                if limit == self._patience:
                    hint += "; its option patience gives it longer"
                problem = f"took more than {allowed:.3g} s to answer {question}"
                self._fail("timeout", f"{problem}; {hint}")
            heard = self._channel.listen()
        if isinstance(heard, str):
            self._fail_without_line(heard, question)
        return str(heard).encode() if isinstance(heard, int) else heard

    def _fail_without_line(self, heard: str, question: str) -> NoReturn:
        written = quoted(self._channel.unread().strip())
        if heard == "unasked":
            problem = f"wrote {written} without being asked"
            self._fail("error", f"{problem}; start and end take no answer, and {LOG_HINT}")
        if heard == "too long":
            limit = f"{_core.LONGEST_LINE // 2**20} MiB"
            what = f"with no end of a line: {written}" if written != "''" else "of blank lines"
            self._fail("error", f"wrote more than {limit} {what}")
        self._fail_at_end(question)

    def _hint_at_silence(self, usual: str) -> str:
        written = self._channel.unread().strip()
        return f"it wrote {quoted(written)} with no newline after it" if written else usual

    def _fail_at_end(self, question: str) -> NoReturn:
        has_ended = self.process.has_ended(PARTING_SECONDS)
        self.process.close(0)
        if self.process.took_too_much_memory:
            self._fail("memory", f"took more than {size_text(self._memory_limit or 0)} of memory")
        status = self.process.status
        what = f"ended ({manner_of_end(status)})" if has_ended else "closed its stdout"
        lines = self.process.stderr.strip().splitlines()
        hint = f"its stderr has {quoted(lines[_place_of_error(lines)].strip())}" if lines else ""
        if status == 0 and self._has_played:
            hint = "a process plays many games, and must go on until its input closes"
        hint = self._hint_at_silence(hint)
        self._fail("crash", f"{what} before it answered {question}" + f"; {hint}" * bool(hint))

    def _fail(self, cause: Cause, problem: str) -> NoReturn:
        self.process.close(0)
        raise NamedFailure(cause, problem, self._exchange()) from None

    def _exchange(self) -> str:
        lines = self._channel.history()
        lines += [(False, line) for line in self._channel.unread()[:4000].splitlines()[:3] if line]
        told = ["The last lines that were exchanged:"]
        told += [f"  {'sent' if is_sent else 'got '} {_shortened(line)}" for is_sent, line in lines]
        if stderr := self.process.stderr.strip().splitlines():
            last = stderr[min(_place_of_error(stderr), max(0, len(stderr) - _SHOWN_STDERR)) :]
            told += ["The end of its stderr:", *(f"  {_shortened(line)}" for line in last)]
        return "\n".join(told) + "\n"


def _place_of_error(lines: Sequence[bytes]) -> int:
    """Node, Rust and Java print more after it."""
    places = (place for place, line in enumerate(lines) if _ERROR.match(line))
    return max(places, default=len(lines) - 1)


def _shortened(line: bytes) -> str:
    text = line.decode(errors="backslashreplace").rstrip()
    if len(text) > 2 * _SHOWN_ENDS + 5:
        text = f"{text[:_SHOWN_ENDS]} ... {text[-_SHOWN_ENDS:]}"
    return printable(text.expandtabs())
