"""Bots in several processes. Each process holds the same games, and tells the others its moves.

So only moves cross over, a batch at a time, and no view does.
"""

from __future__ import annotations

import contextlib
import os
import socket
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from playout._base import _core
from playout._base.failures import NamedFailure
from playout._bots.players import MoveRequest, Player
from playout._execution.sockets import socket_at


class PeerLost(Exception):
    """Another process has ended, or has given up the task."""


def peers_of(side: int, hosts: Sequence[int]) -> list[int]:
    """The first process is linked to each of the others, and passes their moves on."""
    hub, *others = sorted(set(hosts))
    return others if side == hub else [hub]


class Link:
    """The lines of the process of `side`, for one task: a descriptor for each of its peers."""

    def __init__(self, descriptors: Sequence[int], side: int, hosts: Sequence[int]) -> None:
        self._side = side
        self._hosts = hosts
        self._sockets: dict[int, socket.socket] = {}
        for peer, descriptor in zip(peers_of(side, hosts), descriptors, strict=True):
            os.set_inheritable(descriptor, False)
            self._sockets[peer] = socket_at(descriptor)
        self.is_hub = side == min(hosts)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for line in self._sockets.values():
            with contextlib.suppress(OSError), line:
                line.shutdown(socket.SHUT_RDWR)  # a bot's subprocess may hold a copy

    def is_here(self, side: int) -> bool:
        return self._hosts[side] == self._side

    def send(self, moves: NDArray[np.int64], source: socket.socket | None = None) -> None:
        try:
            for line in self._sockets.values():
                if line is not source:
                    line.sendall(moves.data)
        except ConnectionError:
            raise PeerLost from None

    def receive(self, side: int, count: int) -> NDArray[np.int64]:
        source = self._sockets[self._hosts[side] if self.is_hub else min(self._hosts)]
        moves = self._read(source, count)
        self.send(moves, source)
        return moves

    def joined_bits(self, own: int) -> int:
        """All processes call it at the same point, and get the bits that any has set."""
        bits = np.array([own], np.int64)
        if not self.is_hub:
            self.send(bits)
        for line in self._sockets.values():
            bits |= self._read(line, 1)
        if self.is_hub:
            self.send(bits)
        return int(bits[0])

    def _read(self, source: socket.socket, count: int) -> NDArray[np.int64]:
        moves = np.empty(count, np.int64)
        unfilled = moves.data.cast("B")
        try:
            while unfilled and (size := source.recv_into(unfilled)):
                unfilled = unfilled[size:]
        except ConnectionError:
            raise PeerLost from None
        if unfilled:
            raise PeerLost
        return moves


@dataclass(eq=False)
class PeerPlayer(Player):
    """The bot of another process. Where it has failed, its move is -1, or VOID_MOVE."""

    is_batched: ClassVar[bool] = True
    is_timed_elsewhere: ClassVar[bool] = True

    link: Link
    side: int

    def move(self, view: _core.View, rng: _core.Rng, deal: int = 0) -> int:
        return int(self.link.receive(self.side, 1)[0])

    def move_in(self, request: MoveRequest) -> None:
        rows = request.rows
        moves = self.link.receive(self.side, len(rows))
        for place in request.batch.submit(rows, moves):
            problem = "failed in its own process"
            void = NamedFailure("error", problem) if moves[place] == _core.VOID_MOVE else None
            request.failed(int(rows[place]), problem, void)
