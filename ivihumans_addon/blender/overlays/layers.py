"""The order in which the agents, the ground and the places are drawn."""

import bpy

from ..properties import settings_of
from ..versions import FORMAT_VERSION
from . import figures, ground, places, refresh, stand_ins
from .clutter import shows_film
from .drawing import Layer


def _in_use(context: bpy.types.Context) -> bool:
    if not 0 < settings_of(context.scene).format_version <= FORMAT_VERSION:
        return False
    tool = context.workspace.tools.from_space_view3d_mode(context.mode)
    return not shows_film(context) or (tool is not None and tool.idname.startswith("ivihumans."))


def _draw_scene(context: bpy.types.Context) -> None:
    if _in_use(context):
        refresh.schedule(context.scene)
        figures.draw(context)
        ground.draw(context)
        places.draw(context)


def _draw_labels(context: bpy.types.Context) -> None:
    if _in_use(context):
        places.draw_labels(context)
        figures.draw_labels(context)


LAYERS = (Layer(_draw_scene), Layer(_draw_labels, pixels=True))


def detach() -> None:
    refresh.cancel()
    ground.forget()
    stand_ins.forget()
