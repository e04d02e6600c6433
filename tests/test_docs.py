"""Runs the examples of the README and docs/.

A page's Python blocks share a namespace, and lines of shell blocks that start with `playout` are
run too. A comment before a block can say `not run: reason`, or `file: name` to write it there.

A `text` block quotes what the last example printed. It may begin and end at any line. `...` stands
for any lines where it is alone, and else for any part of a line.
"""

import contextlib
import io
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


def run_python_block(code, page, script):
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        exec(compile(code, page.name, "exec"), vars(script))
    return printed.getvalue()


def run_shell_block(code):
    printed = ""
    for line in re.findall("(?m)^playout (.*)", code.replace("\\\n", " ")):
        finished = run_cli(*shlex.split(line, comments=True), input="")
        assert finished.returncode == 0, f"playout {line}\n{finished.stderr}"
        printed += finished.stderr + finished.stdout
    return printed


def is_quoted_from(quote, printed):
    def lines(text):
        return [" ".join(line.split()) for line in text.splitlines() if line.strip()]

    pattern = "".join(
        r"(?:.*\n)*" if line == "..." else ".*".join(map(re.escape, line.split("..."))) + r"\n"
        for line in lines(quote)
    )
    return bool(re.search(f"(?m)^{pattern}", "\n".join(lines(printed)) + "\n"))


@pytest.mark.early
@pytest.mark.parametrize("page", list(filter(has_examples, PAGES)), ids=lambda page: page.name)
def test_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    script = types.ModuleType("__main__")
    monkeypatch.setitem(sys.modules, "__main__", script)
    printed = ""
    for mark, name, language, code in BLOCK.findall(page.read_text(encoding="utf-8")):
        if mark == "file":
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(code, encoding="utf-8")
        elif mark == "" and language == "python":
            printed = run_python_block(code, page, script)
        elif mark == "" and language == "sh":
            printed = run_shell_block(code)
        elif mark == "" and language == "text":
            assert is_quoted_from(code, printed), f"The page has\n{code}\nbut it prints\n{printed}"


@pytest.mark.parametrize(
    ("quote", "is_true"),
    [
        ("won  52.5 %", True),
        ("3 games in ... s\n...\nlost 1", True),
        ("won 52.4 %", False),
        ("won 52", False),
        ("3 games in ... s\nlost 1", False),
        ("lost 1\nwon 52.5 %", False),
    ],
)
def test_a_quote_may_only_leave_out_what_it_marks(quote, is_true):
    assert is_quoted_from(quote, "3 games in 0.1 s\n\nwon 52.5 %\nlost 1\n") == is_true


@each_page
def test_a_page_that_quotes_output_has_examples(page):
    blocks = BLOCK.findall(page.read_text(encoding="utf-8"))
    assert has_examples(page) or ("", "text") not in {(block[0], block[2]) for block in blocks}


@each_page
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_overview_lists_every_page():
    overview = (ROOT / "docs/index.md").read_text(encoding="utf-8")
    others = [page.name for page in PAGES[1:] if page.name != "index.md"]
    assert [name for name in others if f"]({name}" not in overview] == []


@pytest.mark.parametrize("name", [page.stem for page in PAGES if page.stem in playout.games()])
def test_a_games_page_explains_every_option_field_and_key(name):
    game = playout.load(name)
    page = (ROOT / "docs" / f"{name}.md").read_text(encoding="utf-8")
    keys = game.start(1)._position.write()
    names = [*game.options, *game.view_dtype.names, *game.actions.dtype.names, *keys]
    assert [name for name in names if f"`{name}`" not in page] == []


def test_the_manual_is_short():
    written = (page for page in PAGES if page.name not in ("reference.md", "commands.md"))
    assert sum(len(page.read_text(encoding="utf-8").split()) for page in written) <= 50_000
