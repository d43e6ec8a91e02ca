"""Lie down."""

from ..low.lowering import low_verb

VERB = low_verb(
    "LIE_DOWN", "Lie Down", "Lie on the ground, or on the bed or sofa that is the target", link="on"
)
