"""The operators of the Story panel."""

from . import lists, telling, writing

CLASSES = (*lists.CLASSES, *writing.CLASSES, *telling.CLASSES)
