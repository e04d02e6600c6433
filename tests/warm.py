"""Runs `python -m playout` in a fork of an interpreter that has done the imports already.

The command is still a process of its own, with its own streams, folder and exit status. As a
program, this file is the interpreter that forks.
"""

import atexit
import contextlib
import ctypes
import gc
import importlib
import json
import os
import runpy
import signal
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

# Of playout, only what every command imports: the rest must load when it is needed, as for a user.
IMPORTED = (
    "playout.cli",
    "cloudpickle",
    "jinja2",
    "matplotlib.figure",
    "numba",
    "pandas",  # pyarrow imports it, if it is there
    "psutil",
    "pyarrow.dataset",
    "pyarrow.parquet",
    "scipy.special",
)


def environment():
    return {name: value for name, value in os.environ.items() if name != "PYTEST_CURRENT_TEST"}


class Interpreter:
    """It starts with its first command, and runs one at a time."""

    def __init__(self):
        self.environment = environment()
        self._process = None
        atexit.register(self._stop)

    def _start(self):
        self._channel, far_end = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with far_end:
            self._process = subprocess.Popen(
                [sys.executable, __file__, str(far_end.fileno())],
                pass_fds=[far_end.fileno()],
                env=self.environment,
                start_new_session=True,
                # Pipes, as a command's are: Python asks only once what kind of file a stream is.
                **dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE),
            )

    def _stop(self):
        """Ends its command too, and gives what it has written to its own stderr."""
        process, self._process = self._process, None
        if process is None:
            return ""
        os.killpg(process.pid, signal.SIGKILL)
        self._channel.close()
        return process.communicate()[1].decode(errors="replace")

    def run(self, arguments, cwd=".", input="", timeout=300):
        if self._process is None:
            self._start()
        (stdin, typed), (printed, stdout), (warned, stderr) = os.pipe(), os.pipe(), os.pipe()
        with ThreadPoolExecutor(3) as threads:
            threads.submit(_write, typed, input)
            texts = [threads.submit(_read, end) for end in (printed, warned)]
            try:
                self._send([arguments, os.path.realpath(cwd)], stdin, stdout, stderr)
                self._channel.settimeout(timeout)
                status = int(self._channel.recv(16))
                outputs = [text.result(timeout) for text in texts]
            except BaseException as error:
                error.add_note(f"while running playout {' '.join(arguments)}\n{self._stop()}")
                raise
        return subprocess.CompletedProcess(arguments, status, *outputs)

    def _send(self, request, *descriptors):
        try:
            socket.send_fds(self._channel, [json.dumps(request).encode()], descriptors)
        finally:
            for descriptor in descriptors:
                os.close(descriptor)


def _write(descriptor, text):
    with contextlib.suppress(BrokenPipeError), os.fdopen(descriptor, "w") as stream:
        stream.write(text)


def _read(descriptor):
    with os.fdopen(descriptor) as stream:
        return stream.read()


def _warm_up():
    for name in IMPORTED:
        with contextlib.suppress(ImportError):
            importlib.import_module(name)
    # Much of these two loads with their first use.
    if numba := sys.modules.get("numba"):
        numba.njit(lambda: 0)()
    app = sys.modules["typer"].Typer(add_completion=False)
    app.command()(lambda number=0: None)
    app(["--number=1"], standalone_mode=False)
    gc.freeze()  # or each command's first collection would copy every page


def _serve(channel):
    """Returns only in a fork, with the command's arguments and folder."""
    while True:
        request, descriptors, *_ = socket.recv_fds(channel, 2**18, 3)
        if not request:
            sys.exit()
        child = os.fork()
        for number, descriptor in enumerate(descriptors):
            if not child:
                os.dup2(descriptor, number)
            os.close(descriptor)
        if not child:
            return json.loads(request)
        channel.send(b"%d" % os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))


def _main():
    del sys.path[0]
    _warm_up()
    with socket.socket(fileno=int(sys.argv[1])) as channel:
        sys.argv[1:], folder = _serve(channel)
    os.chdir(folder)
    if not sys.flags.safe_path:
        sys.path.insert(0, folder)
    if random := sys.modules.get("numpy.random"):
        random.seed()  # a fork renews only the standard library's generator
    try:
        runpy.run_module("playout", run_name="__main__", alter_sys=True)
    except SystemExit as stop:
        if isinstance(stop.code, int):
            _exit(stop.code)
        raise


def _exit(status):
    """As Python does, but for taking the modules apart, which costs more than most commands."""
    threading._shutdown()
    atexit._run_exitfuncs()
    gc.collect()
    for stream in sys.stdout, sys.stderr, sys.__stdout__, sys.__stderr__:
        if not stream.closed:
            stream.flush()
    ctypes.CDLL(None).fflush(None)
    os._exit(status)


if __name__ == "__main__":
    _main()
