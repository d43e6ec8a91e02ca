"""Levels from drawings."""

from .whiteboard import CLASSES

__all__ = ["CLASSES"]
