"""The one list of all that the add-on adds to Blender.

Each module lists its own `CLASSES`, and may have `attach` and `detach` for what is not a class:
pointer properties, tools and handlers. They run after and before its classes.
"""

from importlib import import_module
from types import ModuleType

import bpy

_MODULES: tuple[str, ...] = ()

_registered: list[ModuleType] = []


def register() -> None:
    if _registered:
        return
    for name in _MODULES:
        module = import_module(name, __package__)
        for cls in getattr(module, "CLASSES", ()):
            bpy.utils.register_class(cls)
        if hasattr(module, "attach"):
            module.attach()
        _registered.append(module)


def unregister() -> None:
    while _registered:
        module = _registered.pop()
        if hasattr(module, "detach"):
            module.detach()
        for cls in reversed(getattr(module, "CLASSES", ())):
            bpy.utils.unregister_class(cls)
