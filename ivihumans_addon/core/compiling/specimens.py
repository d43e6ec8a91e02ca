"""List every kernel that Python calls, with specimen arguments, of which only the types count.

A folder of `core/` that has kernels has a `kernel_specimens.py`, whose `CALLS` are partials.
A worker takes a module at a time, so each module's calls stand together, the slowest first. A call
with other types still works, but compiles on the spot while the window waits.
"""

from functools import cache
from typing import Any

from ..discovery import core_modules_named


@cache
def specimen_calls() -> tuple[Any, ...]:
    """The folders with the most kernels come first, so that the workers finish together."""
    lists = sorted((module.CALLS for module in core_modules_named("kernel_specimens")), key=len)
    return tuple(call for calls in reversed(lists) for call in calls)
