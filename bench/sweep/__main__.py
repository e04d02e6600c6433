import re
import statistics
import sys
import time
import warnings
from collections.abc import Iterator

from bench.sweep import calls, interfaces, runs
from bench.sweep.case import Case, Work


def rate(work: Work, size: int) -> float:
    began = time.perf_counter()
    units = work(size)
    return units / (time.perf_counter() - began)


def large_size(work: Work, size: int, seconds: float) -> int:
    """One that takes about so long, on any machine."""
    while True:
        began = time.perf_counter()
        work(size)
        taken = time.perf_counter() - began
        if taken > seconds / 2:
            return size
        size = round(size * min(30, seconds / taken))


def measured(case: Case, rounds: int) -> Iterator[tuple[float, str]]:
    with case.prepared() as (work, peer):
        work(case.small), peer(case.small)  # these compile and import
        large = large_size(peer if case.is_sized_by_peer else work, case.small, case.seconds)
        for size in sorted({case.small, large}):
            pairs = [(rate(work, size), rate(peer, size)) for _ in range(rounds)]
            ratio = statistics.median(ours / theirs for ours, theirs in pairs)
            speed = statistics.median(ours for ours, _ in pairs)
            yield ratio, f"{case.name:<58}{size:>11,}{speed:>14,.0f}  {case.unit:<7}{case.peer}"


def main(pattern: str = "", rounds: str = "3") -> None:
    warnings.simplefilter("ignore")  # of the few games, and of models that meet new options
    found: list[tuple[float, str]] = []
    for case in (*calls.cases(), *runs.cases(), *interfaces.cases()):
        if re.search(pattern, case.name):
            print(case.name, file=sys.stderr)
            found += measured(case, int(rounds))
    print(f"{'ratio':>9}  {'case':<58}{'size':>11}{'a second':>14}  {'of':<7}peer")
    for ratio, line in sorted(found):
        print(f"{ratio:>9.3g}  {line}")


if __name__ == "__main__":
    main(*sys.argv[1:])
