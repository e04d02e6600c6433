"""The generated pages are fresh, and agree with what the running package offers."""

import importlib
import inspect
import re

import pytest
import typer

from playout.cli._app import app
from tests.compatibility.surface import members
from tests.helpers import ROOT
from tools import write_reference

each_page = pytest.mark.parametrize("path", ["docs/reference.md", "docs/commands.md"])


@pytest.fixture(scope="module")
def pages():
    return write_reference.pages()


def sections(page, heading):
    """The text under each heading that matches, by the name in it."""
    _, *parts = re.split(rf"(?m)^{heading}`(.*)`$", page)
    assert len(set(parts[::2])) == len(parts[::2])
    return dict(zip(parts[::2], parts[1::2], strict=True))


@each_page
def test_the_committed_page_is_fresh(pages, path):
    if (ROOT / path).read_text(encoding="utf-8") != pages[path]:
        pytest.fail(f"{path} is stale; renew it with `{write_reference.RENEW}`")


@each_page
def test_nothing_private_or_local_shows(pages, path):
    assert re.findall(r"(?<!\w)_[A-Za-z]\w*|0x[0-9a-f]{6}|pybind11", pages[path]) == []
    assert str(ROOT / "python") not in pages[path]


@pytest.mark.parametrize("module_name", write_reference.MODULES)
def test_every_name_member_and_parameter_is_there(pages, module_name):
    entries = sections(pages["docs/reference.md"], "### (?:class )?")
    module = importlib.import_module(module_name)
    for key in module.__all__:
        text = entries.get(key) or entries[f"{module_name.removeprefix('playout.')}.{key}"]
        value = getattr(module, key)
        if inspect.isfunction(value):
            taken = [one for one in inspect.signature(value).parameters if one[0] != "_"]
            assert re.findall(r"(\w+): ", text.split("```")[1]) == taken
        elif inspect.isclass(value):
            public = re.findall(rf"(?m)^{key}\.([a-z]\w*)$", "\n".join(members(key, value)))
            listed = re.findall(rf"(?m)^(?:- \*\*`|#### `{key}\.)(\w+)`", text)
            assert [one for one in public if listed.count(one) != 1] == [], key


def test_every_command_and_flag_is_there(pages):
    entries = sections(pages["docs/commands.md"], "## ")
    for name, command in typer.main.get_command(app).commands.items():
        options = [one for one in command.params if one.param_type_name == "option"]
        flags = [flag for one in options for flag in one.opts + one.secondary_opts]
        assert [flag for flag in flags if f"`{flag}`" not in entries[f"playout {name}"]] == []


def test_a_public_name_without_a_section_is_refused(monkeypatch):
    monkeypatch.delitem(write_reference.SECTIONS, "Data sets")
    with pytest.raises(LookupError, match="load_data"):
        write_reference.pages()


def test_a_docstring_is_not_taken_for_markup():
    text = "class/*.py gives <name> or `a | b`.\n\n    load('x')\n\nThe end."
    assert list(write_reference.paragraphs(text)) == [
        r"class/\*.py gives &lt;name> or `a | b`.",
        "```py\nload('x')\n```",
        "The end.",
    ]
    for length in range(90, 101):
        assert "\n-" not in write_reference.wrapped("n" * length + " - 1")
