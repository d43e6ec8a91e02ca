"""Baking the doors and props that a run moved, but for those that armatures carry."""

from typing import Any

import bpy
import numpy as np

from ....core.actions.smart_objects.moved_things import GONE, handled_objects
from ....core.take import Take
from ...base.keyframes.layering import cover, uncover
from ...base.units import timeline
from ..cast.props import placed, prop_curves, size_curves
from ..rigs.channels import Keyer
from ..rigs.settings import bake_settings
from ..smart_objects.settings import behaviour_settings


def key_things(scene: bpy.types.Scene, take: Take) -> list[str]:
    now, notes = timeline(scene), []
    frames = take.timeline.frame_start + np.arange(round(take.seconds * now.fps) + 1.0)
    keyer = Keyer(frames, 1, bake_settings(scene).tolerance, take.tracks.origin, now.unit_scale)
    carried = {each.object for record in bake_settings(scene).baked for each in record.borrowed}
    unkey_things(scene, carried)
    bpy.context.view_layer.update()  # or a thing that was out of its place seems to rest there
    curves = {}
    for name in filter(None, handled_objects(take.records).values()):
        obj = scene.objects.get(name)
        if not obj or not (run := placed(keyer, obj, take)):
            notes.append(f"'{name}' moves in the take, but is renamed or gone. Simulate again.")
            continue
        if obj not in carried:
            curves[obj] = prop_curves(keyer, obj, [], take)
        for part in (each for each in obj.children_recursive if not each.library):
            portion = size_curves(keyer, part, run.size) if part.parent == obj else []
            curves[part] = portion + keyer.visibility(run.size > GONE)
    for obj, own in curves.items():
        if own:
            cover(obj, own)
            behaviour_settings(scene).keyed.add().object = obj
    return notes


def unkey_things(scene: bpy.types.Scene, but: set[Any]) -> None:
    for obj in {each.object for each in behaviour_settings(scene).keyed} - but - {None}:
        uncover(obj)
    behaviour_settings(scene).keyed.clear()
