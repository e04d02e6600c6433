"""Runs a user's own `picture`, and shows it as an image, in which no script can run."""

import inspect
import re
import traceback
from html import escape
from typing import Any
from urllib.parse import quote
from xml.etree import ElementTree

from playout._base.messages import described, shown
from playout._model.schema import Schema
from playout._model.state import State
from playout.errors import RulesError
from playout.rules._plain import state_over
from playout.rules._rules import Rules
from playout.rules._table import Table

_NAMESPACE = "http://www.w3.org/2000/svg"
_STYLE = "display:block;width:100%;max-height:70vh;object-fit:contain"


def has_picture(rules: type[Rules]) -> bool:
    return rules.picture is not Rules.picture


class Painter:
    """It takes the class as the user wrote it, so `picture` may use any library."""

    def __init__(self, rules: type[Rules], schema: Schema, players: int) -> None:
        self._rules, self._schema = rules, schema
        self._table = Table(schema.state_size, players)
        self._plain = state_over(self._table, rules, schema.fields)

    def image_of(self, state: State) -> str:
        self._table.bytes[:] = before = state._position.bytes()
        try:
            picture = self._plain.picture()
            self._require_unchanged(before)
            # Unlike Base64, this leaves what two pictures share for gzip to find.
            address = quote(_as_svg(picture), safe=" /:=,;'\"<>()", errors="backslashreplace")
        except (Exception, SystemExit) as cause:
            raise self._error(cause, state).with_traceback(cause.__traceback__) from None
        source = escape(f"data:image/svg+xml;charset=utf-8,{address}")
        return f'<img alt="the game&#x27;s own picture" style="{_STYLE}" src="{source}">'

    def _require_unchanged(self, before: bytes) -> None:
        for name, (offset, node) in self._schema.fields.items():
            if (
                self._table.bytes[offset : offset + node.size]
                != before[offset : offset + node.size]
            ):
                raise RulesError(f"picture has changed self.{name}, but it may only read the state")

    def _error(self, cause: BaseException, state: State) -> RulesError:
        """It names the innermost line in the file of `picture`, and so none of a library's."""
        error = cause._copy() if isinstance(cause, RulesError) else RulesError(described(cause))
        error.position = state.to_dict()
        if code := getattr(inspect.unwrap(self._rules.picture), "__code__", None):
            error.file, error.line, error.function = (
                code.co_filename,
                code.co_firstlineno,
                "picture",
            )
        for frame, line in traceback.walk_tb(cause.__traceback__):
            if frame.f_code.co_filename == error.file:
                error.line = line
                if not frame.f_code.co_name.startswith("<"):
                    error.function = frame.f_code.co_name
        return error


def _as_svg(picture: Any) -> str:
    """A browser would show a broken image, and not say why."""
    if not isinstance(picture, str):
        raise RulesError(f"picture must return SVG text, not {shown(picture)}")
    text = picture.strip()
    try:
        tag = ElementTree.fromstring(text).tag
    except (ElementTree.ParseError, UnicodeError) as error:
        raise RulesError(f"picture must return SVG text, not {shown(text)}: {error}") from None
    if tag == "svg":  # a page can do without the namespace, but an image cannot
        return re.sub(r"<svg(?=[\s/>])", f'<svg xmlns="{_NAMESPACE}"', text, count=1)
    if tag != f"{{{_NAMESPACE}}}svg":
        raise RulesError(f"picture must return text within <svg> and </svg>, not {shown(text)}")
    return text
