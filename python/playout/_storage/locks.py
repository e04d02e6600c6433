"""Keeps two runs from writing to one place."""

import contextlib
import errno
import fcntl
import os
from collections.abc import Iterator
from pathlib import Path

from playout.errors import InputError

_NO_LOCKS = {errno.ENOLCK, errno.ENOSYS, errno.EOPNOTSUPP}  # as on some network file systems


@contextlib.contextmanager
def locked(lock: Path, refusal: str) -> Iterator[None]:
    """Makes the folder of the file `lock`. A run that stores nothing there leaves neither."""
    new_folders = [folder for folder in lock.parents if not folder.exists()]
    try:
        lock.parent.mkdir(parents=True, exist_ok=True)
        with _held(lock, refusal):
            yield
    finally:
        for folder in new_folders:
            with contextlib.suppress(OSError):
                folder.rmdir()


@contextlib.contextmanager
def _held(lock: Path, refusal: str) -> Iterator[None]:
    with contextlib.ExitStack() as stack:
        while True:
            file = stack.enter_context(lock.open("ab"))
            try:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise InputError(refusal) from None
            except OSError as error:
                if error.errno not in _NO_LOCKS:
                    raise OSError(error.errno, error.strerror, str(lock)) from None
                stack.callback(_remove_if_empty, lock)
                stack.enter_context(_held_by_being_there(lock.with_suffix(".held"), refusal))
                break
            # Its last holder may have removed it since it was opened.
            if lock.exists() and os.path.samestat(lock.stat(), os.fstat(file.fileno())):
                stack.callback(_remove_if_empty, lock)
                break
        yield


@contextlib.contextmanager
def _held_by_being_there(mark: Path, refusal: str) -> Iterator[None]:
    """Unlike a true lock, it outlasts a run that is killed."""
    try:
        mark.touch(exist_ok=False)
    except FileExistsError:
        raise InputError(f"{refusal}; if that run was killed, delete {mark}") from None
    try:
        yield
    finally:
        mark.unlink(missing_ok=True)


def _remove_if_empty(lock: Path) -> None:
    """Any other is a file of the user's that happens to have this name."""
    with contextlib.suppress(OSError):
        if not lock.stat().st_size:
            lock.unlink()
