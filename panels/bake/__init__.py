"""The Bake and Render panel, and an agent's Character, Clips and Gestures."""

from . import baking, character, gestures

CLASSES = (*character.CLASSES, *gestures.CLASSES, *baking.CLASSES)
