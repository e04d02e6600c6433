"""Random play on each processor path that this machine can run."""

import os
import subprocess
import sys

import pytest

from playout._base import _core


@pytest.mark.parametrize("path", _core.CPU_PATHS)
@pytest.mark.parametrize(
    ("game", "bots", "games", "targets"),
    [
        ("gops", ["random"], 20_000_000, {"baseline": 150, "v3": 1200, "v4": 1800}),
        ("gops", ["match", "random"], 20_000_000, {"baseline": 150}),
        ("copenhagen", ["random"], 40_000, {"v3": 2.5, "v4": 2.5}),
        ("longshot", ["random"], 300_000, {"v3": 21, "v4": 28}),
    ],
)
def test_path(ratio, path, game, bots, games, targets):
    # A process imports one path only, so a child plays each time that it is sent a line.
    code = (
        "import playout, sys\n"
        f"for _ in sys.stdin: print(playout.simulate({game!r}, {bots}, {games}, threads=1).games)"
    )
    with subprocess.Popen(
        [sys.executable, "-uc", code],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | {"PLAYOUT_CPU": path},
        bufsize=0,
    ) as child:

        def work():
            child.stdin.write(b"\n")
            return int(child.stdout.readline())

        ratio(f"{game} {' against '.join(bots)}, {path} path", work, target=targets.get(path))
