"""The panels for directing takes."""

from . import direct, takes

CLASSES = (*takes.CLASSES, *direct.CLASSES)
