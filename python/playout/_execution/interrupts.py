"""Keeps a second Ctrl-C from cutting short the clean-up that the first one began."""

import contextlib
import math
import signal
import threading
import time
from collections.abc import Iterator

QUIET_SECONDS = 1.0


@contextlib.contextmanager
def single_interrupts() -> Iterator[None]:
    """Ignores a SIGINT that closely follows another, as with `timeout` or a key held down."""
    is_main = threading.current_thread() is threading.main_thread()
    if not is_main or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield
        return
    last = -math.inf

    def interrupt(*_: object) -> None:
        nonlocal last
        if time.monotonic() - last > QUIET_SECONDS:
            last = time.monotonic()
            raise KeyboardInterrupt

    signal.signal(signal.SIGINT, interrupt)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)
