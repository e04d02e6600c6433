"""What starts a program, and the files that it is made of."""

from __future__ import annotations

import os
import re
import shlex
import shutil
import socket
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from playout._base import numbers, specs
from playout._base.messages import shown
from playout._base.paths import path_of
from playout._base.pickling import pickled_as
from playout.errors import InputError, InputTypeError

NAME = "program"
MAX_WORDS = 1000
DEFAULT_PATIENCE = 30.0
_OPTIONS = "command", "directory", "patience"
_SCRIPT = re.compile(r".*\.(pyz?|[mc]?js|ts|jar|java|dll|wasm|sh|rb|pl|lua|php|jl|r|go|exs)", re.I)


@dataclass(frozen=True)
class Pin:
    """Where a run began, and how the program's code stood then."""

    machine: str
    directory: Path
    stamps: Mapping[Path, tuple[int, int]]


@dataclass(frozen=True)
class Command:
    words: tuple[str, ...]
    directory: Path  # in which it runs
    patience: float  # seconds for a move that has no clock
    pin: Pin | None = None

    @property
    def executable(self) -> Path:
        first = self.words[0]
        found = shutil.which(str(self.directory / first) if os.sep in first else first)
        if found is None:
            raise InputError(f"the program {shown(first)} cannot be started: {self._lack()}")
        return Path(found).absolute()

    @property
    def code_files(self) -> list[Path]:
        return [self.executable, *filter(_is_code, self._named_files())]

    @property
    def data_files(self) -> list[Path]:
        """The other files that it names, any of which may be one that it writes."""
        files = (path for path in self._named_files() if not _is_code(path))
        return [path for path in files if path.suffix != ".log" and path.stat().st_size]

    def pinned(self) -> Pin:
        return Pin(socket.gethostname(), self.directory, _stamps(self.code_files))

    def check(self) -> None:
        """Raises InputError for a program that is not there, or not as it was."""
        if not self.directory.is_dir():
            raise InputError(f"the program's directory {self.directory} is not a folder")
        self.executable  # noqa: B018
        for script in self.words[1:2]:
            is_path = _SCRIPT.fullmatch(script) and not script.startswith("-")
            if is_path and not os.path.exists(self.directory / script):  # noqa: PTH110
                raise InputError(f"the program's file {script} is not in {self.directory}")
        if self.pin and self.pin.machine == socket.gethostname():
            now = _stamps([path for path in self.pin.stamps if path.exists()])
            for path, stamp in self.pin.stamps.items():
                if now.get(path) != stamp:
                    raise InputError(f"{path} was changed or removed after the run began")

    def _named_files(self) -> list[Path]:
        names = (word.rpartition("=")[2] if word[:1] == "-" else word for word in self.words[1:])
        paths = dict.fromkeys(self.directory / name for name in names)
        return list(filter(os.path.isfile, paths))

    def _lack(self) -> str:
        first = self.words[0]
        path = self.directory / first
        if not os.path.exists(path):  # noqa: PTH110 - it never raises
            if os.sep in first:
                return f"there is no such file in {self.directory}"
            if "=" in first:
                return "no shell reads the command, so put `env` before a variable"
            return "it is not on the PATH"
        if path.is_dir():
            return "it is a folder"
        if not os.access(path, os.X_OK):
            return "it is not executable; compile it, name its interpreter first, or use chmod +x"
        return f"it is not on the PATH; for the file that is here, write ./{first}"


@pickled_as("playout:_Program")
@dataclass(frozen=True)
class Program:
    """The target of every Bot that is a program. It is called with that bot's options."""

    __name__ = NAME

    pin: Pin | None = None

    def __call__(
        self, command: object, directory: object = None, patience: object = DEFAULT_PATIENCE
    ) -> Command:
        home = Path.cwd() / ("." if directory is None else path_of(directory, "directory"))
        if self.pin and self.pin.directory.is_dir():  # on another machine it may not be
            home = self.pin.directory
        seconds = numbers.real(patience, "patience", 0.001, 10**9, "in seconds")
        found = Command(words_of(command), home, seconds, self.pin)
        found.check()
        return found


def program_options(given: Mapping[str, Any]) -> dict[str, Any]:
    """As a spec can show them."""
    options = specs.native_options(given, [])
    if strangers := [key for key in options if key not in _OPTIONS]:
        raise InputError(
            f"program has no option {shown(strangers[0])}; its options are {', '.join(_OPTIONS)}, "
            "and its own arguments belong in the command"
        )
    if "command" not in options:
        raise InputError("a program needs its command, as in program:command=node bot.js")
    options["command"] = shlex.join(words_of(options["command"]))
    if isinstance(directory := options.get("directory"), specs.Typed):
        options["directory"] = directory.strip("'\"")  # and never read as a number
    return {
        key: specs.python_value(options[key]) for key in _OPTIONS if options.get(key) is not None
    }


def words_of(command: object) -> tuple[str, ...]:
    if isinstance(command, str):
        listed: Any = _split(command)
    else:
        listed = [command] if isinstance(command, os.PathLike) else command
    if not isinstance(listed, list | tuple) or not all(
        isinstance(word, str | os.PathLike | int | float) for word in listed
    ):
        raise InputTypeError(f"command must be text, or a list of words, not {shown(command)}")
    words = [os.fspath(word) if isinstance(word, os.PathLike) else str(word) for word in listed]
    if not (words and words[0]) or len(words) > MAX_WORDS or "\0" in "".join(words):
        raise InputError(f"a command has 1 to {MAX_WORDS:,} words, unlike {shown(command)}")
    if isinstance(listed[0], os.PathLike) and os.sep not in words[0]:  # Path drops a leading ./
        words[0] = f".{os.sep}{words[0]}"
    return tuple(words)


def _split(text: str) -> list[str]:
    try:
        words = shlex.split(text.replace("\xa0", " "))
    except ValueError as error:
        raise InputError(f"the command {shown(str(text))} cannot be split: {error}") from None
    is_all_in_quotes = isinstance(text, specs.Typed) and len(words) == 1 and text[0] in "'\""
    if is_all_in_quotes and not os.path.exists(words[0]):  # noqa: PTH110 - it never raises
        return _split(words[0])
    return [os.path.expanduser(word) for word in words]  # noqa: PTH111 - it keeps ./


def _is_code(path: Path) -> bool:
    return bool(_SCRIPT.fullmatch(path.name)) or os.access(path, os.X_OK)


def _stamps(paths: list[Path]) -> dict[Path, tuple[int, int]]:
    return {path: (path.stat().st_size, path.stat().st_mtime_ns) for path in paths}
