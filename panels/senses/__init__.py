"""Panels for smart objects, senses and the mind view."""

from . import minds, objects, profiles

CLASSES = (*objects.CLASSES, *profiles.CLASSES, *minds.CLASSES)
