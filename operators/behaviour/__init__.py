"""Operators for smart objects' actions, profiles' conduct and agents' scripts."""

from . import lists, objects, slots

CLASSES = (*objects.CLASSES, *slots.CLASSES, *lists.CLASSES)
