"""One measured result."""

from collections.abc import Callable
from time import perf_counter
from typing import NamedTuple


class Figure(NamedTuple):
    name: str
    value: float
    unit: str = ""
    target: str = ""  # in words; empty for a figure that is only reported
    met: bool | None = None


def best_time(work: Callable[[], object], repeats: int = 3) -> float:
    """The fewest seconds that `work` took."""
    times = []
    for _ in range(repeats):
        start = perf_counter()
        work()
        times.append(perf_counter() - start)
    return min(times)
