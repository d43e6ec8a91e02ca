"""The canonical skeleton as an armature in the bind pose."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import bpy
import numpy as np

from ....core.motion.skeleton import BIND_ANGLES, JOINTS, PARENTS, PARTS, Part, Skeleton


def new_armature(name: str, skeleton: Skeleton, unit_scale: float) -> bpy.types.Object:
    """The object is in no collection yet."""
    data = bpy.data.armatures.new(name)
    rig = bpy.data.objects.new(name, data)
    with editing(rig):
        _add_bones(data, skeleton, unit_scale)
    return rig


@contextmanager
def editing(rig: bpy.types.Object) -> Iterator[None]:
    """Edit Mode for an armature that is in no scene."""
    # Bones can only be made in Edit Mode. In a scene of its own, that neither disturbs the
    # author's mode and selection nor evaluates their scene, twice for each person.
    workshop = bpy.data.scenes.new("IViHumans Workshop")
    try:
        workshop.collection.objects.link(rig)
        layer = workshop.view_layers[0]
        layer.objects.active = rig
        there = {"scene": workshop, "view_layer": layer, "active_object": rig, "object": rig}
        # Each switch ends by looking up the toolbar's tool for `context.mode`, which follows
        # `edit_object`. Were that stale, Blender would drop the author's tool, or crash.
        with bpy.context.temp_override(**there, edit_object=rig):
            bpy.ops.object.mode_set(mode="EDIT")
        yield
        with bpy.context.temp_override(**there, edit_object=None):
            bpy.ops.object.mode_set(mode="OBJECT")
    finally:
        bpy.data.scenes.remove(workshop)


def _add_bones(data: Any, skeleton: Skeleton, unit_scale: float) -> None:
    heads, rotations = skeleton.posed(BIND_ANGLES)
    along = skeleton.tips - skeleton.joints
    tails = heads + np.einsum("jab,jb->ja", rotations, along)
    # Each bone's Z points forwards, or upwards where the bone itself lies forwards.
    lying = np.abs(along[:, 1]) > np.abs(along[:, [0, 2]]).max(1)
    rolls = np.where(lying[:, None], rotations[:, :, 2], -rotations[:, :, 1])
    groups = [data.collections.new(part.name.replace("_", " ").title()) for part in Part]
    bones = []
    for index, name in enumerate(JOINTS):
        bone = data.edit_bones.new(name)
        bone.head, bone.tail = (
            (heads[index] / unit_scale).tolist(),
            (tails[index] / unit_scale).tolist(),
        )
        bone.align_roll(rolls[index].tolist())
        if PARENTS[index] >= 0:
            bone.parent = bones[PARENTS[index]]
        groups[PARTS[index]].assign(bone)
        bones.append(bone)
