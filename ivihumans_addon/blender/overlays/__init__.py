"""The viewport overlays of the ground, the places and the agents."""

import bpy

from ..drawing import Layer
from ..properties import settings_of
from ..versions import FORMAT_VERSION
from . import figures, ground, places, refresh, stand_ins


def _in_use(context: bpy.types.Context) -> bool:
    return 0 < settings_of(context.scene).format_version <= FORMAT_VERSION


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


_LAYERS = (Layer(_draw_scene), Layer(_draw_labels, pixels=True))


def attach() -> None:
    for layer in _LAYERS:
        layer.show()


def detach() -> None:
    for layer in _LAYERS:
        layer.hide()
    refresh.cancel()
    ground.forget()
    stand_ins.forget()
