"""The one guard of the files that a command is asked to write.

A command claims each before it plays. What is there already may be replaced only if it is empty, a
pipe or a device, or playout's own file of the same kind, and never if the command reads it.
"""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from playout._base import streams
from playout._base.paths import PathLike, out_path, path_of
from playout._base.reads import watching_reads
from playout._base.terminal import print_note
from playout.cli._file_kinds import FileKind
from playout.errors import BotError, InputError

_IS_INPUT = "this command reads that file; choose another name"


class Output(NamedTuple):
    flag: str
    name: str  # as it was typed
    path: Path  # absolute, since a bot may change the directory
    kind: FileKind

    def refusal(self, why: str) -> InputError:
        return InputError(f"{self.flag} cannot write {self.name}: {why}")


class Outputs:
    """Get one from `guarded_outputs`, before the command reads anything."""

    def __init__(self) -> None:
        self._claimed: dict[Path, Output] = {}  # by where their links lead
        self._new_folders: set[Path] = set()
        self._inputs: set[Path] = set()
        self._refused_read: InputError | None = None

    def claim(self, flag: str, given: PathLike, kind: FileKind) -> Output:
        output = self.checked(flag, given, kind)
        if not _is_stream(output.path):
            self._claimed[real(output.path)] = output
        return output

    def claim_if_given(self, flag: str, given: str | None, kind: FileKind) -> Output | None:
        return None if given is None else self.claim(flag, given, kind)

    def claim_folder(self, flag: str, given: str) -> Path:
        """The command will make it, so files in it can be claimed though it is not there yet."""
        folder = out_path(given, flag)
        for path in real(folder), *real(folder).parents:
            if not os.path.lexists(path):
                self._new_folders.add(path)
            elif not path.is_dir():
                raise InputError(f"{flag} cannot write in {given}: {path.name} is not a folder")
        return folder

    def checked(self, flag: str, given: PathLike, kind: FileKind) -> Output:
        """An output that is to be written at once, and so needs no claim."""
        output = Output(flag, os.fspath(given), out_path(given, flag), kind)
        if other := self._claimed.get(real(output.path)):
            raise output.refusal(f"{other.flag} names the same file")
        self._check(output)
        return output

    def allow_update(self, source: str) -> None:
        """For an input that the command goes on with, and may save again."""
        self._inputs.discard(path_of(source).absolute())

    def write(self, output: Output, save: Callable[[Path], object]) -> None:
        self._check(output)  # the games may have taken hours
        try:
            save(output.path)
        except BrokenPipeError:  # as with /dev/stdout; the other files are still wanted
            streams.note_reader_left()

    def write_if_claimed(self, output: Output | None, save: Callable[[Path], object]) -> None:
        """And says so."""
        if output:
            self.write(output, save)
            print_note(f"Wrote {output.name}")

    def _check(self, output: Output) -> None:
        if _is_stream(output.path):
            return
        path = real(output.path)
        if path.is_dir() or path in self._new_folders:
            raise output.refusal("it is a folder")
        if path.parent in self._new_folders:
            return
        if not path.parent.is_dir():
            folder = path.parent if output.path.is_symlink() else Path(output.name).parent
            raise output.refusal(f"there is no folder {folder}")
        if not all(os.access(one, os.W_OK) for one in (path.parent, path) if one.exists()):
            raise output.refusal("permission denied")
        if os.path.lexists(path):
            self._check_replaceable(output)

    def _check_replaceable(self, output: Output) -> None:
        if any(_is_same_file(output.path, one) for one in list(self._inputs)):
            raise output.refusal(_IS_INPUT)
        path = output.path
        if not path.is_file() or (path.stat().st_size and not output.kind.recognises(path)):
            raise output.refusal(
                f"it is there already, and is not a {output.kind.name} that playout made"
            )

    def _on_read(self, path: Path) -> None:
        self._inputs.add(path)
        for output in self._claimed.values():
            if _is_same_file(output.path, path):
                self._refused_read = output.refusal(_IS_INPUT)
                raise self._refused_read


@contextmanager
def guarded_outputs() -> Iterator[Outputs]:
    outputs = Outputs()
    try:
        with watching_reads(outputs._on_read):
            yield outputs
    except (BotError, InputError):
        if outputs._refused_read:  # it came up through whatever was reading, which is not to blame
            raise outputs._refused_read from None
        raise


def real(path: Path) -> Path:
    return Path(os.path.realpath(path))  # Path.resolve raises on a circle of links


def _is_stream(path: Path) -> bool:
    return path.is_fifo() or path.is_char_device() or path.is_block_device()


def _is_same_file(one: Path, other: Path) -> bool:
    try:
        return one.samefile(other)
    except OSError:
        return False
