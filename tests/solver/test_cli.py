import json
import signal
import subprocess
import sys
import time

import pytest

from playout.gops import load_solution
from tests.helpers import assert_one_line_error, run_cli


def test_the_table_and_the_bot_that_it_names(tmp_path):
    finished = run_cli("solve", "gops:cards=5,ties=discard", "--out", "five", cwd=tmp_path)
    lines = [line.split() for line in finished.stdout.splitlines()]
    assert ["1", "4.7", "83.3", "12.0", "·", "·"] in lines
    bot = lines[-1][-3]
    played = run_cli("simulate", "gops:cards=5,ties=discard", bot, "--games", 10, cwd=tmp_path)
    assert (bot, played.returncode) == ("nash:solution=five", 0)


def test_json(tmp_path):
    path = tmp_path / "four"
    finished = run_cli("solve", "gops:cards=4", "--objective", "win", "--out", path, "--json")
    result = json.loads(finished.stdout)
    assert (result["objective"], result["options"]["cards"]) == ("win", 4)
    assert result["opening"] == load_solution(path).opening.tolist()


@pytest.mark.parametrize(
    ("arguments", "word"),
    [(["gops:players=3"], "players=2"), (["gops", "--objective", "x"], "win")],
)
def test_mistakes(arguments, word):
    assert_one_line_error(run_cli("solve", *arguments), word)


def test_ctrl_c_keeps_the_finished_layers(tmp_path):
    partial = tmp_path / "twelve.partial"
    command = [sys.executable, "-m", "playout", "solve", "gops:cards=12,ties=discard"]
    with subprocess.Popen(
        [*command, "--out", "twelve", "--threads", "2"], cwd=tmp_path, stderr=subprocess.PIPE
    ) as process:
        try:
            while process.poll() is None and not (
                partial.exists() and partial.stat().st_size > 1e5
            ):
                time.sleep(0.02)
            process.send_signal(signal.SIGINT)
            _, errors = process.communicate(timeout=60)
        finally:
            process.kill()
    assert process.returncode == 130
    assert b"again" in errors
    assert list(tmp_path.iterdir()) == [partial]
