"""A real Dask cluster on loopback, started from the command line."""

import contextlib
import json

from tests.arena.tools import start_python, wait_until

LOCAL = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@contextlib.contextmanager
def cluster(folder, workers, *flags):
    """Gives a client, and the processes of the workers."""
    from distributed import Client

    contact = folder / "scheduler.json"
    with contextlib.ExitStack() as stack:

        def start(*arguments):
            process = stack.enter_context(start_python("-m", "dask", *arguments, cwd=folder))
            stack.callback(process.kill)
            return process

        idle = ["--idle-timeout", "120s", "--port", 0]
        start("scheduler", *LOCAL, *idle, "--scheduler-file", contact)
        wait_until(lambda: contact.exists() and contact.read_text().endswith("}"))
        address = json.loads(contact.read_text())["address"]
        options = ["--death-timeout", 60, "--local-directory", folder]
        processes = [start("worker", address, *LOCAL, *options, *flags) for _ in range(workers)]
        with Client(address, set_as_default=False) as client:
            client.wait_for_workers(workers, timeout=120)
            yield client, processes
