"""Panels for the built-in human."""

from .look import IVIHUMANS_PT_look

CLASSES = (IVIHUMANS_PT_look,)
