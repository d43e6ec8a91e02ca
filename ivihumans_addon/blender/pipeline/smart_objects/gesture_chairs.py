"""Tucked chairs that Sit gestures aim at. No run moves them, so a bake has them out throughout."""

from dataclasses import replace
from typing import Any

import bpy

from ....core.actions.smart_objects.legroom import Legroom
from ....core.actions.smart_objects.moved_things import handled_objects
from ....core.actions.smart_objects.seat_finding import find_perches
from ....core.arrays import Array
from ....core.geometry import bearing
from ....core.perception.embree import EmbreeCaster
from ....core.take import Take
from ....core.world.smart import SmartObject
from ....core.world.stage import Stage
from ..agents.roster import agent_objects
from ..rigs.settings import bake_settings
from ..scenery.reading import read_scenery
from .forms import Forms
from .offers import follows_deltas
from .settings import behaviour_settings


def gesture_chairs(scene: bpy.types.Scene, take: Take) -> dict[Any, Array]:
    """By object, its (3,) shift in metres: enough for someone to stand before it."""
    cues = (cue for agent in agent_objects(scene) for cue in bake_settings(agent).cues)
    aimed = dict.fromkeys(cue.target for cue in cues if cue.act == "SIT" and not cue.use_point)
    moved = set(handled_objects(take.records).values())
    chairs = [obj for obj in aimed if obj and obj.name not in moved and _may_move(obj)]
    if not chairs:
        return {}
    reading = read_scenery(bpy.context)
    # Each chair, with all its parts, is one thing.
    first = len(reading.scenery.things)
    things = {
        part.session_uid: first + number
        for number, obj in enumerate(chairs)
        for part in (obj, *obj.children_recursive)
    }
    pieces = tuple(
        replace(piece, thing=things.get(origin.owner, piece.thing))
        for piece, origin in zip(reading.scenery.pieces, reading.origins, strict=True)
    )
    padded = reading.scenery.things + reading.scenery.things[:1] * len(chairs)
    stage = Stage(replace(reading.scenery, things=padded, pieces=pieces))
    objects = dict.fromkeys(things.values(), SmartObject((), pulls_out=True))
    legroom, forms, shifts = Legroom(EmbreeCaster(stage), stage, objects), Forms(reading), {}
    for thing, obj in enumerate(chairs, first):
        perches = find_perches(form, many=True) if (form := forms.of([obj])) else []
        if perches and perches[0].backed:
            point, facing, *_ = perches[0]
            fit = legroom.fit(thing, point, bearing(point, point + facing))
            if fit.out:
                shifts[obj] = fit.pulled(fit.out)
    return shifts


def _may_move(obj: Any) -> bool:
    sits = (action for action in behaviour_settings(obj).actions if action.kind == "SIT")
    return not obj.library and follows_deltas(obj) and all(sit.pull_out for sit in sits)
