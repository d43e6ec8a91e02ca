"""The panels for hosting a shared world and for joining one."""

from . import hosting, joining

CLASSES = (*hosting.CLASSES, *joining.CLASSES)
