"""Two bots in two processes. Each process holds the same games, and tells the other its moves.

So only moves cross over, a batch at a time, and no view does.
"""

from __future__ import annotations

import contextlib
import os
import socket
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from playout._base import _core
from playout._bots.players import MoveRequest, Player


class PeerLost(Exception):
    """The other process has ended, or has given up the job."""


class Link:
    """The line between the two, for one job. `side` is the bot of this process."""

    def __init__(self, descriptor: int, side: int) -> None:
        os.set_inheritable(descriptor, False)
        self._socket = socket.socket(fileno=descriptor)
        self._socket.settimeout(None)  # whatever default a bot has set
        self.side = side

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with contextlib.suppress(OSError), self._socket:
            self._socket.shutdown(socket.SHUT_RDWR)  # a bot's subprocess may hold a copy

    def send(self, moves: NDArray[np.int64]) -> None:
        try:
            self._socket.sendall(moves.data)
        except ConnectionError:
            raise PeerLost from None

    def receive(self, count: int) -> NDArray[np.int64]:
        moves = np.empty(count, np.int64)
        unfilled = moves.data.cast("B")
        try:
            while unfilled and (size := self._socket.recv_into(unfilled)):
                unfilled = unfilled[size:]
        except ConnectionError:
            raise PeerLost from None
        if unfilled:
            raise PeerLost
        return moves


@dataclass(eq=False)
class PeerPlayer(Player):
    """The bot of the other process. Where it has failed, its move is -1."""

    is_batched: ClassVar[bool] = True

    link: Link

    def move(self, view: _core.View, rng: _core.Rng, deal: int = 0) -> int:
        return int(self.link.receive(1)[0])

    def move_in(self, request: MoveRequest) -> None:
        rows = request.rows
        for place in request.batch.submit(rows, self.link.receive(len(rows))):
            request.failed(int(rows[place]), "failed in its own process", None)
