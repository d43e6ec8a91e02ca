"""The Objects panel and its sub-panels."""

from . import actions, property_sets, tags

CLASSES = (*tags.CLASSES, *actions.CLASSES, *property_sets.CLASSES)
