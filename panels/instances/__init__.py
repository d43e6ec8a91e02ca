"""The Instances panel, under Bake and Render."""

from .members import CLASSES

__all__ = ["CLASSES"]
