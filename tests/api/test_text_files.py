"""Files that people type, as their editors save them."""

import codecs
import tomllib
import warnings

import pytest

import playout
from playout import InputError
from playout._base.reading import read_json, read_toml
from tests.helpers import SAMPLES, assert_one_line_error, run_cli

TEXT = 'name = "Zoë’s 5 €"\nnote = """a\nb"""\n'
READ = {"name": "Zoë’s 5 €", "note": "a\nb"}


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("mark", "encoding"),
    [
        (b"", "utf-8"),
        (codecs.BOM_UTF8, "utf-8"),
        (codecs.BOM_UTF16_LE, "utf-16-le"),
        (codecs.BOM_UTF16_BE, "utf-16-be"),
    ],
)
def test_unicode_is_read_without_a_word(tmp_path, mark, encoding, line_end):
    (tmp_path / "a.toml").write_bytes(mark + TEXT.replace("\n", line_end).encode(encoding))
    with warnings.catch_warnings(action="error"):
        assert read_toml(tmp_path / "a.toml") == READ


def test_windows_1252_is_read_with_a_warning(tmp_path):
    (tmp_path / "a.toml").write_bytes(TEXT.encode("cp1252"))
    with pytest.warns(UnicodeWarning, match=r"a\.toml is not UTF-8.*Windows-1252"):
        assert read_toml(tmp_path / "a.toml") == READ


def test_bytes_that_are_no_text_are_refused_without_a_warning(tmp_path):
    (tmp_path / "a.json").write_bytes(bytes(range(256))[::-1])
    with warnings.catch_warnings(action="error"), pytest.raises(InputError, match="not valid JSON"):
        read_json(tmp_path / "a.json")


@pytest.mark.parametrize("content", [b"", codecs.BOM_UTF8])
def test_an_empty_file_gets_one_line(tmp_path, content):
    (tmp_path / "cup.toml").write_bytes(content)
    assert_one_line_error(run_cli("tournament", tmp_path / "cup.toml"), "needs `game`")


@pytest.mark.parametrize("command", ["simulate", "compare"])
def test_commands_warn_in_one_line(tmp_path, command):
    stable = tmp_path / "stable.toml"
    stable.write_bytes(
        "# für uns\n".encode("cp1252") + (SAMPLES / "longshot-stable-1.toml").read_bytes()
    )
    finished = run_cli(command, f"longshot:stable={stable}", "random", "random", "--games", 10)
    assert finished.returncode == 0
    (line,) = finished.stderr.splitlines()
    assert line.startswith(f"playout: {stable} is not UTF-8")


@pytest.mark.parametrize(
    "typed",
    ['"a~b"', "'a~\\'", '"\\"~#"', '"\\\\"', '"""~"~""\n~"""""', "'''~'~\n''''", '""', "''"],
)
def test_no_break_spaces_are_spaces_only_outside_quotes(tmp_path, typed):
    text = f"# it's\n_a_=_[_{typed}_,_{typed}]_# \"\n'k~'_=_1".replace("~", "\xa0")
    (tmp_path / "a.toml").write_text(text.replace("_", "\xa0"), encoding="utf-8")
    assert read_toml(tmp_path / "a.toml") == tomllib.loads(text.replace("_", " "))


def test_a_no_break_space_is_a_gap_in_built_in_names_and_specs():
    def stable(name):
        return playout.load("longshot", stable={"horses": {"1": {"ability": name}}})

    assert stable("Fancy\xa0Hat") == stable("fancy_hat")
    assert playout.load("gops:cards=5,\xa0ties=discard") == playout.load(
        "gops:cards=5,ties=discard"
    )


def test_a_backslash_in_double_quotes_gets_a_hint(tmp_path):
    (tmp_path / "a.toml").write_text(r'out = "runs\cup"')
    with pytest.raises(InputError, match="single quotes"):
        read_toml(tmp_path / "a.toml")
