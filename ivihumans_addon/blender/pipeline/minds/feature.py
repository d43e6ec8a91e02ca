"""The overlay of what agents perceive, under those of the features."""

from ..feature import Feature
from .overlay import LAYERS


class MindViews(Feature):
    order = 0
    overlays = LAYERS


FEATURE = MindViews
