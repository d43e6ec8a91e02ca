"""Draws the `LAYERS` of these modules, in this order, once a scene is one of ours."""

from functools import cache, partial
from importlib import import_module

import bpy

from ..properties import settings_of
from ..versions import FORMAT_VERSION
from .drawing import Layer

_MODULES = (
    "..senses.views.overlay",
    "..crowds.overlay",
    "..behaviour.overlay",
    "..sketch.standing",
    "..story.overlay",
    "..tennis.showing",
    "..directing.overlay",
    "..overlays.layers",
)


@cache
def _layers() -> list[Layer]:
    return [layer for name in _MODULES for layer in import_module(name, __package__).LAYERS]


def _draw(pixels: bool, context: bpy.types.Context) -> None:
    if 0 < settings_of(context.scene).format_version <= FORMAT_VERSION:
        for layer in _layers():
            if layer.pixels == pixels:
                layer.draw(context)


_PASSES = [Layer(partial(_draw, pixels), pixels) for pixels in (False, True)]


def attach() -> None:
    for layer in _PASSES:
        layer.show()


def detach() -> None:
    for layer in _PASSES:
        layer.hide()
