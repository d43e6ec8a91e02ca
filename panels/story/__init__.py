"""The Story panel and its sub-panels."""

from . import lists, setup, telling, units

CLASSES = (*lists.CLASSES, *telling.CLASSES, *units.CLASSES, *setup.CLASSES)
