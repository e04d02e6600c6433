"""The cores and the memory that this process may use. Its libraries load only when asked."""

import functools
import math
import os
import resource


@functools.cache
def usable_cores() -> int:
    """The fewer of those that the process may run on, and those that its container pays for."""
    import proclimits

    has_affinity = hasattr(os, "sched_getaffinity")
    cores = len(os.sched_getaffinity(0)) if has_affinity else os.cpu_count() or 1
    return min(cores, math.ceil(proclimits.get_cpu_limit() or cores))


@functools.cache
def total_memory() -> int:
    """The container's limit, or the machine's memory if there is no such limit."""
    import proclimits
    import psutil

    budget = proclimits.get_memory_budget()
    return psutil.virtual_memory().total if budget is None else budget.limit


def free_memory() -> int:
    """The least of what the machine, the container and the process's own limits allow."""
    import proclimits
    import psutil

    limits = [resource.getrlimit(kind)[0] for kind in (resource.RLIMIT_AS, resource.RLIMIT_DATA)]
    limits.append(psutil.virtual_memory().available)
    if (budget := proclimits.get_memory_budget()) is not None:
        # Not `budget.available`, which takes files that were read twice for memory in use.
        limits.append(max(budget.limit - psutil.Process().memory_info().rss, 0))
    return min(limit for limit in limits if limit != resource.RLIM_INFINITY)
