"""Populating, painting crowds, and exporting trajectories."""

from . import painting, populating
from .painting import attach, detach

__all__ = ["CLASSES", "attach", "detach"]

CLASSES = (*populating.CLASSES, *painting.CLASSES)
