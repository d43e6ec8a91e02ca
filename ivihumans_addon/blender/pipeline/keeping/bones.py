"""Give a kept armature the new bake's proportions, with the bones that the artist added."""

from typing import Any

import bpy
from mathutils import Vector

from ...base.datablocks.states import as_made, item_path
from ..human.armature import editing


def reproportion(kept: Any, fresh: Any) -> None:
    """Both are armatures' data, and the first has every bone of the second."""
    base, new = as_made(kept), as_made(fresh)
    shifts: dict[str, list[Vector]] = {}  # of head and tail, so a bone that was moved stays moved
    for bone in fresh.bones:
        path = item_path("rest", bone.name)
        was = base.get(path, new[path])
        shifts[bone.name] = [Vector(to) - Vector(at) for to, at in zip(new[path], was, strict=True)]
    if not any(shift.length for pair in shifts.values() for shift in pair):
        return
    places = {}
    for bone in kept.bones:
        leader = next((b.name for b in (bone, *bone.parent_recursive) if b.name in shifts), None)
        head, tail = shifts[leader] if leader else (Vector(), Vector())
        if leader != bone.name:
            head = tail
        axes = fresh.bones.get(bone.name, bone).matrix_local
        places[bone.name] = bone.head_local + head, bone.tail_local + tail, axes.col[2].xyz
    handle = bpy.data.objects.new(kept.name, kept)
    mirrors, kept.use_mirror_x = kept.use_mirror_x, False
    try:
        with editing(handle):
            for bone in kept.edit_bones:
                bone.head, bone.tail, upwards = places[bone.name]
                bone.align_roll(upwards)
    finally:
        kept.use_mirror_x = mirrors
        bpy.data.objects.remove(handle)
