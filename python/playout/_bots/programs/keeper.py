"""A script that starts one program, and sees to it that nothing of it is left afterwards.

It is a process of its own, since playout's may be killed at any time. It gives the program its own
standard streams, and reports a line with the program's pid, and later one with its end. It must
start quickly, so it imports little, and nothing of playout.
"""

# ruff: noqa: PTH123, PTH208, SIM105

import ctypes
import os
import select
import signal
import sys

MEMORY = "memory"  # in place of an exit status
_MEMORY_PAUSE = 0.01
_SET_DEATH_SIGNAL, _ADOPT_ORPHANS = 1, 36  # for Linux's prctl


def descendants(pid: int) -> list[int]:
    """Only Linux tells."""
    found = [pid]
    for parent in found:
        for thread in threads_of(parent):
            found += map(int, proc_text(f"{parent}/task/{thread}/children").split())
    return found[1:]


def threads_of(pid: int) -> list[str]:
    try:
        return os.listdir(f"/proc/{pid}/task")
    except OSError:
        return []


def proc_text(name: str) -> str:
    try:
        with open(f"/proc/{name}") as file:
            return file.read()
    except OSError:
        return ""


def _resident_bytes() -> int:
    sizes = (proc_text(f"{pid}/statm").split()[1:2] for pid in descendants(os.getpid()))
    return sum(int(pages) for size in sizes for pages in size) * os.sysconf("SC_PAGE_SIZE")


def _prctl(option: int, value: int) -> None:
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(option, ctypes.c_ulong(value))


def _start(executable: str, words: list[str]) -> int:
    if pid := os.fork():
        return pid
    try:
        os.setpgid(0, 0)  # or a program that signals its group would end this process
        _prctl(_SET_DEATH_SIGNAL, signal.SIGKILL)
        for number in signal.SIGPIPE, signal.SIGXFSZ:  # which Python ignores
            signal.signal(number, signal.SIG_DFL)
        os.execv(executable, words)
    except OSError as error:
        os.write(2, f"{error.strerror}; a script needs a #! line, with no CRLF\n".encode())
    finally:
        os._exit(127)


def _watch(pid: int, lifeline: int, signals: int, memory_limit: int) -> str:
    """Until the program ends, or its owner does, or asks for that."""
    events = select.poll()
    for descriptor in lifeline, signals:
        events.register(descriptor, select.POLLIN)
    while True:
        ready = dict(events.poll(_MEMORY_PAUSE * 1000 if memory_limit else None))
        is_unwanted = signals in ready and any(n != signal.SIGCHLD for n in os.read(signals, 4096))
        while (ended := os.waitpid(-1, os.WNOHANG))[0]:
            if ended[0] == pid:
                return str(os.waitstatus_to_exitcode(ended[1]))
        if is_unwanted or lifeline in ready:
            return str(-signal.SIGKILL)
        if memory_limit and _resident_bytes() > memory_limit:
            return MEMORY


def _end_all(pid: int) -> None:
    """Those whose parents end become this process's own, so none gets away."""
    while True:
        for one in -pid, *descendants(os.getpid()):
            try:
                os.kill(one, signal.SIGKILL)
            except OSError:
                pass
        try:
            os.wait()
        except ChildProcessError:
            return


def _main() -> None:
    lifeline, report, memory_limit = map(int, sys.argv[1:4])
    signals, wakeup = os.pipe()
    os.set_blocking(wakeup, False)
    signal.set_wakeup_fd(wakeup)
    signal.pthread_sigmask(signal.SIG_SETMASK, ())
    for number in signal.SIGCHLD, signal.SIGTERM, signal.SIGINT, signal.SIGHUP:
        signal.signal(number, lambda *_: None)
    for descriptor in lifeline, report:
        os.set_inheritable(descriptor, False)
    _prctl(_ADOPT_ORPHANS, 1)
    pid = _start(sys.argv[4], sys.argv[5:])
    try:
        os.closerange(0, 3)
        os.write(report, f"{pid}\n".encode())
        end = _watch(pid, lifeline, signals, memory_limit)
    finally:
        _end_all(pid)
    os.write(report, f"{end}\n".encode())


if __name__ == "__main__":
    try:
        _main()
    finally:
        os._exit(0)
