"""A bot as a program, for any game. It plays at random: put your own idea into `choose`.

playout check gops "program:command=python3 bot.py"
"""

import json
import sys
from typing import Any


def choose(view: dict[str, Any], legal: list[int], seed: int, seconds: float | None) -> int:
    """Take all chance from `seed`, so that games can be repeated. `seconds` may be None."""
    return legal[seed % len(legal)]


def answer(value: object) -> None:
    print(json.dumps(value), flush=True)  # without the flush, it would never arrive


# stdout is for answers alone. To log, print with file=sys.stderr.
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "hello":  # it has "game", "options" and "actions": load things here
        answer({})
    elif message["type"] == "start":  # it has "seat": forget the last game here
        pass
    elif message["type"] == "move":
        answer(choose(message["view"], message["legal"], message["seed"], message["seconds"]))
