"""Sit on the ground, or on steps."""

from ..low.lowering import low_verb

VERB = low_verb(
    "SIT_ON_GROUND",
    "Sit on Ground or Steps",
    "Sit down here or at the target: on a step if there is one, and otherwise on the ground",
    phrase="sit down",
    link="by",
)
