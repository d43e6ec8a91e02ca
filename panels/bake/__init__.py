"""The Bake and Render panel and its sub-panels, but for Movie."""

from . import baking, export, instances

CLASSES = (*baking.CLASSES, *instances.CLASSES, *export.CLASSES)
