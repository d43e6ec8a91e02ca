"""Operators for baking, and for an agent's character, clips and gestures."""

from . import baking, casting

CLASSES = (*baking.CLASSES, *casting.CLASSES)
