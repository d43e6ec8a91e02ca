"""Setting an object up from its shape."""

import zlib
from collections.abc import Iterable
from typing import Any

import bpy
import numpy as np

from ....core.actions.smart_objects.furniture_shapes import Form
from ....core.actions.smart_objects.presets import PRESETS, Preset, Site
from ....core.arrays import Array
from ....core.perception.caster import solid_distance
from ....core.perception.embree import EmbreeCaster
from ....core.problems import AuthoringError
from ....core.world.smart import Offer
from ....core.world.stage import Stage
from ...base.properties import settings_of
from ...base.units import in_metres, unit_scale, world_matrix
from ..feature import features
from ..scenery.authored import as_authored
from ..scenery.footings import store_footing
from ..scenery.reading import read_scenery
from ..senses.tagging import tag
from ..smart_objects.assemblies import Assembly, assemblies, fasten
from ..smart_objects.forms import Forms, grain_of
from ..smart_objects.settings import behaviour_settings
from ..smart_objects.storing import place_slot, store_state

DESCRIPTIONS = {
    "CHAIR": "One seat: a chair, an armchair or a stool",
    "BENCH": "As many seats as fit: a bench, a sofa, a booth or a row of chairs",
    "TABLE": "Places to put things down",
    "DOOR": "Opens for whoever walks up to it, hinged on the edge nearer its origin",
    "COUNTER": "A place to order, with a line",
    "VENDING_MACHINE": "Quenches thirst, with a line",
    "EXHIBIT": "Places to look from. It satisfies curiosity",
    "FOOD": "Stills hunger, and is used up. If it is small it can be carried",
    "DANGER": "Has the state 'danger', which reactions can flee from",
}
_FITTED = "ivihumans_fitted"  # on an object: its preset, the unit scale then, and its slots
_FAR = 5.0  # metres to which the room round an object is measured


def make_smart(objects: bpy.types.Object | Iterable[bpy.types.Object], preset: str) -> None:
    """Give `objects` the actions of a `preset`, in place of any of the same names.

    It is "CHAIR", "BENCH", "TABLE", "DOOR", "COUNTER", "VENDING_MACHINE", "EXHIBIT", "FOOD" or
    "DANGER".
    """
    objects = list(objects) if isinstance(objects, Iterable) else [objects]
    if (key := str(preset).upper().replace(" ", "_")) not in PRESETS:
        raise AuthoringError(f"There is no preset {preset!r}, only {', '.join(PRESETS)}.")
    for obj in objects:
        if not isinstance(obj, bpy.types.Object) or settings_of(obj).kind != "NONE":
            raise AuthoringError(f"Only an object of the set takes a preset, not {obj!r}.")
    # A slot is stored against where the author has the object, not where a bake has put it.
    with as_authored(bpy.context.scene):
        reading = read_scenery(bpy.context)
        caster, forms = EmbreeCaster(Stage(reading.scenery)), Forms(reading)
        seats = key in ("CHAIR", "BENCH")
        wholes = assemblies(objects, forms.of) if seats else [Assembly(obj) for obj in objects]
        # Every shape is read before anything is stored, so that a refusal changes nothing.
        made = [PRESETS[key](_site(each, forms, caster, key != "DANGER")) for each in wholes]
        for whole, each in zip(wholes, made, strict=True):
            _store(whole, each)
            if all(part.parent == whole.holder for part in whole.loose):
                _note_fit(bpy.context.scene, whole.holder, key, each)
        for feature in features() if seats else ():
            feature.seats_added(bpy.context)


def misfitted(scene: bpy.types.Scene) -> list[Any]:
    """Objects whose slots are as a preset fitted them, under another unit scale."""
    fitted = (obj for obj in scene.objects if _FITTED in obj and not obj.library)
    stale = (obj for obj in fitted if obj[_FITTED]["unit"] != unit_scale(scene))
    return [obj for obj in stale if obj[_FITTED]["slots"] == _slots_digest(obj)]


def refit_presets(context: Any) -> None:
    """Fit their slots again. All else that the author has set on their actions stays."""
    if not (objects := misfitted(context.scene)):
        return
    with as_authored(context.scene):
        reading = read_scenery(context)
        caster, forms = EmbreeCaster(Stage(reading.scenery)), Forms(reading)
        for obj in filter(lambda each: forms.of([each]), objects):
            key = obj[_FITTED]["preset"]
            actions, had = behaviour_settings(obj).actions, obj[_FITTED]["actions"].splitlines()
            preset = PRESETS[key](_site(Assembly(obj), forms, caster, False))
            # What it offers may depend on its size, as whether food can be carried does.
            for name in set(had) & set(actions.keys()) - {each.name for each in preset.actions}:
                actions.remove(actions.find(name))
            for action in preset.actions:
                if action.name not in had and action.name not in actions:
                    _store_action(obj, action)
                elif stored := actions.get(action.name):
                    stored.slots.clear()
                    for slot in action.slots:
                        place_slot(obj, stored.slots.add(), slot)
            _note_fit(context.scene, obj, key, preset)


def _note_fit(scene: bpy.types.Scene, obj: Any, key: str, preset: Preset) -> None:
    names = "\n".join(action.name for action in preset.actions)
    unit, slots = unit_scale(scene), _slots_digest(obj)
    obj[_FITTED] = {"preset": key, "actions": names, "unit": unit, "slots": slots}


def _slots_digest(obj: Any) -> str:
    slots = (slot for action in behaviour_settings(obj).actions for slot in action.slots)
    return str(zlib.crc32(repr([(each.position[:], each.direction[:]) for each in slots]).encode()))


def _store(whole: Assembly, preset: Preset) -> None:
    obj, is_one = whole.holder, fasten(whole)
    tag(obj)
    for action in preset.actions:
        _store_action(obj, action).pull_out = is_one  # or loose parts would stay behind
    for name, value in preset.states:
        store_state(obj, name, float(value))
    if preset.passable:
        store_footing(bpy.context.scene, obj, "PASSABLE")


def _site(whole: Assembly, forms: Forms, caster: EmbreeCaster, needs_shape: bool) -> Site:
    obj, grain = whole.holder, grain_of(whole.holder)
    matrix, shaped = in_metres(world_matrix(obj), forms.unit_scale), forms.of([obj, *whole.loose])
    if not shaped and needs_shape:
        raise AuthoringError(
            f"'{obj.name}' has no shape that renders in this scene, so a preset cannot be fitted "
            "to it. Choose a mesh, a parent of meshes, or a collection instance."
        )
    form = shaped or Form.of(np.tile(matrix[:3, 3], (1, 3, 1)), grain)

    def room(start: Array, way: Array) -> float:
        return float(
            solid_distance(caster.cast(start[None].copy(), way[None].copy(), np.array([_FAR])))[0]
        )

    def floor(point: Array) -> float:
        over = np.append(point[:2], form.foot[2] + 0.25)
        drop = room(over, np.array([0.0, 0.0, -1.0]))
        return float(over[2] - drop if drop < _FAR else form.foot[2])

    return Site(form, np.array([np.cos(grain), np.sin(grain), 0.0]), matrix[:3, 3], floor, room)


def _store_action(obj: Any, action: Offer) -> Any:
    actions = behaviour_settings(obj).actions
    if action.name in actions:
        actions.remove(actions.find(action.name))
    stored = actions.add()
    stored.name, stored.kind = action.name, action.verb
    stored.motion = {"": "NONE", "SAY": "TALK"}.get(action.motion, action.motion)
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
    return stored
