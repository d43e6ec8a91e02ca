"""The script that a worker process starts with. It imports the add-on, and calls a module's `main`.

The add-on gets the name that it has in the parent, since numba finds cached code by that name.
"""

import os
import sys
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from itertools import accumulate
from pathlib import Path
from types import ModuleType


def _import_as(package: str) -> None:
    *parents, _ = accumulate(package.split("."), "{}.{}".format)
    for name in parents:
        sys.modules.setdefault(name, ModuleType(name))
    spec = spec_from_file_location(package, Path(__file__).parents[2] / "__init__.py")
    assert spec and spec.loader
    sys.modules[package] = module = module_from_spec(spec)
    spec.loader.exec_module(module)


def _run(module: str, *arguments: str) -> None:
    # Blender ignores this variable, and finds an extension's wheels only if it has enabled that.
    sys.path += [
        each for each in os.environ["PYTHONPATH"].split(os.pathsep) if each not in sys.path
    ]
    package, _, inside = module.partition(".ivihumans_addon.")
    if not inside.startswith("core."):
        import_module("bpy")  # First, or our stand-in for `bl_ext` keeps its add-ons from loading.
    if package not in sys.modules:  # A Blender may have enabled it.
        _import_as(package)
    import_module(module).main(*arguments)


if __name__ == "__main__":
    _run(*sys.argv[sys.argv.index("--") + 1 :])
