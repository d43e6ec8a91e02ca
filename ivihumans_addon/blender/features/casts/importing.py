"""In the worker: open one file, and make each character in it stand life-size at the origin."""

import json
import math
import re
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import bpy
import numpy as np
from mathutils import Matrix

from ....core.cast.studio.measuring import likely_scale
from ....core.motion.rigs.fitting import Fit, fit_rig
from ....core.motion.rigs.mapping import REQUIRED, label
from ....core.motion.rigs.standing import stands
from ....core.problems import AuthoringError
from ...base.importing import open_any
from ...base.stamps import BAKED
from ...pipeline.rigs.armatures import SURFACES, bone_map, parts_of, read_rig, scale_of
from ...pipeline.rigs.visibility import in_render

# Meshes that a game shows in place of the finest one, as Unity, Unreal and Rocketbox name them.
_COARSER = re.compile(r"lod_?[1-9]|(mid|low)poly", re.IGNORECASE)
_BY_HAND = "Import it, choose its bones under Agents > Body > Bones, and save it as a .blend here."


def open_file(path: Path) -> list[Path]:
    """In place of the open file. Returns those that it was read from, but for its textures."""
    ending, files = path.suffix.lower(), [path]
    open_any(path, animated=False)
    if ending == ".blend":
        files += [Path(bpy.path.abspath(each.filepath)) for each in bpy.data.libraries]
        try:
            _make_local()
        except RuntimeError as error:
            raise AuthoringError(f"Its linked data cannot be made local: {error}") from error
    if ending == ".gltf":
        document = json.loads(path.read_bytes())
        uris = [
            each.get("uri", "data:") for k in ("buffers", "images") for each in document.get(k, ())
        ]
        files += [path.parent / unquote(uri) for uri in uris if not uri.startswith("data:")]
    return files


def _make_local() -> None:
    if bpy.context.mode != "OBJECT":
        bpy.ops.object.mode_set(mode="OBJECT")
    if bpy.data.libraries:
        bpy.ops.object.make_local(type="ALL")


def characters_in_file() -> dict[Any, list[Any]]:
    """Each armature that has a body, with its parts. They are all put in the scene."""
    scene, found = bpy.context.scene, {}
    objects = [obj for obj in bpy.data.objects if BAKED not in obj]
    armatures = [obj for obj in objects if obj.type == "ARMATURE"]
    for armature in armatures:
        parts = [p for p in parts_of(armature, objects) if p.type not in ("CAMERA", "LIGHT")]
        spare = in_render(scene, armature, parts).spare
        shown = [part for part in parts if part.type in SURFACES and part not in spare]
        finest = [part for part in shown if not _COARSER.search(part.name)] or shown
        if finest:
            found[armature] = [part for part in parts if part in finest or part not in shown]
            for part in found[armature]:
                part.hide_render = part.hide_viewport = part in spare
    if not found:
        raise AuthoringError(
            "It has an armature but no mesh on it, so it is an animation."
            if armatures
            else "It has no armature. Rig it first."
        )
    held = {part for parts in found.values() for part in parts}  # such as a rigged bow
    found = {armature: parts for armature, parts in found.items() if armature not in held}
    for obj in (*found, *held):
        if obj.name not in scene.collection.objects:
            scene.collection.objects.link(obj)
    bpy.context.view_layer.update()
    return found


def stand_up(armature: Any, parts: list[Any]) -> tuple[Fit, str]:
    """At rest, in metres, upright and facing -Y. Returns its fit, and a note of any scaling."""
    _put_at_rest(armature, parts)
    scale = scale_of(armature) * bpy.context.scene.unit_settings.scale_length
    rig = read_rig(armature, [part for part in parts if not part.hide_render])
    if not len(rig.skin):
        raise AuthoringError("None of its meshes is skinned to its armature.")
    faults = []
    # Bones with unknown names are found by their structure, which takes knowing what is up.
    for angle, axis in ((0, "X"), (90, "X"), (180, "X"), (90, "Y"), (90, "X"), (180, "X")):
        armature.matrix_basis = (
            Matrix.Rotation(math.radians(angle), 4, axis) @ armature.matrix_basis
        )
        try:
            fit = _fit(armature, rig, scale)
            break
        except AuthoringError as error:
            faults.append(error)
    else:
        raise faults[0]
    factor, note = likely_scale(fit.physique.skeleton.height)
    matrix = np.eye(4)
    matrix[:3, :3] = fit.axes * scale * factor
    matrix[:3, 3] = -factor * np.append(fit.pivots[0, :2], fit.in_body(rig.skin)[:, 2].min())
    armature.matrix_basis = Matrix(matrix.tolist())
    bpy.context.view_layer.update()
    return _fit(armature, rig, scale * factor), note


def _fit(armature: Any, rig: Any, scale: float) -> Fit:
    bones = bone_map(bpy.context.scene, armature, rig)
    if missing := [label(joint) for joint in REQUIRED if joint not in bones]:
        named = ", ".join(missing[:3]) + " and more" * (len(missing) > 3)
        raise AuthoringError(f"No bone was found for {named}. If it is a person: {_BY_HAND}")
    if not stands(rig, bones, 0.25):
        raise AuthoringError("It does not rest standing on two legs, with its left on its left.")
    return fit_rig(rig, bones, scale)


def _put_at_rest(armature: Any, parts: list[Any]) -> None:
    """With no animation and no parent, and carrying all its parts."""
    shapes = [getattr(part.data, "shape_keys", None) for part in parts]
    for owner in filter(None, (armature, *parts, *shapes)):
        if data := owner.animation_data:
            data.use_tweak_mode, data.action = False, None
            for track in list(data.nla_tracks):
                data.nla_tracks.remove(track)
        owner.asset_clear()
    armature.data.pose_position = "POSE"
    armature.hide_viewport = armature.hide_render = False
    for bone in armature.pose.bones:
        bone.matrix_basis, bone.custom_shape = Matrix(), None
    bpy.context.view_layer.update()
    world = armature.matrix_world.copy()
    for part in [each for each in parts if each.parent != armature and each.parent not in parts]:
        place = part.matrix_world.copy()
        if not part.constraints:
            part.parent, part.parent_type = armature, "OBJECT"
            part.matrix_parent_inverse = (
                world.inverted_safe() @ place @ part.matrix_basis.inverted_safe()
            )
    armature.parent, armature.matrix_basis = None, world
    armature.constraints.clear()
    bpy.context.view_layer.update()
