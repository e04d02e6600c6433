"""The tournament file and the command that runs it."""

import contextlib
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import playout
from playout.arena._file import _KEYS, read_tournament
from tests.arena.tools import BOLD, failing, write_bot
from tests.helpers import SAMPLES, assert_one_line_error, run_cli

CUP = """\
game = "gops:ties=discard"
games = "1k"
seed = 1
out = "run"
workers = 0

[bots]
"Zoë [red]" = "bots/mine.py:bot"
match = "match"
"""


def read(folder, data):
    path = folder / "cup.toml"
    path.write_bytes(data if isinstance(data, bytes) else data.encode())
    return read_tournament(path)


@pytest.mark.parametrize(
    "saved",
    [
        CUP.encode("utf-8-sig"),
        CUP.encode("utf-16"),
        CUP.encode("cp1252"),
        CUP.replace("\n", "\r\n"),
        CUP.replace("\n", "\r"),
        CUP.replace(" = ", "\xa0=\t"),
        CUP.replace("games", "Games").replace("[bots]", "[BOTS]"),
        CUP.replace('"bots/mine.py:bot"', r"' bots\mine.py:bot'"),
    ],
    ids=range(8),
)
def test_it_reads_the_same_however_it_was_saved(tmp_path, saved):
    assert read(tmp_path, saved) == {
        "game": "gops:ties=discard",
        "games": "1k",
        "seed": 1,
        "out": "run",
        "workers": 0,
        "bots": {"Zoë [red]": "bots/mine.py:bot", "match": "match"},
    }


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (r"b.py:bot:pattern=a\d,gap=\,dots=.\.", None),
        ("b.py:bot:title=A\xa0B", None),
        ("my\xa0own.py:bot", None),
        ("my\xa0bot.py:bot", "my bot.py:bot"),
        (r"class\*.py:bot:pattern=\w", r"class/*.py:bot:pattern=\w"),
        (r"b.py:bot:a=\d, weights = data\w", r"b.py:bot:a=\d, weights = data/w"),
        (r'b.py:bot:folder=".\data"', 'b.py:bot:folder="./data"'),
        (r"nash:solution=data\w", "nash:solution=data/w"),
        (r"mcts:value=data\v.py:f,value_a=\d", r"mcts:value=data/v.py:f,value_a=\d"),
        (r"mcts:value=data\v.py:f:a=\d", r"mcts:value=data/v.py:f:a=\d"),
    ],
)
def test_only_paths_are_respelt(tmp_path, typed, meant):
    (tmp_path / "data").mkdir()
    for name in ("data/w", "data/v.py", "my bot.py", "my\xa0own.py"):
        (tmp_path / name).touch()
    text = f"game = 'longshot:stable=data\\w'\nout = 'a\\b\xa0c'\n[bots]\n'A\xa0B' = '{typed}'"
    assert read(tmp_path, text) == {
        "game": "longshot:stable=data/w",
        "out": "a/b\xa0c",
        "bots": {"A\xa0B": meant or typed},
    }


@pytest.mark.parametrize("limit", [10**9, 1e9, "1GB"])
def test_a_memory_limit_is_a_number_or_text(tmp_path, limit):
    line = f"memory_limit = {json.dumps(limit)}\n"
    assert read(tmp_path, line + CUP)["memory_limit"] == limit
    with pytest.raises(playout.InputError, match="move its line"):
        read(tmp_path, CUP + line)
    assert "memory_limit" in read(tmp_path, CUP + "memory_limit = 'match'")["bots"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (CUP.replace("seed", "sead"), r"unknown key 'sead' \(did you mean 'seed'\?\)"),
        (CUP.replace("seed = 1", "seed = true"), "seed must be a whole number, not True"),
        (CUP.replace("seed = 1", "seed = 1\nSeed = 2"), "seed is given twice"),
        (CUP + "time_limit = 1", r"move its line above \[bots\]"),
        (CUP + 'v1.2 = "match"', "in quotes"),
        (CUP + "x = 1", "the bot 'x' must be a spec"),
        (CUP + "x = ", "not valid TOML"),
        (CUP.replace('"run"', '""'), "out is empty"),
        ('game = "gops"', "it needs `bots`"),
        ("", "it needs `game`"),
    ],
    ids=range(10),
)
def test_a_mistake_is_named(tmp_path, text, words):
    with pytest.raises(playout.InputError, match=rf"cup\.toml.*{words}"):
        read(tmp_path, text)


SCALARS = st.one_of(
    st.sampled_from(["true", "nan", "-inf", "1e400", "0.5", "1979-05-27", '"gops"', '"match"']),
    st.integers(-2, 2**70).map(str),
    st.text(max_size=12).map(json.dumps),
)
VALUES = st.recursive(
    SCALARS,
    lambda inner: st.one_of(
        st.lists(inner, max_size=3).map(lambda items: f"[{', '.join(items)}]"),
        inner.map(lambda item: f'{{ a = {item}, b = "match" }}'),
    ),
    max_leaves=4,
)


class Started(Exception):
    pass


def stop(done, total):
    raise Started


@settings(max_examples=300)
@given(st.dictionaries(st.sampled_from(sorted(set(_KEYS) - {"out"})), VALUES, max_size=2))
def test_any_value_plays_or_is_refused_clearly(tmp_path_factory, changes):
    lines = {"game": '"gops"', "bots": '["match", "random"]', "games": "2"} | changes
    text = "\n".join(f"{key} = {value}" for key, value in lines.items())
    with pytest.raises((playout.InputError, Started)):
        playout.tournament(**read(tmp_path_factory.getbasetemp(), text), progress=stop)


@settings(max_examples=300)
@given(st.integers(0, len(CUP)), st.integers(0, 9), st.binary(max_size=6))
def test_any_damage_is_read_or_refused_clearly(tmp_path_factory, at, cut, noise):
    data = CUP.encode()
    with contextlib.suppress(playout.InputError):
        arguments = read(tmp_path_factory.getbasetemp(), data[:at] + noise + data[at + cut :])
        assert {"game", "bots"} <= set(arguments) <= set(_KEYS)


def test_paths_start_at_the_file_and_names_stay_text(tmp_path):
    write_bot(tmp_path / "cup/bots", "mine", failing("print('noise'); 1 / 0"))
    write_bot(tmp_path / "cup/bots", "broken", "import nothing_of_the_kind")
    extra = '"../\\u001b[2J" = "bots/broken.py:bot"'
    (tmp_path / "cup/cup.toml").write_text(CUP + extra, encoding="utf-8")
    shown = run_cli("tournament", "cup/cup.toml", cwd=tmp_path).stdout
    assert "Zoë [red] forfeited" in shown
    assert "ZeroDivisionError" in shown
    assert "../\\x1b[2J was set aside" in shown
    assert shown.endswith("The results are in cup/run\n")
    printed = run_cli("tournament", "cup/cup.toml", "--json", "--out", "here", cwd=tmp_path).stdout
    stored = playout.load_tournament(tmp_path / "cup/run")
    assert stored == playout.load_tournament(tmp_path / "here")
    assert json.loads(printed)["head_to_head"] == stored.head_to_head


def test_the_command_refuses_an_edited_bot_until_it_is_replaced(tmp_path):
    path = tmp_path / "cup.toml"
    path.write_text(CUP, encoding="utf-8")
    write_bot(tmp_path / "bots", "mine", BOLD)
    assert "Zo\\xeb" in run_cli("tournament", path, env={"PYTHONIOENCODING": "ascii"}).stdout
    write_bot(tmp_path / "bots", "mine", BOLD.replace("7", "8"))
    assert_one_line_error(run_cli("tournament", path), "Zoë [red]", "--replace")
    assert run_cli("tournament", path, "--replace", "Zoë [red]").returncode == 0


def test_a_sample_of_format_1_reads_and_a_later_format_is_refused(tmp_path):
    sample = SAMPLES / "tournament-file-1.toml"
    assert playout.tournament(**read_tournament(sample)).bots[0] == "copycat"
    (tmp_path / "cup.toml").write_text(sample.read_text().replace("format = 1", "format = 2"))
    with pytest.raises(playout.InputError, match="format 2"):
        read_tournament(tmp_path / "cup.toml")
