"""Draw the settings of a row that names a verb, leaving out those that the verb does not take."""

from typing import Any

from ..ivihumans_addon.blender.base.properties.verbs import fields_of, lasts, takes_target
from ..ivihumans_addon.core.actions.parameters import FACING, HAND, WEIGHT
from ..ivihumans_addon.core.actions.registry import verb_named
from ..ivihumans_addon.core.actions.verb import Verb
from .base import optional_value


def draw_parameters(column: Any, row: Any, verb: Verb, timed: bool = False) -> None:
    """Unless it is a `timed` gesture, a verb such as Sit leaves hand and facing to its task."""
    by_task = verb.task and verb.gesture and not verb.gesture.paired
    unused = (HAND, WEIGHT, FACING) if by_task and not timed else ()
    for field in (each for each in fields_of(row, verb) if each.parameter not in unused):
        if field.toggle:
            optional_value(column, field.owner, field.toggle, field.shown)
        else:
            column.prop(field.owner, field.shown)


def draw_step(column: Any, step: Any, for_crowd: bool, label: str = "Step") -> None:
    """A script's step, or an order."""
    verb = verb_named(step.verb)
    column.prop(step, "verb", text=label)
    if len(verb.roles) > 1:
        column.prop(step, "partner", text=verb.roles[1].title())
    if takes_target(verb):
        column.prop(step, "target")
    draw_parameters(column, step, verb)
    if lasts(verb):
        column.prop(step, "seconds")
    if for_crowd:
        column.prop(step, "share")
        column.prop(step, "spread")
    column.prop(step, "after")
