"""Draw the overlays of the features, and then the agents and the ground over them."""

from functools import partial

import bpy

from ...base.drawing import Overlay
from ...base.properties import settings_of
from ...base.versions import FORMAT_VERSION
from ..feature import features
from .layers import LAYERS


def _draw(pixels: bool, context: bpy.types.Context) -> None:
    if 0 < settings_of(context.scene).format_version <= FORMAT_VERSION:
        for layer in (*(each for feature in features() for each in feature.overlays), *LAYERS):
            if layer.pixels == pixels:
                layer.draw(context)


_PASSES = [Overlay(partial(_draw, pixels), pixels) for pixels in (False, True)]


def attach() -> None:
    for layer in _PASSES:
        layer.show()


def detach() -> None:
    for layer in _PASSES:
        layer.hide()
