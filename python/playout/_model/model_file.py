"""The bytes of a model: facts as JSON, then arrays of numbers, then a checksum. None of it is code.

16 bytes   MAGIC
 4 bytes   the format, little-endian like all numbers here
 4 bytes   the length of the facts
           the facts, as JSON
           float32: the weights and, in a checkpoint, the optimiser's mean squares
32 bytes   SHA-256 of all that comes before
"""

from __future__ import annotations

import hashlib
import json
import struct
from typing import Any

import numpy as np
from numpy.typing import NDArray

from playout._base.reading import check_format
from playout.errors import InputError

FORMAT = 2  # one of format 1 is the same, but for its lack of a policy
MAGIC = b"\x89playout model\r\n"
MAX_BYTES = 160 * 2**20  # the largest network takes 150 MiB
MAX_FACTS_BYTES = 16 * 2**20

_HEAD = struct.Struct(f"<{len(MAGIC)}sII")
_DIGEST_BYTES = 32


def packed(facts: dict[str, Any], numbers: NDArray[np.float32]) -> bytes:
    text = json.dumps(facts, separators=(",", ":"), allow_nan=False).encode()
    body = _HEAD.pack(MAGIC, FORMAT, len(text)) + text + numbers.astype("<f4").tobytes()
    return body + hashlib.sha256(body).digest()


def unpacked(data: bytes, source: str) -> tuple[dict[str, Any], NDArray[np.float32]]:
    if not data.startswith(MAGIC):
        raise InputError(f"{source} is not a playout model; `playout train` makes one")
    if len(data) < _HEAD.size + _DIGEST_BYTES:
        raise damaged(source, "it is cut short")
    _, version, length = _HEAD.unpack_from(data)
    check_format(version, FORMAT, source)
    body = memoryview(data)[:-_DIGEST_BYTES]
    if hashlib.sha256(body).digest() != data[-_DIGEST_BYTES:]:
        raise damaged(source, "its checksum is wrong")
    text, numbers = body[_HEAD.size :][:length], body[_HEAD.size + length :]
    if len(text) != length or length > MAX_FACTS_BYTES or len(numbers) % 4:
        raise damaged(source, "its sizes do not add up")
    try:
        facts = json.loads(bytes(text))
    except (ValueError, RecursionError):
        facts = None
    if not isinstance(facts, dict):
        raise damaged(source, "it does not say what it is for")
    return facts, np.frombuffer(bytes(numbers), "<f4")


def damaged(source: str, how: str) -> InputError:
    return InputError(f"{source} is damaged: {how}")
