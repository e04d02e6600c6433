"""Runs the examples of the README and docs/.

A page's Python blocks share a namespace, and lines of shell blocks that start with `playout` are
run too. A comment before a block can say `not run: reason`, or `file: name` to write it there.
"""

import re
import shlex
import sys
import types

import pytest

import playout
from tests.helpers import ROOT, run_cli

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(
    r"(?:^<!-- (not run|file): (.*?) -->\n)?^```(\w*)\n((?s:.*?))^```$", re.MULTILINE
)
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def has_examples(page):
    return any(
        mark == "" and (language == "python" or re.search("(?m)^playout ", code))
        for mark, _, language, code in BLOCK.findall(page.read_text(encoding="utf-8"))
    )


@pytest.mark.early
@pytest.mark.parametrize("page", list(filter(has_examples, PAGES)), ids=lambda page: page.name)
def test_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    script = types.ModuleType("__main__")
    monkeypatch.setitem(sys.modules, "__main__", script)
    for mark, name, language, code in BLOCK.findall(page.read_text(encoding="utf-8")):
        if mark == "file":
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(code, encoding="utf-8")
        elif mark == "" and language == "python":
            exec(compile(code, page.name, "exec"), vars(script))
        elif mark == "" and language == "sh":
            for line in re.findall("(?m)^playout (.*)", code.replace("\\\n", " ")):
                finished = run_cli(*shlex.split(line, comments=True), input="")
                assert finished.returncode == 0, f"playout {line}\n{finished.stderr}"


@each_page
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in readme] == []


@pytest.mark.parametrize("name", [page.stem for page in PAGES if page.stem in playout.games()])
def test_a_games_page_explains_every_option_field_and_key(name):
    game = playout.load(name)
    page = (ROOT / "docs" / f"{name}.md").read_text(encoding="utf-8")
    keys = game.start(1)._position.write()
    names = [*game.options, *game.view_dtype.names, *game.actions.dtype.names, *keys]
    assert [name for name in names if f"`{name}`" not in page] == []
