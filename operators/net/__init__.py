"""Hosting a shared world, and joining one."""

from . import hosting, joining

CLASSES = (*hosting.CLASSES, *joining.CLASSES)
