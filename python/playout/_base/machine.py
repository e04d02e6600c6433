"""The cores and the memory that this process may use. Its libraries load only when asked."""

import functools
import resource
from contextlib import suppress
from pathlib import Path


@functools.cache
def usable_cores() -> int:
    import loky

    return int(loky.cpu_count())


@functools.cache
def total_memory() -> int:
    import psutil

    return psutil.virtual_memory().total


@functools.cache
def _container_limits() -> list[int]:
    """psutil reports the machine, and not a container in it."""
    limits = []
    for name in "memory.max", "memory/memory.limit_in_bytes":
        with suppress(OSError, ValueError):
            limits.append(int(Path("/sys/fs/cgroup", name).read_text()))
    return limits


def free_memory() -> int:
    """The least of what the machine, the container and the process's own limits allow."""
    import psutil

    own = [resource.getrlimit(kind)[0] for kind in (resource.RLIMIT_AS, resource.RLIMIT_DATA)]
    limits = [psutil.virtual_memory().available, *_container_limits(), *own]
    return min(limit for limit in limits if limit != resource.RLIM_INFINITY)
