"""Reading pages, and running commands in this process, which is far quicker than starting one."""

import base64
import contextlib
import gzip
import io
import json
import sys
from html.parser import HTMLParser
from subprocess import CompletedProcess
from unittest import mock

import pytest

from playout.cli import main

HOSTILE_NAMES = [
    "<img src=x onerror=alert(1)>",
    "</script><script>alert(2)</script>",
    "\"'&amp;{{ 7*7 }}",
    r"$\frac{$ [bold]a/b[/]",
    "бот 机器人 روبوت",
]


class Page(HTMLParser):
    """The tags, the visible text and the games of an HTML file."""

    def __init__(self, path):
        super().__init__()
        self.tags, self.texts, self.films = [], [], []
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attrs):
        attributes = dict(attrs)
        self.tags.append((tag, attributes))
        if "data-film" in attributes:
            packed = base64.b64decode(attributes["data-film"])
            self.films.append(json.loads(gzip.decompress(packed)))

    def handle_data(self, data):
        if data.strip() and self.lasttag not in ("script", "style"):
            self.texts.append(" ".join(data.split()))

    def assert_self_contained(self):
        assert [tag for tag, _ in self.tags].count("script") <= 1
        for _, attributes in self.tags:
            assert not any(name.startswith("on") for name in attributes)
            for name in {"src", "href"} & set(attributes):
                assert attributes[name].startswith(("data:", "#"))


def forget_the_games(monkeypatch):
    """Shows each game as one for which Python has no drawing or menu."""
    monkeypatch.setattr("playout._games._module", lambda *names: None)


def command(*arguments, typed=""):
    out, err = io.StringIO(), io.StringIO()
    with (
        mock.patch.multiple(sys, argv=["playout", *map(str, arguments)], stdin=io.StringIO(typed)),
        contextlib.redirect_stdout(out),
        contextlib.redirect_stderr(err),
        pytest.raises(SystemExit) as stop,
    ):
        main()
    return CompletedProcess(arguments, stop.value.code, out.getvalue(), err.getvalue())
