"""A process that compiles the kernels of each module that no other worker has claimed.

It runs as a script, given the package's name, the cache and a folder for its claims. The size of
a claim is the number of its kernels that are done.
"""

import os
import sys
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from itertools import accumulate, groupby
from pathlib import Path
from types import ModuleType


def _import_as(package: str) -> None:
    """numba finds cached code by its classes' modules, so they must be named as in Blender."""
    *parents, _ = accumulate(package.split("."), "{}.{}".format)
    sys.modules.update({name: ModuleType(name) for name in parents})
    spec = spec_from_file_location(package, Path(__file__).parents[3] / "__init__.py")
    assert spec and spec.loader
    sys.modules[package] = module = module_from_spec(spec)
    spec.loader.exec_module(module)


def _work(package: str, cache: str, claims: str) -> None:
    _import_as(package)
    kernels = import_module(".ivihumans_addon.core.kernels", package)
    kernels.cache_in(Path(cache))
    calls = import_module(".ivihumans_addon.core.compiling.specimens", package).CALLS
    for module, group in groupby(calls, lambda call: call.func.function.__module__):
        claim = Path(claims, module)
        try:
            claim.touch(exist_ok=False)
        except FileExistsError:
            continue
        for done, call in enumerate(group, 1):
            call.func.compile_for(*call.args)
            os.truncate(claim, done)


if __name__ == "__main__":
    _work(*sys.argv[1:])
