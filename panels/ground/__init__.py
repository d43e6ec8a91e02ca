"""The Ground panel and its sub-panels."""

from ..panorama import panoramas
from ..whiteboard import board as whiteboard
from . import walkable

CLASSES = (*walkable.CLASSES, *whiteboard.CLASSES, *panoramas.CLASSES)
