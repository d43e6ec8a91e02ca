"""Reading an armature: its bones, its meshes, and the map of its bones to joints."""

from typing import Any, NamedTuple

import bpy
import numpy as np

from ....core.arrays import Array
from ....core.motion.rigs.fitting import Fit, fit_rig
from ....core.motion.rigs.mapping import label, map_bones
from ....core.motion.rigs.rig import BoneMap, Rig
from ....core.motion.rigs.standing import stands
from ....core.motion.skeleton import JOINTS
from ....core.problems import AuthoringError
from ....core.world.scenery import transformed
from ...base.animation_data import curves_played_by
from ...base.keyframes.layering import value_before
from ...base.stamps import BAKED
from ...base.versions import claim
from .settings import bake_settings

Object = bpy.types.Object

SURFACES = ("MESH", "CURVE", "SURFACE", "FONT")
_HOLDING = ("CHILD_OF", "COPY_TRANSFORMS", "COPY_LOCATION", "ARMATURE")


def is_skinned_to(obj: Any, armature: Object) -> bool:
    return any(each.type == "ARMATURE" and each.object == armature for each in obj.modifiers)


class Grip(NamedTuple):
    holder: Object
    bone: str
    carries: bool  # An Armature constraint follows the bones, but not their object.


def _varies(obj: Any, path: str) -> bool:
    """By the author's keys, in its active action or under the bake's."""
    data = obj.animation_data
    users = [data, *(strip for track in data.nla_tracks for strip in track.strips)] if data else []
    own = (user for user in users if user.action and BAKED not in user.action)
    curves = (curve for user in own for curve in curves_played_by(user) if curve.data_path == path)
    return len({key.co.y for curve in curves for key in curve.keyframe_points}) > 1


def holding(obj: Any) -> Grip | None:
    """What holds this object by a constraint, if anything."""
    grips = [
        (constraint, each)
        for constraint in obj.constraints
        if constraint.type in _HOLDING and constraint.enabled
        for each in getattr(constraint, "targets", [constraint])
        # A lamp that merely follows someone is no prop, and nor is a camera.
        if each.target
        and (each.subtarget or obj.type in SURFACES or constraint.type != "COPY_LOCATION")
    ]
    if not grips or obj.type == "CAMERA":
        return None
    constraint, grip = max(grips, key=lambda pair: pair[0].influence)
    path = constraint.path_from_id("influence")
    if len(grips) == 1 and _varies(obj, path):  # It is picked up or put down on the way.
        return None
    held = Grip(grip.target, grip.subtarget, constraint.type != "ARMATURE")
    return held if value_before(obj, path) > 0.5 else None


def parts_of(armature: Object, among: Any) -> list[Object]:
    """What goes with an armature: its meshes, and whatever it or they carry, however attached."""

    def belongs(obj: Object | None, seen: tuple[Object, ...] = ()) -> bool:
        if obj is None or obj in seen or obj == armature:
            return obj == armature
        if is_skinned_to(obj, armature) or belongs(obj.parent, (*seen, obj)):
            return True
        held = BAKED not in obj and holding(obj)  # A bake's colliders are no props.
        return bool(held and belongs(held.holder, (*seen, obj)))

    return [obj for obj in among if obj != armature and belongs(obj)]


def parent_space(obj: Any) -> Array:
    """(4, 4) from the space of an object's location to the world."""
    if not obj.parent:
        return np.eye(4)
    if obj.parent_type == "OBJECT":
        return unconstrained_matrix(obj.parent) @ np.array(obj.matrix_parent_inverse, np.float64)
    return np.array(obj.matrix_world @ obj.matrix_basis.inverted_safe(), np.float64)


def unconstrained_matrix(obj: Object) -> Array:
    """(4, 4) to the world by its own channels and its parents', which need no evaluation."""
    return parent_space(obj) @ np.array(obj.matrix_basis, np.float64)


def _floats(collection: Any, name: str, *shape: int) -> Array:
    values = np.empty((len(collection), *shape), np.float32)
    collection.foreach_get(name, values.ravel())
    return values.astype(np.float64)


def matrices_of(bones: Any, name: str) -> Array:
    return _floats(bones, name, 4, 4).transpose(0, 2, 1)


def read_rig(armature: Any, parts: list[Any]) -> Rig:
    bones = armature.data.bones
    index = {bone.name: number for number, bone in enumerate(bones)}
    meshes = [obj for obj in parts if obj.type == "MESH" and is_skinned_to(obj, armature)]
    to_armature = np.linalg.pinv(unconstrained_matrix(armature))
    skin = [
        transformed(_floats(obj.data.vertices, "co", 3), to_armature @ unconstrained_matrix(obj))
        for obj in meshes
    ]
    groups = {group.name for obj in meshes for group in obj.vertex_groups}
    return Rig(
        armature.name,
        tuple(index),
        tuple(index[bone.parent.name] if bone.parent else -1 for bone in bones),
        matrices_of(bones, "matrix_local"),
        _floats(bones, "tail_local", 3),
        np.concatenate([np.empty((0, 3)), *skin]),
        frozenset(index[name] for name in groups & index.keys()),
    )


def stored_map(scene: bpy.types.Scene, armature: Object) -> Any:
    return next((each for each in bake_settings(scene).maps if each.rig == armature), None)


def _automatic_map(armature: Object, rig: Rig) -> BoneMap:
    turn = unconstrained_matrix(armature)[:3, :3]
    up = np.abs(turn[2]).argmax()
    upright = np.roll(np.eye(3), 2 - up, axis=0) * np.sign(turn[2, up] or 1)
    upright[0] *= np.linalg.det(upright)
    return map_bones(rig, upright)


def bone_map(scene: bpy.types.Scene, armature: Object, rig: Rig) -> BoneMap:
    """The author's corrected map if there is one, and otherwise the automatic one."""
    if not (stored := stored_map(scene, armature)):
        return _automatic_map(armature, rig)
    for entry in stored.joints:
        if entry.bone and entry.bone not in rig.index:
            raise AuthoringError(
                f"Armature '{armature.name}' has no bone '{entry.bone}' for {label(entry.name)}. "
                "Choose another under Agents > Body > Bones."
            )
    return {entry.name: rig.index[entry.bone] for entry in stored.joints if entry.bone}


def store_automatic_map(scene: bpy.types.Scene, armature: Object) -> Any:
    """List the automatic map for the author to correct, in place of any earlier list."""
    claim(scene)
    rig = read_rig(armature, parts_of(armature, bpy.data.objects))
    found = _automatic_map(armature, rig)
    stored = stored_map(scene, armature) or bake_settings(scene).maps.add()
    stored.rig = armature
    stored.joints.clear()
    for joint in JOINTS:
        entry = stored.joints.add()
        entry.name, entry.bone = joint, rig.bones[found[joint]] if joint in found else ""
    return stored


def scale_of(armature: Any) -> float:
    """Blender units in one of the armature's, leaving out what a bake scaled it by."""
    own = np.array(armature.scale) * value_before(armature, "delta_scale")
    space = parent_space(armature)[:3, :3]
    sizes = np.abs(own) * np.linalg.norm(space, axis=0)
    if np.linalg.det(space) * own.prod() < 0:  # applying that scale would swap left and right
        raise AuthoringError(
            f"Armature '{armature.name}' is mirrored. Make its Scale positive, and its parents'."
        )
    if not sizes.min() or np.ptp(sizes) > 0.005 * sizes.max():
        raise AuthoringError(
            f"Armature '{armature.name}' is scaled unevenly. "
            "Apply its scale (Object > Apply > Scale)."
        )
    return float(sizes.mean())


def fit_character(
    scene: bpy.types.Scene,
    armature: Object,
    rig: Rig,
    unit_scale: float,
    height: float | None,
    size: float = 1.0,
) -> "Fit":
    """At its own size times a factor, or scaled to a height."""
    bones, scale = bone_map(scene, armature, rig), scale_of(armature) * unit_scale * size
    fit = fit_rig(rig, bones, scale)
    if not stands(rig, bones, 0.25):
        raise AuthoringError(
            f"Armature '{armature.name}' does not rest standing, with its feet forwards and its "
            "left on its left. Pose it so and use Pose > Apply > Apply Pose as Rest Pose, "
            "or check the bones under Agents > Body > Bones."
        )
    own = fit.physique.skeleton.height
    if height is not None:
        return fit_rig(rig, bones, scale * height / own)
    if not 0.3 <= own <= 6:
        raise AuthoringError(
            f"Armature '{armature.name}' is {own:.3g} m tall. "
            "Scale it, or turn on Match Height under Agents > Body."
        )
    return fit
