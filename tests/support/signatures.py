"""Finds calls of kernels that the first compile does not prepare for."""

import sys
from functools import cache

_told = set()


@cache
def _prepared():
    from ivihumans.ivihumans_addon.core.compiling.specimens import specimen_calls
    from numba import typeof

    return {(call.func, tuple(map(typeof, call.args))) for call in specimen_calls()}


def unforeseen_calls():
    """Since the last time, as text."""
    if "numba" not in sys.modules:
        return []
    called = {kernel for kernel, _ in _prepared() if "dispatcher" in vars(kernel)}
    new = {(kernel, types) for kernel in called for types in kernel.dispatcher.signatures}
    new -= _prepared() | _told
    _told.update(new)
    return [f"{kernel.function.__name__}{types}" for kernel, types in new]
