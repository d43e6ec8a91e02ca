"""Draws the `LAYERS` of these modules, in this order, once a scene is one of ours."""

from functools import cache, partial
from importlib import import_module

import bpy

from ...base.drawing import Overlay
from ...base.properties import settings_of
from ...base.versions import FORMAT_VERSION

_MODULES = (
    "..minds.overlay",
    "...features.crowds.overlay",
    "..behaviour.overlay",
    "...features.whiteboard.standing",
    "...features.story.overlay",
    "...features.tennis.showing",
    "..directing.overlay",
    ".layers",
)


@cache
def _layers() -> list[Overlay]:
    return [layer for name in _MODULES for layer in import_module(name, __package__).LAYERS]


def _draw(pixels: bool, context: bpy.types.Context) -> None:
    if 0 < settings_of(context.scene).format_version <= FORMAT_VERSION:
        for layer in _layers():
            if layer.pixels == pixels:
                layer.draw(context)


_PASSES = [Overlay(partial(_draw, pixels), pixels) for pixels in (False, True)]


def attach() -> None:
    for layer in _PASSES:
        layer.show()


def detach() -> None:
    for layer in _PASSES:
        layer.hide()
