"""Whatever a program writes, it has made a legal move or gets a clear error.

CI runs this against the sanitizer build too.
"""

import json
import random

import playout
from tests.contests.tools import program
from tests.fuzzing import ODD_VALUES, ROUNDS, mutated

PIECES = [
    *(bytes([byte]) for byte in b' \t\r\n\0\xff\xc3"{}[],-+.0e\\'),
    *(b"\xef\xbb\xbf", b"\\ud800", b"1e999", b"NaN", b"9" * 5000, b"[" * 5000, b" " * 4095),
]
MOVE = """\
sys.stdout.buffer.write(Path(__file__).with_name("answer").read_bytes())
sys.stdout.flush()"""


def garbled(rng):
    action = rng.choice([rng.randrange(-1, 15), f"bid {rng.randrange(15)}", rng.choice(ODD_VALUES)])
    answer = rng.choice([action, action, mutated({"action": action, "note": [1]}, {}, rng)])
    text = json.dumps(answer).encode()
    for _ in range(rng.choice([0, 1, 1, 3])):
        place = rng.choice([0, len(text), rng.randrange(len(text) + 1)])
        text = text[:place] + rng.choice(PIECES) + text[place + rng.randrange(2) :]
    return text + rng.choice([b"\n", b"\r\n", b"\n\n"])


def meaning_of(text, game):
    line = text.strip().split(b"\n")[0].strip()
    try:
        is_number = line.removeprefix(b"-").isdigit()  # also with zeros before it, unlike JSON
        answer = int(line) if is_number else json.loads(line.decode("utf-8-sig"))
        action = answer["action"] if isinstance(answer, dict) else answer
        found = game.action(action) if isinstance(action, str) else action
    except (ValueError, KeyError, RecursionError):
        return None
    return found if type(found) is int and 0 <= found < 13 else None


def test_answers(tmp_path):
    game, rng, moved = playout.load("gops"), random.Random(1), 0
    view, rounds = game.start(1).view(0), ROUNDS // 30
    for _ in range(rounds):
        (tmp_path / "answer").write_bytes(text := garbled(rng))
        try:
            action = program(tmp_path, MOVE)(view, view.legal, playout.Rng(1))
        except playout.BotError as error:
            action, message = None, str(error)
        assert action is not None or len(message.encode()) < 3000
        assert action == meaning_of(text, game), text
        moved += action is not None
    assert 0 < moved < rounds
