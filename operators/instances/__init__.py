"""Operators that promote, hide and move one person of a bake."""

from .members import CLASSES

__all__ = ["CLASSES"]
