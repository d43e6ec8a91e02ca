"""The Ground panel and its sub-panels."""

from . import panoramas, walkable, whiteboard

CLASSES = (*walkable.CLASSES, *whiteboard.CLASSES, *panoramas.CLASSES)
