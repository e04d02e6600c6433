"""The command's standard streams, which may be closed or full, and which its bots share."""

import ctypes
import io
import os
import sys
from contextlib import suppress
from typing import TYPE_CHECKING, Any, TextIO

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

STDOUT, STDERR = 1, 2

_reserved: TextIO | None = None
_has_reader_left = False


class _Results(io.FileIO):
    """A broken pipe is only noted, so that the command still writes its files.

    If it were raised, Typer and Rich would each make status 1 of it, which means "failed".
    """

    def write(self, data: "ReadableBuffer", /) -> int:
        try:
            return super().write(data)
        except OSError as error:
            _discard(self.fileno())  # or the flush at exit would fail again
            if isinstance(error, ConnectionError):
                note_reader_left()
                return memoryview(data).nbytes
            raise OSError(error.errno, error.strerror, "stdout") from None


class _Messages(io.FileIO):
    """Nothing that happens to stderr may fail a bot, or change the command's status."""

    def write(self, data: "ReadableBuffer", /) -> int:
        with suppress(OSError):
            return super().write(data)
        return memoryview(data).nbytes

    def close(self) -> None:
        """Stays open, since a bot that closes it is not its only user."""


def _discard(descriptor: int) -> None:
    null = os.open(os.devnull, os.O_WRONLY)
    os.dup2(null, descriptor)
    os.close(null)


def _text(binary: Any, like: Any) -> TextIO:
    """With the encoding and the buffering of the stream `like`, which is None if it was closed."""
    return io.TextIOWrapper(
        binary,
        encoding=getattr(like, "encoding", "utf-8"),
        errors="backslashreplace",  # a name may be outside the locale
        line_buffering=like is None or like.line_buffering or like.write_through,
    )


def _results_on(descriptor: int) -> TextIO:
    return _text(io.BufferedWriter(_Results(descriptor, "w", closefd=False)), sys.stdout)


def prepare() -> None:
    """Call it first. A program that has put a stream of its own in place keeps that."""
    global _has_reader_left
    _has_reader_left = False
    # A closed stream's number would go to the next file that is opened, and its output with it.
    while (null := os.open(os.devnull, os.O_RDWR)) <= STDERR:
        os.set_inheritable(null, True)
    os.close(null)
    if sys.stdin is None:
        sys.stdin = io.StringIO()
    if sys.stdout is sys.__stdout__:
        sys.stdout = _results_on(STDOUT)
    if sys.stderr is sys.__stderr__:
        try:
            os.write(STDERR, b"")
        except OSError:  # a bot may write to the descriptor itself
            _discard(STDERR)
        sys.stderr = _text(_Messages(STDERR, "w", closefd=False), sys.stderr)


def reserve_stdout() -> None:
    """Until the process ends, only `results()` reaches stdout: a bot's thread may print late."""
    global _reserved
    if isinstance(getattr(getattr(sys.stdout, "buffer", None), "raw", None), _Results):
        _reserved = _results_on(os.dup(STDOUT))
        os.dup2(STDERR, STDOUT)
        sys.stdout = sys.stderr


def results() -> TextIO:
    return _reserved or sys.stdout


def note_reader_left() -> None:
    global _has_reader_left
    _has_reader_left = True


def has_reader_left() -> bool:
    """Whether any results were lost, because nothing reads their pipe any more."""
    return _has_reader_left


def flush_descriptor() -> None:
    """Empties the buffers in front of descriptor 1 that `sys.stdout` does not know: also C's."""
    if sys.__stdout__ is not None:
        with suppress(OSError, ValueError):
            sys.__stdout__.flush()
    ctypes.CDLL(None).fflush(None)
