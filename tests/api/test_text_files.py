"""Files that people type, as their editors save them."""

import codecs
import warnings

import pytest

from playout import InputError
from playout._base.files import read_json, read_toml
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
