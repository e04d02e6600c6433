"""Where a command plays: on workers of its own, or on those of a Dask scheduler."""

import contextlib
import logging
import sys
from collections.abc import Iterator
from concurrent.futures import CancelledError
from typing import Any

from playout._base.terminal import bots_to_stderr
from playout.errors import InputError

CONNECT_SECONDS = 5


@contextlib.contextmanager
def placement(scheduler: str | None, workers: int | None) -> Iterator[dict[str, Any]]:
    """Gives the arguments that say where to play. Meanwhile, what a bot prints goes to stderr."""
    with contextlib.ExitStack() as stack:
        stack.enter_context(bots_to_stderr())
        if scheduler is None:
            yield {"workers": workers}
            return
        client = stack.enter_context(_connect(scheduler))
        threads = sum(client.nthreads().values())
        if not threads:
            print(f"playout: waiting for a worker to join {scheduler}", file=sys.stderr)
        from distributed import KilledWorker

        try:
            yield {
                "executor": client.get_executor(pure=False),
                "workers": workers or threads or None,
            }
        except (CancelledError, KilledWorker) as error:
            raise ConnectionError(
                f"the cluster at {scheduler} gave up a task ({type(error).__name__}); "
                "a run with `out` resumes when you run it again"
            ) from None


def _connect(address: str) -> Any:
    try:
        from distributed import Client
        from distributed.comm import resolve_address
    except ImportError:
        raise ImportError(
            '--scheduler needs Dask: run `pip install ".[dask]"` in playout\'s folder'
        ) from None
    for name in ("distributed.client", "asyncio"):  # they print tracebacks for a lost scheduler
        logging.getLogger(name).setLevel(logging.CRITICAL + 1)
    try:
        resolve_address(address)  # a client with a bad address takes long to give up
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        raise InputError(f"cannot reach a Dask scheduler at {address!r}: {error}") from None
