"""Reads the files that people type, however they were saved."""

import io
import json
import logging
import re
import tomllib
import warnings
from collections.abc import Callable
from typing import Any

from playout._base.messages import shown
from playout._base.paths import PathLike, path_of
from playout.errors import InputError

MAX_TEXT_BYTES = 16 * 2**20

# For a file with no byte order mark. Latin-1 has the five bytes that Windows-1252 leaves out.
_ENCODINGS = ["utf-8", "windows-1252", "iso-8859-1"]
logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())  # it complains of an empty file

# A comment, a string of any of TOML's four kinds, or else a no-break space. The ends of strings
# are optional, so that an open one is not scanned again from each of its quotes.
_TOML_TOKEN = re.compile(
    r"""\#[^\n]*
    | "{3} (?:\\.?|[^\\])*? (?:"{3,5}|\Z)
    | '{3} .*? (?:'{3,5}|\Z)
    | " (?:\\.?|[^"\\\n])*+ "?
    | ' [^'\n]* '?
    | \xa0""",
    re.DOTALL | re.VERBOSE,
)
BACKSLASH_HINT = "a path with backslashes needs single quotes, as in 'bots\\mine.py'"


def read_bytes(path: PathLike, most: int = MAX_TEXT_BYTES) -> bytes:
    try:
        with path_of(path).open("rb") as file:
            data = file.read(most + 1)
    except (OSError, UnicodeError) as error:
        hint = "; a * works only in a tournament's list of bots" if "*" in str(path) else ""
        raise InputError(f"cannot read {path}: {getattr(error, 'strerror', error)}{hint}") from None
    if len(data) > most:
        raise InputError(f"{path} is larger than the limit of {most >> 20} MiB")
    return data


def _toml(text: str) -> dict[str, Any]:
    """No-break spaces arrive with text that was pasted from a web page. In quotes they stay."""
    if "\xa0" in text:
        text = _TOML_TOKEN.sub(lambda token: " " if token[0] == "\xa0" else token[0], text)
    return tomllib.loads(text)


def _parsed(path: PathLike, language_of: Callable[[str], str]) -> Any:
    """The same result whatever encoding and line ends an editor chose."""
    from bs4 import UnicodeDammit  # slow to import

    decoded = UnicodeDammit(read_bytes(path), user_encodings=_ENCODINGS)
    text = io.StringIO(decoded.unicode_markup, newline=None).read()
    language = language_of(text)
    try:
        parsed = _toml(text) if language == "TOML" else json.loads(text)
    except RecursionError:
        raise InputError(f"{path} is nested too deeply") from None
    except ValueError as error:
        is_escape = language == "TOML" and re.match("Unescaped|Invalid hex", str(error))
        hint = f"; {BACKSLASH_HINT}" if is_escape else ""
        raise InputError(f"{path} is not valid {language}: {error}{hint}") from None
    if decoded.original_encoding in _ENCODINGS[1:]:
        message = f"{path} is not UTF-8, and was read as Windows-1252; to be sure, save it as UTF-8"
        warnings.warn(message, UnicodeWarning, stacklevel=2)
    return parsed


def read_toml(path: PathLike) -> dict[str, Any]:
    return dict(_parsed(path, lambda text: "TOML"))


def read_json(path: PathLike) -> Any:
    return _parsed(path, lambda text: "JSON")


def read_json_or_toml(path: PathLike) -> Any:
    """Whatever the file is called: no TOML starts with a brace."""
    is_json = path_of(path).suffix.lower() == ".json"
    return _parsed(path, lambda text: "JSON" if is_json or text.lstrip()[:1] == "{" else "TOML")


def check_format(found: object, newest: int, what: str) -> None:
    """Refuses a stored format version that this release cannot know."""
    if type(found) is not int or found < 1:
        raise InputError(f"{what} has no valid format version: found {shown(found)}")
    if found > newest:
        raise InputError(
            f"{what} has format {found}, but this playout reads up to {newest}: upgrade"
        )
