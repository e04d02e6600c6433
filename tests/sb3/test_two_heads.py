"""The example of docs/search.md that needs PyTorch."""

import pytest

from tests.helpers import ROOT
from tests.test_docs import BLOCK


@pytest.mark.early
def test_each_round_of_the_guide_plays_better(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = (ROOT / "docs/search.md").read_text(encoding="utf-8")
    (code,) = [code for _, reason, _, code in BLOCK.findall(page) if "PyTorch" in reason]
    scope = {}
    exec(code, scope)
    assert scope["one"].interval[0] > 0.5
    assert scope["two"].interval[0] > 0.5
