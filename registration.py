"""The one list of all that the add-on adds to Blender.

Each module lists its own `CLASSES`, and may have `attach` and `detach` for what is not a class:
pointer properties, tools and handlers. They run after and before its classes. One that
joins in runs and bakes has a `FEATURE`.
"""

import atexit
from importlib import import_module
from pathlib import Path
from types import ModuleType

import bpy

from .ivihumans_addon.blender.features import FEATURES
from .ivihumans_addon.core.kernels import cache_in

_MODULES = (
    ".ivihumans_addon.blender.properties",
    ".ivihumans_addon.blender.ground",
    ".ivihumans_addon.blender.run",
    ".ivihumans_addon.blender.senses",
    ".ivihumans_addon.blender.human",
    ".ivihumans_addon.blender.bake",
    ".ivihumans_addon.blender.render",
    ".ivihumans_addon.blender.crowds",
    ".ivihumans_addon.blender.behaviour",
    ".ivihumans_addon.blender.sketch",
    ".ivihumans_addon.blender.panorama",
    ".ivihumans_addon.blender.speech",
    ".ivihumans_addon.blender.story",
    ".ivihumans_addon.blender.performers",
    ".ivihumans_addon.blender.net",
    ".ivihumans_addon.blender.directing",
    ".ivihumans_addon.blender.instances",
    ".ivihumans_addon.blender.overlays",
    ".operators.senses",
    ".operators.ground",
    ".operators.brush",
    ".operators.places",
    ".operators.agents",
    ".operators.simulate",
    ".operators.human",
    ".operators.bake",
    ".operators.render",
    ".operators.crowds",
    ".operators.behaviour",
    ".operators.sketch",
    ".operators.panorama",
    ".operators.speech",
    ".operators.story",
    ".operators.performers",
    ".operators.net",
    ".operators.directing",
    ".operators.instances",
    ".operators.demos",
    ".panels.start",
    ".panels.marker_list",
    ".panels.ground",
    ".panels.places",
    ".panels.agents",
    ".panels.simulate",
    ".panels.directing",
    ".panels.crowds",
    ".panels.senses",
    ".panels.human",
    ".panels.bake",
    ".panels.render",
    ".panels.behaviour",
    ".panels.sketch",
    ".panels.panorama",
    ".panels.speech",
    ".panels.story",
    ".panels.performers",
    ".panels.net",
    ".panels.instances",
)

_registered: list[ModuleType] = []


def register() -> None:
    if _registered:
        return
    if __package__ and __package__.startswith("bl_ext."):
        cache_in(Path(bpy.utils.extension_path_user(__package__, path="kernels", create=True)))
    else:
        # As a Python module, Blender 4.5 hangs on exit while any class is still registered.
        atexit.register(unregister)
    for name in _MODULES:
        module = import_module(name, __package__)
        for cls in getattr(module, "CLASSES", ()):
            bpy.utils.register_class(cls)
        if hasattr(module, "attach"):
            module.attach()
        if hasattr(module, "FEATURE"):
            FEATURES.append(module.FEATURE)
        _registered.append(module)


def unregister() -> None:
    atexit.unregister(unregister)
    FEATURES.clear()
    while _registered:
        module = _registered.pop()
        if hasattr(module, "detach"):
            module.detach()
        for cls in reversed(getattr(module, "CLASSES", ())):
            bpy.utils.unregister_class(cls)
