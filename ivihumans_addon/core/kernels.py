"""The `kernel` decorators: numba, imported and compiled only when a kernel is first called."""

import hashlib
import re
import sys
from collections.abc import Callable
from functools import cache, cached_property
from importlib.util import resolve_name
from pathlib import Path
from types import FunctionType
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])

_cache_folder = Path(__file__).parent / "__pycache__" / "kernels"
# For each module, its globals as numba must see them.
_scopes: dict[str, dict[str, Any]] = {}


def cache_in(folder: Path) -> None:
    """Keep the machine code of kernels not yet called in this folder."""
    global _cache_folder
    _cache_folder = folder


def cache_folder() -> Path:
    return _cache_folder


def parallel_range(count: int) -> range:
    """In a `parallel_kernel`, the loop that is spread over the cores."""
    return range(count)


class _Kernel:
    def __init__(self, function: Callable[..., Any], **options: Any) -> None:
        self.function = function
        self.options = {"error_model": "numpy", "no_cfunc_wrapper": True, **options}
        self.__doc__ = function.__doc__

    def __call__(self, *arguments: Any) -> Any:
        return self.dispatcher(*arguments)

    def compile_for(self, *arguments: Any) -> None:
        """Make it ready for arguments of these types, without running it."""
        import numba

        self.dispatcher.compile(tuple(map(numba.typeof, arguments)))

    def _twin(self) -> FunctionType:
        """The function, with globals in which numba finds the kernels that it calls."""
        original = self.function
        scope = _scope(original.__module__)
        return FunctionType(original.__code__, scope, None, original.__defaults__)

    @cached_property
    def dispatcher(self) -> Any:
        """What Python calls. It is cached on disk, together with all that it calls."""
        import numba

        config: Any = numba.config
        folder = _cache_folder / _source_stamp(self.function.__module__)
        # The setting is shared with every other add-on, and is read only while decorating.
        theirs, config.CACHE_DIR = config.CACHE_DIR, str(folder)
        try:
            return numba.njit(cache=True, **self.options)(self._twin())
        finally:
            config.CACHE_DIR = theirs

    @property
    def callee(self) -> Any:
        """What other kernels call. Leaving out the wrapper for Python halves its compile time."""
        import numba

        options: dict[str, Any] = self.options | {"no_cpython_wrapper": True}
        return numba.njit(**options)(self._twin())


def _scope(module_name: str) -> dict[str, Any]:
    import numba

    if module_name not in _scopes:
        scope = _scopes[module_name] = dict(vars(sys.modules[module_name]))
        for name, value in list(scope.items()):
            if value is parallel_range:
                scope[name] = numba.prange
            elif isinstance(value, _Kernel) and value.function.__module__ == module_name:
                scope[name] = value.callee
            elif isinstance(value, _Kernel):
                scope[name] = _scope(value.function.__module__)[value.function.__name__]
    return _scopes[module_name]


@cache
def _source_stamp(module_name: str) -> str:
    """A digest of a module and of ours that it imports.

    numba alone would keep stale machine code when a callee or a constant in another file changes.
    """
    module = sys.modules[module_name]
    source = Path(module.__file__ or "").read_text("utf-8")
    digest = hashlib.sha1((module_name + source).encode())
    for relative in re.findall(r"^from (\.+\w[\w.]*) import", source, re.MULTILINE):
        digest.update(_source_stamp(resolve_name(relative, module.__package__)).encode())
    return digest.hexdigest()[:12]


def kernel(function: Function) -> Function:
    """Compile a hot loop. Import other kernels by name, and pass arguments by position."""
    return cast(Function, _Kernel(function))


def lean_kernel(function: Function) -> Function:
    """A kernel that makes no array, and so is spared counting references to its arguments."""
    return cast(Function, _Kernel(function, _nrt=False))


def inline_kernel(function: Function) -> Function:
    """A small `lean_kernel` for inner loops, where passing its arguments would cost the most."""
    return cast(Function, _Kernel(function, _nrt=False, forceinline=True))


def parallel_kernel(function: Function) -> Function:
    """A kernel whose `parallel_range` loop runs on every core. Slow to compile: use sparingly."""
    return cast(Function, _Kernel(function, parallel=True))
