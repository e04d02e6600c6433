import pytest

from tests.runs.tools import write_mine


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_mine()
    return tmp_path
