"""Directing takes."""

from . import guiding, paths, takes

CLASSES = (*takes.CLASSES, *paths.CLASSES, *guiding.CLASSES)
