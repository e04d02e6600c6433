"""The cores and the memory that this process may use. Its libraries load only when asked."""

import functools
import resource
from contextlib import suppress
from pathlib import Path

# psutil reports the machine, and not a container in it.
_CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


@functools.cache
def usable_cores() -> int:
    import loky

    return int(loky.cpu_count())


@functools.cache
def total_memory() -> int:
    import psutil

    return psutil.virtual_memory().total


def free_memory() -> int:
    """The least of what the machine, the container and the process's own limits allow."""
    import psutil

    limits = [psutil.virtual_memory().available]
    for path in _CONTAINER_LIMITS:
        with suppress(OSError, ValueError):
            limits.append(int(Path(path).read_text()))
    limits += [resource.getrlimit(kind)[0] for kind in (resource.RLIMIT_AS, resource.RLIMIT_DATA)]
    return min(limit for limit in limits if limit != resource.RLIM_INFINITY)
