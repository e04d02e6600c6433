"""Words the errors and warnings that users get."""

import difflib
import inspect
import os
import re
import reprlib
import traceback
import warnings
from collections.abc import Iterable
from pathlib import Path

from playout._base.failures import NamedFailure
from playout.errors import InputError, InputTypeError

PACKAGE_FOLDER = Path(__file__).parents[1]
ADDRESS = re.compile(r" at 0x[0-9a-f]{6,}")  # in the repr of most objects


class _Short(reprlib.Repr):
    def repr_instance(self, value: object, level: int) -> str:
        try:
            text = ADDRESS.sub("", repr(value))  # first, or a part of it would outlast the cut
        except Exception:
            return f"<{type(value).__name__}>"
        kept = (self.maxother - 3) // 2
        return text if len(text) <= self.maxother else f"{text[:kept]}...{text[-kept - 1 :]}"


_short = _Short()
_short.maxstring = _short.maxother = 80


def shown(value: object) -> str:
    """A repr of bounded length, on one line."""
    try:
        return " ".join(_short.repr(value).split("\n"))
    except ValueError:  # an int with too many digits to print
        return f"a huge {type(value).__name__}"


def unknown(
    kind: str, name: object, choices: Iterable[str], where: str = "", most: int = 30
) -> InputError:
    """The error for a name that is none of `choices`: it gives the nearest, and then the rest."""
    names = list(choices)
    nearest = difflib.get_close_matches(str(name)[:200].strip().lower(), names, n=1)
    hint = f" (did you mean {nearest[0]!r}?)" if nearest else ""
    listed = ", ".join(names[:most]) + f" and {len(names) - most} more" * (len(names) > most)
    return InputError(f"unknown {kind} {shown(name)}{where}{hint}; choose from {listed or 'none'}")


def warn(message: str) -> None:
    """Attributes the warning to whoever has called playout: a program, or the command."""
    level, frame = 1, inspect.currentframe()
    while frame and re.match(
        r"playout\.(?!cli\b)|contextlib$", frame.f_globals.get("__name__", "")
    ):
        level, frame = level + 1, frame.f_back
    warnings.warn(message, stacklevel=level)


def check_progress(progress: object) -> None:
    if progress is not None and not callable(progress):
        raise InputTypeError(f"progress must be a function, such as print, not {shown(progress)}")


def described(error: BaseException) -> str:
    """A user's exception in a line, with advice if it is about a file that lies beside the code."""
    text = type(error).__name__ + (f": {error}" if str(error) else "")
    if isinstance(error, FileNotFoundError):
        # NumPy gives the name in its message alone.
        name = str(error.filename or str(error).removesuffix(" not found."))
        frames = traceback.extract_tb(error.__traceback__)
        beside = (Path(frame.filename).parent / name for frame in frames)
        if not Path(name).is_absolute() and any(map(os.path.isfile, beside)):
            text += (
                "; a bare name is looked for where the run was started, so write "
                f"Path(__file__).parent / {name!r}"
            )
    return text


def users_traceback(error: BaseException, chain: bool = True) -> str:
    """The bot's own frames, without playout's."""
    if isinstance(error, NamedFailure):
        return error.details
    report = traceback.TracebackException.from_exception(error)
    ours = str(PACKAGE_FOLDER)
    report.stack[:] = [frame for frame in report.stack if not frame.filename.startswith(ours)]
    return "".join(report.format(chain=chain))
