"""Setting an object up from its shape."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import bpy
import numpy as np

from ...core.arrays import Array
from ...core.behaviour.affordances.forms import Form
from ...core.behaviour.affordances.presets import PRESETS, Site
from ...core.perception.caster import solid_distance
from ...core.perception.embree import EmbreeCaster
from ...core.problems import AuthoringError
from ...core.world.scenery import transformed
from ...core.world.smart import Action
from ..ground.footings import store_footing
from ..properties import settings_of
from ..senses.tagging import tag
from ..units import in_metres, world_matrix
from .settings import behaviour_settings
from .storing import place_slot, store_state

if TYPE_CHECKING:
    from ..scenery.reading import SetReading

DESCRIPTIONS = {
    "CHAIR": "One seat, facing away from its back rest",
    "BENCH": "As many seats as fit",
    "TABLE": "Places to put things down",
    "DOOR": "Opens for whoever walks up to it, hinged on the edge nearer its origin",
    "COUNTER": "A place to order, with a line",
    "VENDING_MACHINE": "Quenches thirst, with a line",
    "EXHIBIT": "Places to look from. It satisfies curiosity",
    "FOOD": "Stills hunger, and is used up. If it is small it can be carried",
    "DANGER": "Has the state 'danger', which reactions can flee from",
}
_FAR = 5.0  # metres to which the room round an object is measured


def make_smart(objects: bpy.types.Object | Iterable[bpy.types.Object], preset: str) -> None:
    """Give objects the actions of a "CHAIR", "BENCH", "TABLE", "DOOR", "COUNTER",
    "VENDING_MACHINE", "EXHIBIT", "FOOD" or "DANGER", in place of any of the same names.
    """
    from ...core.world.stage import Stage
    from ..scenery.reading import read_scenery

    objects = list(objects) if isinstance(objects, Iterable) else [objects]
    if (key := str(preset).upper().replace(" ", "_")) not in PRESETS:
        raise AuthoringError(f"There is no preset {preset!r}, only {', '.join(PRESETS)}.")
    for obj in objects:
        if not isinstance(obj, bpy.types.Object) or settings_of(obj).kind != "NONE":
            raise AuthoringError(f"Only an object of the set takes a preset, not {obj!r}.")
    reading = read_scenery(bpy.context)
    caster = EmbreeCaster(Stage(reading.scenery))
    # Every shape is read before anything is stored, so that a refusal changes nothing.
    made = [PRESETS[key](_site(obj, reading, caster, key != "DANGER")) for obj in objects]
    for obj, (actions, states, passable) in zip(objects, made, strict=True):
        tag(obj)
        for action in actions:
            _store_action(obj, action)
        for name, value in states:
            store_state(obj, name, float(value))
        if passable:
            store_footing(bpy.context.scene, obj, "PASSABLE")


def _site(obj: Any, reading: "SetReading", caster: EmbreeCaster, needs_shape: bool) -> Site:
    family = {each.session_uid for each in (obj, *obj.children_recursive)}
    own = [
        p
        for p, at in zip(reading.scenery.pieces, reading.origins, strict=True)
        if at.owner in family
    ]
    matrix = in_metres(world_matrix(obj), reading.unit_scale)
    if not own and needs_shape:
        raise AuthoringError(
            f"'{obj.name}' has no shape that renders in this scene, so a preset cannot be fitted "
            "to it. Choose a mesh, a parent of meshes, or a collection instance."
        )
    triangles = [transformed(p.shape.vertices[p.shape.triangles], p.matrix) for p in own]
    level = [axis for axis in -matrix[:3, [1, 2, 0]].T if np.hypot(*axis[:2]) > abs(axis[2])]
    grain = float(np.arctan2(level[0][1], level[0][0])) if level else 0.0
    form = Form.of(np.concatenate(triangles or [np.tile(matrix[:3, 3], (1, 3, 1))]), grain)

    def room(start: Array, way: Array) -> float:
        return float(
            solid_distance(caster.cast(start[None].copy(), way[None].copy(), np.array([_FAR])))[0]
        )

    def floor(point: Array) -> float:
        over = np.append(point[:2], form.foot[2] + 0.25)
        drop = room(over, np.array([0.0, 0.0, -1.0]))
        return float(over[2] - drop if drop < _FAR else form.foot[2])

    return Site(form, np.array([np.cos(grain), np.sin(grain), 0.0]), matrix[:3, 3], floor, room)


def _store_action(obj: Any, action: Action) -> None:
    actions = behaviour_settings(obj).actions
    if action.name in actions:
        actions.remove(actions.find(action.name))
    stored = actions.add()
    stored.name, stored.kind, stored.motion = action.name, action.kind.name, action.motion.name
    stored.duration, stored.again_after = action.duration, action.again_after
    for slot in action.slots:
        place_slot(obj, stored.slots.add(), slot)
    for condition in action.conditions:
        row = stored.conditions.add()
        row.name, row.whose, row.test = condition.name, condition.whose.name, condition.test.name
        row.value = condition.value
    for effect in action.effects:
        row = stored.effects.add()
        row.name, row.whose, row.value = effect.name, effect.whose.name, effect.value
        row.change = "ADD" if effect.adds else "SET"
