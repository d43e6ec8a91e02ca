"""Operators for the built-in human."""

from .looks import IVIHUMANS_OT_copy_look, IVIHUMANS_OT_reset_look, IVIHUMANS_OT_shuffle_look

CLASSES = (IVIHUMANS_OT_shuffle_look, IVIHUMANS_OT_reset_look, IVIHUMANS_OT_copy_look)
