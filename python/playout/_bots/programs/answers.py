"""Reads a program's answers, and says what is likely to be wrong with one that is none."""

import json
from typing import Any

from playout._base.failures import NamedFailure
from playout._base.messages import shown
from playout._model.game import Game
from playout.errors import InputError

LOG_HINT = "only answers may go to stdout, so send a log to stderr"
_FORMS = 'an answer is an id such as 4, a name in quotes, or {"action": 4}'


def quoted(written: bytes) -> str:
    return shown(written[:2000].decode(errors="backslashreplace"))


def check_greeting(text: bytes) -> None:
    try:
        if isinstance(json.loads(text.decode("utf-8-sig")), dict):
            return
        hint = "the first line that it reads is hello, and not a move"
    except (ValueError, RecursionError):
        hint = LOG_HINT
    raise NamedFailure("error", f"answered hello with {quoted(text)}, not with an object; {hint}")


def action_in(text: bytes, game: Game, legal: list[int]) -> int:
    try:
        answer = json.loads(text.decode("utf-8-sig"))
    except (ValueError, RecursionError):
        raise NamedFailure(
            "error", f"wrote {quoted(text)}, which is not JSON; {_hint_at(text, game)}"
        ) from None
    action = answer.get("action", answer) if isinstance(answer, dict) else answer
    if (found := _id_of(action, game)) is None:
        hint = "start and end take no answer, and " * (answer == {})
        what = "names no action" if isinstance(action, str) else "is no action"
        raise NamedFailure("illegal", f"answered {quoted(text)}, which {what}; {hint}{_FORMS}")
    if found not in legal:
        is_place = type(action) is int and 0 <= action < len(legal)
        hint = "; answer with one of the ids in legal, not with its place there" * is_place
        raise NamedFailure("illegal", f"answered {quoted(text)}, which is not a legal action{hint}")
    return found


def _id_of(action: Any, game: Game) -> int | None:
    if type(action) is int:
        return action
    try:
        return game.action(action) if isinstance(action, str) else None
    except InputError:
        return None


def _hint_at(text: bytes, game: Game) -> str:
    line = text[:200].decode(errors="replace")
    if b"\0" in text or "\ufffd" in line:
        return "write UTF-8"
    if _id_of(line.strip("'"), game) is not None:
        return "put an action's name in double quotes"
    if line[0] in "{[":
        return "write all of it on one line, with double quotes and no stray comma"
    return LOG_HINT
