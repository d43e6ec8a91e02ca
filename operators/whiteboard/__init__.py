"""Levels from drawings."""

from . import handles, levels

CLASSES = (*levels.CLASSES, *handles.CLASSES)
