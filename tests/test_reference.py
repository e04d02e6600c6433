"""The generated pages agree with the running package, and the site lists every page.

These tests read the pages as they are checked in, so they need none of the tools that write them.
.ci/lint checks that the pages are fresh to the letter, and builds the site.
"""

import importlib
import inspect
import re

import pytest
import typer

import playout
from playout import rules
from playout.cli._app import app
from tests.helpers import ROOT

MODULES = [
    "playout",
    *(f"playout.{name}" for name in ("arena", "errors", "gops", "learn", "openspiel", "rl")),
]
RENEW = 'renew the page: see "The manual" in CONTRIBUTING.md'


def read(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def sections(page, heading):
    """The text under each heading that matches, by the name in it."""
    _, *parts = re.split(rf"(?m)^{heading}`(.*)`$", read(page))
    assert len(set(parts[::2])) == len(parts[::2])
    return dict(zip(parts[::2], parts[1::2], strict=True))


def public_members(cls):
    ours = [base for base in cls.__mro__ if base.__module__.startswith("playout")]
    names = {name for base in ours for name in (*vars(base), *inspect.get_annotations(base))}
    return sorted(name for name in names if name[0] != "_")


@pytest.mark.parametrize("page", ["reference.md", "commands.md"])
def test_nothing_private_or_local_shows(page):
    assert re.findall(r"(?<!\w)_[A-Za-z]\w*|0x[0-9a-f]{6}|pybind11", read(page)) == []
    assert str(ROOT / "python") not in read(page)


@pytest.mark.parametrize("module_name", MODULES)
def test_every_name_member_and_parameter_is_there(module_name):
    entries = sections("reference.md", "### (?:class )?")
    module = importlib.import_module(module_name)
    for key in module.__all__:
        value = getattr(module, key)
        path = f"{'playout' if getattr(playout, key, None) is value else module_name}.{key}"
        assert path in entries, RENEW
        if inspect.isfunction(value):
            taken = [one for one in inspect.signature(value).parameters if one[0] != "_"]
            assert re.findall(r"(\w+): ", entries[path].split("```")[1]) == taken, RENEW
        elif inspect.isclass(value):
            listed = re.findall(rf"(?m)^(?:- \*\*`|#### `{path}\.)(\w+)`", entries[path])
            assert [one for one in public_members(value) if listed.count(one) != 1] == [], RENEW


def test_all_that_a_games_author_needs_is_there():
    entries = sections("reference.md", "### (?:class )?")
    for key in set(rules.__all__) - set(playout.__all__):
        assert f"playout.rules.{key}" in entries, RENEW
    for kind in rules.Cards, rules.Deck, rules.Die, rules.Int, rules.Option, rules.Seat:
        signature = entries[f"playout.rules.{kind.__name__}"].split("```")[1]
        assert re.findall(r"(\w+): ", signature) == [*inspect.signature(kind).parameters], RENEW


def test_every_field_and_method_is_explained():
    page = read("reference.md")
    assert re.findall(r"(?m)^- \*\*`\w+`\*\*(?: \(`[^`]*`\))?$", page) == []
    assert re.findall(r"(?m)^#+ `[\w.]*\.([a-z]\w*)`\n\n```py\n[^`]*```\n\n#", page) == []


def test_every_command_and_flag_is_there():
    entries = sections("commands.md", "## ")
    for name, command in typer.main.get_command(app).commands.items():
        options = [one for one in command.params if one.param_type_name == "option"]
        flags = {flag for one in options for flag in one.opts + one.secondary_opts}
        listed = " ".join(re.findall(r"(?m)^\* `(-.*?)`", entries[f"playout {name}"]))
        assert set(re.findall(r"(?<!\S)-[\w-]+", listed)) == {*flags, "--help"}, RENEW


def test_the_site_lists_every_page():
    """Zensical's strict mode lets a page pass that is not listed, or is listed and missing."""
    nav = (ROOT / "mkdocs.yml").read_text(encoding="utf-8").partition("\nnav:\n")[2]
    pages = [page.relative_to(ROOT / "docs").as_posix() for page in (ROOT / "docs").rglob("*.md")]
    assert sorted(re.findall(r"(?m)(\S+\.md)$", nav)) == sorted(pages)


def test_links_stay_within_the_site():
    """Zensical checks links to pages and images, and not those to other files."""
    pages = "".join(read(page.name) for page in (ROOT / "docs").glob("*.md"))
    assert re.findall(r"\]\((\.\./[^)]*)", pages) == []
