"""Slots in the viewport, and the thought of the agent whose mind is shown."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ....core.arrays import Array
from ....core.geometry import ahead
from ....core.world.smart import Slot
from ...base.drawing import Overlay, draw_label, draw_lines, ring, segments
from ...base.properties.senses import is_smart, sense_settings
from ...base.units import in_metres, unit_scale, world_matrix
from ..agents.roster import active_agent
from ..minds.moment import current_moment
from ..smart_objects.offers import slot_in_world
from ..smart_objects.settings import active_action, behaviour_settings
from .reports import current_thought

ARROW = 0.4  # metres
_COLOURS = {"SIT": (0.3, 0.9, 0.5), "PUT_DOWN": (1.0, 0.8, 0.3), "WAIT_IN_LINE": (0.8, 0.6, 1.0)}
_STANDING = (0.3, 0.75, 1.0)
_RADII = {"PUT_DOWN": 0.1, "OPEN": 0.04}
_MOST_SHOWN = 50  # of the selected objects


def slots_of(context: Any, obj: Any, action: Any) -> list[Slot]:
    matrix = in_metres(world_matrix(obj), unit_scale(context.scene))
    return [slot_in_world(slot, matrix) for slot in action.slots]


def _shown(context: Any) -> Iterator[tuple[Any, Any]]:
    for obj in context.selected_objects[:_MOST_SHOWN]:
        yield from ((obj, action) for action in behaviour_settings(obj).actions if is_smart(obj))


def _outline(slot: Slot, kind: str) -> Array:
    middle, way = slot.position + np.array([0, 0, 0.01]), ahead(slot.heading)
    tip, across = middle + ARROW * way, ahead(slot.heading + np.pi / 2)
    lines = [[middle, tip], *([tip, tip - 0.1 * way + side * across] for side in (-0.06, 0.06))]
    if kind == "OPEN":
        lines.append([middle, middle + np.array([0, 0, 2.0])])
    return np.concatenate([segments(ring(middle, _RADII.get(kind, 0.2), 24)), lines])


def _draw_slots(context: Any) -> None:
    chosen = active_action(context.active_object)
    for obj, action in _shown(context):
        outlines = [_outline(slot, action.kind) for slot in slots_of(context, obj, action)]
        colour = (*_COLOURS.get(action.kind, _STANDING), 1.0 if action == chosen else 0.45)
        if outlines:
            draw_lines(np.concatenate(outlines) / unit_scale(context.scene), colour, through=True)


def _draw_labels(context: Any) -> None:
    scene, obj, scale = context.scene, context.active_object, unit_scale(context.scene)
    if (action := active_action(obj)) and is_smart(obj) and obj.select_get():
        for number, slot in enumerate(slots_of(context, obj, action), 1):
            draw_label(slot.position / scale, str(number))
    moment = current_moment(scene) if sense_settings(scene).show_mind else None
    agent = moment.agent_of(active_agent(context)) if moment else None
    if moment and agent is not None and moment.bodies.present[agent]:
        over = moment.bodies.eyes_of(agent) + np.array([0, 0, 0.75])
        draw_label(over / scale, str(current_thought(scene, moment, agent)), (1, 0.95, 0.6, 1))


LAYERS = (Overlay(_draw_slots), Overlay(_draw_labels, pixels=True))
