"""The order in which the agents, the ground and the places are drawn."""

import bpy

from ...base.drawing import Overlay
from ...base.window import active_tool
from . import figures, ground, places, refresh
from .clutter import shows_film


def _is_wanted(context: bpy.types.Context) -> bool:
    return not shows_film(context) or active_tool(context).startswith("ivihumans.")


def _draw_scene(context: bpy.types.Context) -> None:
    if _is_wanted(context):
        refresh.schedule(context.scene)
        figures.draw(context)
        ground.draw(context)
        places.draw(context)


def _draw_labels(context: bpy.types.Context) -> None:
    if _is_wanted(context):
        places.draw_labels(context)
        figures.draw_labels(context)


LAYERS = (Overlay(_draw_scene), Overlay(_draw_labels, pixels=True))
