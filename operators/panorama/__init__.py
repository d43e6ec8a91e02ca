"""Operators for panoramas."""

from . import marking, pictures

CLASSES = (*pictures.CLASSES, *marking.CLASSES)
