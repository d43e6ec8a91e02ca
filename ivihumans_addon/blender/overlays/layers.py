"""The order in which the agents, the ground and the places are drawn."""

import bpy

from . import figures, ground, places, refresh, stand_ins
from .drawing import Layer


def _draw_scene(context: bpy.types.Context) -> None:
    refresh.schedule(context.scene)
    figures.draw(context)
    ground.draw(context)
    places.draw(context)


def _draw_labels(context: bpy.types.Context) -> None:
    places.draw_labels(context)
    figures.draw_labels(context)


LAYERS = (Layer(_draw_scene), Layer(_draw_labels, pixels=True))


def detach() -> None:
    refresh.cancel()
    ground.forget()
    stand_ins.forget()
