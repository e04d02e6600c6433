"""The rules of docs/architecture.md that import-linter cannot see."""

import re

import pytest

import playout
from tests.helpers import ROOT

SOURCES = [
    path.relative_to(ROOT)
    for folder in ("cpp", "bindings", "cmake", "python")
    for path in sorted((ROOT / folder).rglob("*"))
    if path.suffix in (".cpp", ".hpp", ".in", ".cmake", ".py", ".pyi", ".html", ".js", ".css")
]
# Each folder of the core may include only itself and those before it.
CORE_LAYERS = ["core", "search", "guided", "learn", "games", "bots", "run"]


def lines_with(pattern, paths):
    return [
        f"{path}: {line.strip()}"
        for path in paths
        for line in (ROOT / path).read_text(encoding="utf-8").splitlines()
        if re.search(pattern, line)
    ]


@pytest.mark.parametrize("name", playout.games())
def test_no_code_names_a_game_outside_its_own_folders(name):
    # What an old release stored may be particular to one of its games.
    others = (p for p in SOURCES if name not in p.parts and p.name != "migrations.py")
    found = lines_with(rf"(?<![a-z]){name}(?![a-z])", others)
    is_example = re.compile(r"such as|as in|`load\(")
    for_type_checkers = f"python/playout/__init__.py: from playout import {name} as {name}"
    assert [one for one in found if not is_example.search(one) and one != for_type_checkers] == []


@pytest.mark.parametrize("layer", CORE_LAYERS)
def test_the_core_includes_one_way(layer):
    later = "|".join([*CORE_LAYERS[CORE_LAYERS.index(layer) + 1 :], "pybind11", "Python"])
    paths = [path for path in SOURCES if path.parts[:2] == ("cpp", layer)]
    assert paths
    assert lines_with(rf'#include [<"]({later})\b', paths) == []


def test_a_games_rules_include_none_of_its_other_parts():
    paths = [
        path for path in SOURCES if path.parts[:2] == ("cpp", "games") and "rules" in path.parts
    ]
    assert paths
    assert lines_with(r'#include "games/\w+/(?!rules/)', paths) == []


def test_the_bindings_import_nothing_from_the_package():
    assert lines_with(r'import\("playout', (p for p in SOURCES if p.parts[0] == "bindings")) == []


def test_nothing_asks_what_class_a_player_has():
    assert lines_with(r"(isinstance|issubclass|type)\(.*Player\b", SOURCES) == []
