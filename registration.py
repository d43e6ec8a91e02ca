"""Register everything with Blender, and remove it again.

Every module under `blender/`, `operators/` and `panels/` is imported. Its property groups are
registered, and its classes whose names start with IVIHUMANS_. It may also have any of these:

    POINTERS         (owner, name, property group), for what is stored on scenes and objects
    HANDLERS         functions by the names of `bpy.app.handlers`, kept from file to file
    attach, detach   for all else, such as menu entries
"""

import atexit
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from graphlib import TopologicalSorter
from types import ModuleType
from typing import Any

import bpy

from .ivihumans_addon.blender.base.lifetimes import ADD_ON, OPEN_FILE, Slot
from .ivihumans_addon.blender.base.user_folder import IS_EXTENSION, user_folder
from .ivihumans_addon.core.discovery import all_modules
from .ivihumans_addon.core.kernels import cache_in
from .operators.disabling import cancel_interaction
from .operators.guarding import keep_off_newer_scenes

_LAYERS = ("ivihumans_addon.blender", "operators", "panels")

_undoing = ADD_ON.own(Slot[ExitStack | None](None))


def register() -> None:
    if _undoing.value:
        return
    if IS_EXTENSION:
        cache_in(user_folder("kernels"))
    else:
        # As a Python module, Blender 4.5 hangs on exit while any class is still registered.
        atexit.register(unregister)
    modules = [module for layer in _LAYERS for module in all_modules(f"{__package__}.{layer}")]
    with ExitStack() as undoing:
        classes = [cls for module in modules for cls in _classes_of(module)]
        tools = [cls for cls in classes if issubclass(cls, bpy.types.WorkSpaceTool)]
        for cls in _in_order([cls for cls in classes if cls not in tools]):
            if issubclass(cls, bpy.types.Operator):
                keep_off_newer_scenes(cls)
            bpy.utils.register_class(cls)
            undoing.callback(bpy.utils.unregister_class, cls)
        for tool in () if bpy.app.background else tools:
            bpy.utils.register_tool(tool, separator=tool is tools[0])
            undoing.callback(bpy.utils.unregister_tool, tool)
        for module in modules:
            _attach(module, undoing)
        _undoing.value = undoing.pop_all()


def unregister() -> None:
    atexit.unregister(unregister)
    if undoing := _undoing.value:
        # First, while all that they need is still there.
        with undoing:
            cancel_interaction()
            OPEN_FILE.end()
            ADD_ON.end()


def _classes_of(module: ModuleType) -> list[Any]:
    defined = (each for each in vars(module).values() if isinstance(each, type))
    return [
        cls
        for cls in defined
        if cls.__module__ == module.__name__
        and (cls.__name__.startswith("IVIHUMANS_") or issubclass(cls, bpy.types.PropertyGroup))
    ]


def _attach(module: ModuleType, undoing: ExitStack) -> None:
    for owner, pointer, group in getattr(module, "POINTERS", ()):
        setattr(owner, pointer, bpy.props.PointerProperty(type=group))
        undoing.callback(delattr, owner, pointer)
    for event, handler in getattr(module, "HANDLERS", {}).items():
        handlers = getattr(bpy.app.handlers, event)
        handlers.append(bpy.app.handlers.persistent(handler))
        undoing.callback(handlers.remove, handler)
    if hasattr(module, "attach"):
        module.attach()
        undoing.callback(module.detach)


def _in_order(classes: list[Any]) -> Iterable[Any]:
    """Each after the property groups that it holds, and a sub-panel after its parent."""
    named = {cls.__name__: cls for cls in classes}

    def needs(cls: Any) -> Iterator[Any]:
        for base in cls.__mro__:
            for annotation in vars(base).get("__annotations__", {}).values():
                yield getattr(annotation, "keywords", {}).get("type")
        yield named.get(getattr(cls, "bl_parent_id", ""))

    graph = {cls: [each for each in needs(cls) if each in classes] for cls in classes}
    return TopologicalSorter(graph).static_order()
