"""The `kernel` decorator: numba, imported and compiled only when a kernel is first called."""

import hashlib
import sys
from collections.abc import Callable
from functools import cache, cached_property
from pathlib import Path
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])

_cache_folder = Path(__file__).parent / "__pycache__" / "kernels"


def cache_in(folder: Path) -> None:
    """Keep the machine code of kernels not yet called in this folder."""
    global _cache_folder
    _cache_folder = folder


def parallel_range(count: int) -> range:
    """In a `parallel_kernel`, the loop that is spread over the cores."""
    return range(count)


class _Kernel:
    def __init__(self, function: Callable[..., Any], **options: Any) -> None:
        self.function = function
        self.options = options
        self.__doc__ = function.__doc__

    def __call__(self, *arguments: Any) -> Any:
        return self.dispatcher(*arguments)

    @cached_property
    def dispatcher(self) -> Any:
        import numba

        stamp = _source_stamp(self.function.__module__)
        # numba finds callees among the globals, and must find its own objects there.
        scope = self.function.__globals__
        for name in self.function.__code__.co_names:
            if isinstance(callee := scope.get(name), _Kernel):
                scope[name] = callee.dispatcher
            elif callee is parallel_range:
                scope[name] = numba.prange
        config: Any = numba.config
        # The setting is shared with every other add-on, and is read only while decorating.
        theirs, config.CACHE_DIR = config.CACHE_DIR, str(_cache_folder / stamp)
        try:
            return numba.njit(cache=True, error_model="numpy", **self.options)(self.function)
        finally:
            config.CACHE_DIR = theirs


@cache
def _source_stamp(module_name: str) -> str:
    """A digest of a module and of those whose kernels it imports.

    numba alone would keep stale machine code when a callee in another file changes.
    """
    module = sys.modules[module_name]
    sources = {v.function.__module__ for v in vars(module).values() if isinstance(v, _Kernel)}
    digest = hashlib.sha1(module_name.encode() + Path(module.__file__ or "").read_bytes())
    for other in sorted(sources - {module_name}):
        digest.update(_source_stamp(other).encode())
    return digest.hexdigest()[:12]


def kernel(function: Function) -> Function:
    """Compile a hot loop. Import other kernels by name, and pass arguments by position."""
    return cast(Function, _Kernel(function))


def lean_kernel(function: Function) -> Function:
    """A kernel that makes no array, and so is spared counting references to its arguments."""
    return cast(Function, _Kernel(function, _nrt=False))


def parallel_kernel(function: Function) -> Function:
    """A kernel whose `parallel_range` loop runs on every core. Slow to compile: use sparingly."""
    return cast(Function, _Kernel(function, parallel=True))
