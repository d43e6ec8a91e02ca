"""The panels of crowds, under Agents, and of what is measured from them, under Simulate."""

from . import crowd, measures

CLASSES = (*crowd.CLASSES, *measures.CLASSES)
