"""The one list of all that enabling the add-on adds to Blender.

A module may have any of these, which are added in this order and removed in the reverse:

    CLASSES          what Blender registers
    POINTERS         (owner, name, property group), for what is stored on scenes and objects
    attach, detach   for tools, handlers, timers and caches

Overlays are listed in `blender/overlays/viewport.py`, and features in `blender/features.py`.
"""

import atexit
import sys
from importlib import import_module
from pathlib import Path
from types import ModuleType

import bpy

from .ivihumans_addon.core.kernels import cache_in
from .operators.guarding import keep_off_newer_scenes

# These are loaded when they are first needed. Each has a `detach`, which ends what it has begun.
_STATEFUL = (
    ".ivihumans_addon.blender.pipeline.compiling",
    ".ivihumans_addon.blender.pipeline.ground.building",
    ".ivihumans_addon.blender.pipeline.runs.run",
    ".ivihumans_addon.blender.pipeline.minds.overlay",
    ".ivihumans_addon.blender.features.crowds.overlay",
    ".ivihumans_addon.blender.features.whiteboard.standing",
    ".ivihumans_addon.blender.features.whiteboard.preview",
    ".ivihumans_addon.blender.features.whiteboard.projector",
    ".ivihumans_addon.blender.features.performers.puppets",
    ".ivihumans_addon.blender.features.net.joining",
    ".ivihumans_addon.blender.pipeline.viewport.layers",
)
_MODULES = (
    ".ivihumans_addon.blender.pipeline.viewport.handlers",
    ".ivihumans_addon.blender.base.properties.objects",
    ".ivihumans_addon.blender.base.properties.scenes",
    ".ivihumans_addon.blender.pipeline.agents.roster",
    ".ivihumans_addon.blender.pipeline.runs.set_aside",
    ".ivihumans_addon.blender.pipeline.senses.object_settings",
    ".ivihumans_addon.blender.pipeline.senses.profile_settings",
    ".ivihumans_addon.blender.pipeline.senses.scene_settings",
    ".ivihumans_addon.blender.pipeline.agents.look_settings",
    ".ivihumans_addon.blender.pipeline.human.preview",
    ".ivihumans_addon.blender.pipeline.rigs.settings",
    ".ivihumans_addon.blender.pipeline.render.settings",
    ".ivihumans_addon.blender.features.batch.settings",
    ".ivihumans_addon.blender.features.crowds.settings",
    ".ivihumans_addon.blender.pipeline.smart_objects.action_settings",
    ".ivihumans_addon.blender.pipeline.behaviour.conduct_settings",
    ".ivihumans_addon.blender.pipeline.behaviour.object_settings",
    ".ivihumans_addon.blender.features.whiteboard.settings",
    ".ivihumans_addon.blender.features.panorama.settings",
    ".ivihumans_addon.blender.pipeline.speech.settings",
    ".ivihumans_addon.blender.features.story.unit_settings",
    ".ivihumans_addon.blender.features.story.settings",
    ".ivihumans_addon.blender.features.story.live",
    ".ivihumans_addon.blender.features.performers.settings",
    ".ivihumans_addon.blender.features.tennis.settings",
    ".ivihumans_addon.blender.features.net.settings",
    ".ivihumans_addon.blender.pipeline.runs.directing_settings",
    ".ivihumans_addon.blender.pipeline.instances.settings",
    ".ivihumans_addon.blender.base.relative_paths",
    ".operators.waiting",
    ".operators.rows",
    ".operators.senses",
    ".operators.ground",
    ".operators.strokes",
    ".operators.brush",
    ".operators.places",
    ".operators.agents",
    ".operators.simulate",
    ".operators.human",
    ".operators.bake",
    ".operators.render",
    ".operators.background",
    ".operators.export",
    ".operators.crowds",
    ".operators.behaviour",
    ".operators.whiteboard",
    ".operators.panorama",
    ".operators.speech",
    ".operators.story",
    ".operators.performers.streams",
    ".operators.tennis.match",
    ".operators.net",
    ".operators.directing",
    ".operators.instances",
    ".operators.batch.variations",
    ".operators.check",
    ".operators.demos",
    ".panels.overlays",
    ".panels.film",
    ".panels.marker_list",
    ".panels.objects",
    ".panels.ground",
    ".panels.places",
    ".panels.agents",
    ".panels.story",
    ".panels.simulate",
    ".panels.bake",
    ".panels.bake.movie",
    ".operators.disabling",  # Keep it last.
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
            if issubclass(cls, bpy.types.Operator):
                keep_off_newer_scenes(cls)
            bpy.utils.register_class(cls)
        for owner, pointer, group in getattr(module, "POINTERS", ()):
            setattr(owner, pointer, bpy.props.PointerProperty(type=group))
        if hasattr(module, "attach"):
            module.attach()
        _registered.append(module)


def unregister() -> None:
    atexit.unregister(unregister)
    loaded = (sys.modules.get(f"{__package__}{name}") for name in _STATEFUL if _registered)
    for module in reversed([*loaded, *_registered]):
        if detach := getattr(module, "detach", None):
            detach()
    while _registered:
        module = _registered.pop()
        for owner, pointer, _ in getattr(module, "POINTERS", ()):
            delattr(owner, pointer)
        for cls in reversed(getattr(module, "CLASSES", ())):
            bpy.utils.unregister_class(cls)
