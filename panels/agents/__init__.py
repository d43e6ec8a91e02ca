"""The Agents panel and its sub-panels."""

from . import (
    acting,
    body,
    clips,
    conduct,
    crowd,
    gestures,
    look,
    mind,
    performer,
    roster,
    route,
    script,
    senses,
    speech,
    tennis,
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
