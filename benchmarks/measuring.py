"""Time and memory."""

import os
import re
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from time import perf_counter
from typing import Any

ROOT = Path(__file__).parent.parent
SUPPORT = ROOT / "tests" / "support"  # The sets and oracles are the tests' own.


def best_time(work: Callable[[], object], repeats: int = 3, count: int = 1) -> float:
    """The fewest seconds that `work` took, as the mean of `count` calls in a row."""
    times = []
    for _ in range(repeats):
        start = perf_counter()
        for _ in range(count):
            work()
        times.append((perf_counter() - start) / count)
    return min(times)


def timed(function: Any, spent: list[float]) -> Any:
    """The same function, which adds the seconds of each call to `spent`."""

    def call(*arguments: Any) -> Any:
        start = perf_counter()
        result = function(*arguments)
        spent.append(perf_counter() - start)
        return result

    return call


def alone(work: Callable[..., tuple[float, ...]], *arguments: int) -> list[float]:
    """What it gives in a process of its own, and then that one's peak of memory in GB."""
    program = f"from {work.__module__} import {work.__name__} as work; from {__name__} import _tell"
    paths = os.pathsep.join([str(SUPPORT), os.environ.get("PYTHONPATH", "")])
    printed = subprocess.check_output(
        [sys.executable, "-c", f"{program}; _tell(work(*{arguments}))"],
        env=os.environ | {"PYTHONPATH": paths},
        cwd=ROOT,
        text=True,
    )
    return list(map(float, re.findall(r"Result (.*)", printed)[0].split()))


def _tell(results: tuple[float, ...]) -> None:
    # `ru_maxrss` would include the parent's.
    peak = int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0])
    print("Result", *results, peak * 1024e-9, flush=True)
