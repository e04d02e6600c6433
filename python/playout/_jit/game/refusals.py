"""Says in one line why numba could not compile a game's rules, and where."""

import re
import types
from pathlib import Path
from typing import Any

import numba

from playout._base.messages import PACKAGE_FOLDER
from playout.errors import RulesError

_NOT_THE_USERS = PACKAGE_FOLDER / "_jit", PACKAGE_FOLDER / "rules", Path(numba.__file__).parent
_LONGEST_CAUSE = 300
_REWORDED = {
    r"#\d+|<iv=.*?>|reflected |stand_in_|, defined at .*|\.? Raised from .*": "",
    r"Literal\[(\w+)\]\(.*?\)": r"\1",
    r"unicode_type": "str",
    r"Untyped global name '(\w+)'.*": r"rules cannot use \1; write it with loops and lists",
    r"Cannot unify (.*) for '(\w+).*": r"\2 must keep one type, but is \1",
    r"Cannot unify (.*) for '\$.*": r"a value must keep one type, but is \1",
    r".*yield in a closure.*": "a generator expression needs its source file; use a list instead",
    r".*use of cell variable.*": "a function within a function cannot recurse; make it a method",
    r".*UNPACK_EX.*": "an assignment cannot have a *starred name; use a slice",
    r".*exception_match.*": "it can catch only Exception",
    r".*DictType\[undefined.*": "a dict must be made with an item in it; a list is quicker",
}


def is_users(place: Any) -> bool:
    if not place or not place.line:
        return False
    return not any(map(Path(place.filename).is_relative_to, _NOT_THE_USERS))


def refusal(function: types.FunctionType, cause: str, line: int | None = None) -> RulesError:
    error = RulesError(f"numba cannot compile this: {cause}", kind="compile")
    code = function.__code__
    error.file, error.function = code.co_filename, code.co_name
    error.line = line or code.co_firstlineno
    return error


def refusal_for(function: types.FunctionType, error: Exception) -> RulesError:
    text = re.sub(r"\x1b\[[\d;]*m", "", str(error))
    if inner := re.search(r"TypingError: (?!Failed|No impl)(.+)", text):
        cause = inner[1]
    elif call := re.search(r">>> _?(.+)", text):
        cause = f"it has no {call[1]}"
    else:
        lines = (line for line in text.splitlines() if line.strip() and "pipeline" not in line)
        cause = next(lines, type(error).__name__)
    for pattern, words in _REWORDED.items():
        cause = re.sub(pattern, words, cause)
    if is_users(place := getattr(error, "loc", None)):
        return refusal(function, cause[:_LONGEST_CAUSE], getattr(place, "line", None))
    named = re.search(r"Raised from .*?(\d+)\)?\s*$", text)
    return refusal(function, cause[:_LONGEST_CAUSE], int(named[1]) if named else None)
