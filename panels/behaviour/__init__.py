"""The panels of smart objects' actions, profiles' conduct and agents' scripts."""

from . import actions, conduct, script

CLASSES = (*actions.CLASSES, *conduct.CLASSES, *script.CLASSES)
