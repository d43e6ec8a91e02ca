"""The Story panel and its children."""

from . import lists, setup, story, units

CLASSES = (*lists.CLASSES, *story.CLASSES, *units.CLASSES, *setup.CLASSES)
