"""Refuses a solve that would run out of memory or disk, before it starts."""

from __future__ import annotations

import os
import re
import resource
import shutil
from contextlib import suppress
from pathlib import Path

from .. import _core
from .._errors import InputError

_BYTES_PER_STATE = 8
_CGROUP_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


def size_text(size: int) -> str:
    for unit, scale in (("GB", 1e9), ("MB", 1e6), ("kB", 1e3)):
        if size >= scale:
            return f"{size / scale:,.1f} {unit}"
    return f"{size} bytes"


def free_memory() -> int:
    """The least of what the machine, the container and the process's own limits allow."""
    limits = [os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")]
    with suppress(OSError):
        available = re.findall(r"MemAvailable:\s*(\d+) kB", Path("/proc/meminfo").read_text())
        limits += [int(kilobytes) * 1024 for kilobytes in available]
    for path in _CGROUP_LIMITS:
        with suppress(OSError, ValueError):
            limits.append(int(Path(path).read_text()))
    for kind in (resource.RLIMIT_AS, resource.RLIMIT_DATA):
        if (limit := resource.getrlimit(kind)[0]) != resource.RLIM_INFINITY:
            limits.append(limit)
    return min(limits)


def check_memory(plan: _core.GopsPlan, to_file: bool) -> None:
    with_file = plan.most_states_held * _BYTES_PER_STATE
    needed = with_file if to_file else plan.states * _BYTES_PER_STATE
    if needed <= (free := free_memory()):
        return
    advice = "solve fewer cards"
    if with_file <= free:
        advice = f"solve to a file (out=, or --out), which needs {size_text(with_file)}"
    raise InputError(
        f"this solve needs {size_text(needed)} of memory, and {size_text(free)} is free: {advice}"
    )


def check_disk(path: Path, needed: int) -> None:
    folder = path.absolute().parent
    if not folder.is_dir():
        raise InputError(f"cannot write {path}: the folder {folder} does not exist")
    if needed > (free := shutil.disk_usage(folder).free):
        raise InputError(
            f"{path} needs {size_text(needed)} more of disk, and {size_text(free)} is free: "
            "choose another disk, or solve fewer cards"
        )


def check_room(plan: _core.GopsPlan, path: Path | None) -> None:
    if path is not None:
        if path.is_dir():
            raise InputError(f"{path} is a folder: give the name of a file")
        if path.exists():
            return  # it is opened or refused, and nothing is solved
        partial = _core.gops_partial_path(path)
        check_disk(path, plan.file_size - (partial.stat().st_size if partial.exists() else 0))
    check_memory(plan, to_file=path is not None)
