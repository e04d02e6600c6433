"""The example of docs/values.md that needs PyTorch."""

import playout
from tests.helpers import ROOT
from tests.test_docs import BLOCK


def test_a_network_searches_as_the_guide_shows(capsys):
    page = (ROOT / "docs/values.md").read_text(encoding="utf-8")
    (code,) = [code for _, reason, _, code in BLOCK.findall(page) if "PyTorch" in reason]
    exec(code, {"playout": playout})
    assert "mcts:value=network,iterations=100" in capsys.readouterr().out
