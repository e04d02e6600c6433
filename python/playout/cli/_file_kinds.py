"""Recognises the files that commands write, by their content: a name proves nothing."""

import json
import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from playout._base.reading import MAX_TEXT_BYTES
from playout._base.reads import unwatched
from playout._model.state import HISTORY_KEYS

_PAGE_START = re.compile(rb'(?s)<!doctype html>.{0,500}<meta name="generator" content="playout ')
# The whole line, so that a table to which someone has added a column of marks is theirs.
_TABLE_START = re.compile(rb"(\xef\xbb\xbf)?rank,bot,rating,[\w,]*,set_aside_reason,problems\n")


class FileKind(NamedTuple):
    name: str
    matches: Callable[[bytes], object]

    def recognises(self, path: Path) -> bool:
        with unwatched(), path.open("rb") as file:  # this look does not make it an input
            return bool(self.matches(file.read(MAX_TEXT_BYTES)))


def _is_game(content: bytes) -> bool:
    """A record, or a game that `playout play` left unfinished."""
    try:
        stored = json.loads(content)
    except (ValueError, RecursionError):
        return False
    keys = set(stored) if isinstance(stored, dict) else set()
    return keys >= {"format", "game", "rules_version"} and bool(keys & {"moves", *HISTORY_KEYS})


PAGE = FileKind("page", _PAGE_START.match)
TABLE = FileKind("table", _TABLE_START.match)
GAME = FileKind("saved game", _is_game)
