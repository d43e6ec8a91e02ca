"""The Agents panel and its sub-panels."""

from ..crowds import crowd
from ..performers import performer
from ..tennis import match as tennis
from . import (
    acting,
    body,
    clips,
    conduct,
    gestures,
    look,
    mind,
    roster,
    route,
    script,
    senses,
    speech,
)

CLASSES = (
    *roster.CLASSES,
    *crowd.CLASSES,
    *route.CLASSES,
    *body.CLASSES,
    *look.CLASSES,
    *clips.CLASSES,
    *mind.CLASSES,
    *senses.CLASSES,
    *conduct.CLASSES,
    *acting.CLASSES,
    *script.CLASSES,
    *gestures.CLASSES,
    *speech.CLASSES,
    *performer.CLASSES,
    *tennis.CLASSES,
)
