import re
import statistics
import sys
import time
import warnings
from collections.abc import Iterator
from typing import NamedTuple

from bench.sweep import calls, interfaces, runs
from bench.sweep.case import Case, Work


class Line(NamedTuple):
    ratio: float
    is_large: bool
    text: str


def timed(work: Work, size: int) -> tuple[float, float]:
    """The units a second, and the seconds."""
    began = time.perf_counter()
    units = work(size)
    seconds = time.perf_counter() - began
    return units / seconds, seconds


def large_size(work: Work, size: int, seconds: float) -> int:
    """One that takes about so much longer than the small one, on any machine."""
    fixed = taken = timed(work, size)[1]
    while taken - fixed < seconds / 2:
        size = round(size * min(30, max(2, seconds / taken)))
        taken = timed(work, size)[1]
    return size


def measured(case: Case, rounds: int) -> Iterator[Line]:
    with case.prepared() as (work, peer):
        work(case.small), peer(case.small)  # these compile and import
        large = large_size(peer if case.is_sized_by_peer else work, case.small, case.seconds)
        for size in sorted({case.small, large}):
            pairs = [(timed(work, size), timed(peer, size)[0]) for _ in range(rounds)]
            ratio = statistics.median(ours / theirs for (ours, _), theirs in pairs)
            speed, seconds = statistics.median_low(ours for ours, _ in pairs)
            figures = f"{size:>11,}{1000 * seconds:>9,.1f}{speed:>14,.0f}"
            yield Line(ratio, size == large, f"{case.name:<58}{figures}  {case.unit:<7}{case.peer}")


def main(pattern: str = "", rounds: str = "3") -> None:
    warnings.simplefilter("ignore")  # of the few games, and of models that meet new options
    found: list[Line] = []
    for case in (*calls.cases(), *runs.cases(), *interfaces.cases()):
        if re.search(pattern, case.name):
            print(case.name, file=sys.stderr)
            found += measured(case, int(rounds))
    for is_large, title in (True, "large inputs"), (False, "small inputs"):
        print(f"{'ratio':>9}  {title:<58}{'size':>11}{'ms':>9}{'a second':>14}  {'of':<7}peer")
        for line in sorted(one for one in found if one.is_large == is_large):
            print(f"{line.ratio:>9.3g}  {line.text}")


if __name__ == "__main__":
    main(*sys.argv[1:])
