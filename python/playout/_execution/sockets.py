"""Sockets between playout's own processes, which block whatever default timeout has been set."""

import os
import socket
from collections.abc import Sequence


def socket_pair() -> tuple[socket.socket, socket.socket]:
    one, other = socket.socketpair()
    one.setblocking(True)
    other.setblocking(True)
    return one, other


def socket_at(descriptor: int) -> socket.socket:
    line = socket.socket(fileno=descriptor)
    line.setblocking(True)
    return line


def send_descriptors(channel: int, descriptors: Sequence[int]) -> None:
    if descriptors:
        with socket_at(os.dup(channel)) as line:
            socket.send_fds(line, [b"."], descriptors)


def receive_descriptors(channel: int, count: int) -> list[int]:
    if not count:
        return []
    with socket_at(os.dup(channel)) as line:
        descriptors = socket.recv_fds(line, 1, count)[1]
    if len(descriptors) < count:
        raise EOFError
    return descriptors
