"""Kneel."""

from ..low.lowering import low_verb

VERB = low_verb(
    "KNEEL", "Kneel", "Kneel here, at a place, or before someone or something", link="by"
)
