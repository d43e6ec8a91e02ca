"""Convert an animation to curves for an armature, its meshes and their shape keys."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from bpy.utils import escape_identifier

from ....core.arrays import Array
from ....core.motion import rotations
from ....core.motion.face_names import arkit_keys
from ....core.motion.keys import Keys, reduce_channels
from ....core.motion.performer import Animation
from ....core.motion.pose import EYES, FEET, LOWER_LEGS, TOES, UPPER_LEGS
from ....core.motion.rigs.fitting import Fit
from ....core.motion.rigs.naming import is_rigify
from ....core.motion.rigs.retarget import to_bones
from ....core.motion.skeleton import BODY_JOINTS, PARTS, Part
from ....core.world.scenery import transformed
from ...base.animation_data import baked_action
from ...base.keyframes.curves import Curve
from ...base.stamps import baked_channels
from .armatures import parent_space

OBJECT_GROUP = "Object Transforms"

# How far a curve may stray: metres, and radians. What stands between the ground and a planted foot
# is held tightest, then what lies between the ground and a hand on its goal.
_PLACE = 0.0006
_TURN = {0: 0.0012} | dict.fromkeys(UPPER_LEGS, 0.0015) | dict.fromkeys(LOWER_LEGS, 0.0025)
_TURN |= dict.fromkeys(FEET, 0.006) | dict.fromkeys((*TOES, *EYES), 0.012)
_UPPER_BODY, _FINGERS, _SHAPE = 0.009, 0.005, 0.02
_ALOFT, _ON_GOAL = 4.0, 0.4  # factors

# Rigify's switches, set so that each FK control simply follows the one before it.
_RIGIFY = {"IK_FK": 1, "FK_limb_follow": 0, "neck_follow": 1, "head_follow": 1, "eyes_follow": 1}


@dataclass(frozen=True, eq=False)
class Keyer:
    """Turns samples into curves."""

    frames: Array  # (n,)
    per_frame: int
    tolerance: float  # a factor
    origin: Array  # (3,) metres
    unit_scale: float

    def curves(self, path: str, group: str, samples: Array, within: Array | float) -> list[Curve]:
        """From (n, c) samples, or from one row that is held."""
        if len(samples) == 1:
            return self.constants(path, group, *samples[0])
        keys = reduce_channels(self.frames, samples.T, within * self.tolerance, self.per_frame)
        return [Curve(path, index, group, each) for index, each in enumerate(keys)]

    def constants(self, path: str, group: str, *values: float) -> list[Curve]:
        first = self.frames[0]
        return [
            Curve(path, i, group, Keys.constant(first, value)) for i, value in enumerate(values)
        ]

    def rotation(
        self, prefix: str, mode: str, group: str, turns: Array, within: Array | float
    ) -> list[Curve]:
        """From (n, 4) continuous quaternions, or from one that is held."""
        turns = turns.reshape(-1, 4)
        if mode == "QUATERNION":
            return self.curves(prefix + "rotation_quaternion", group, turns, within / 2)
        if mode == "AXIS_ANGLE":  # Blender normalises the axis
            samples = np.column_stack([2 * np.arccos(np.clip(turns[:, 0], -1, 1)), turns[:, 1:]])
            return self.curves(prefix + "rotation_axis_angle", group, samples, within / 8)
        return self.curves(
            prefix + "rotation_euler", group, rotations.to_euler(turns, mode), within
        )

    def placing(self, obj: Any, positions: Array, turns: Array) -> list[Curve]:
        """An object's curves, from (n, 3) metres from the origin and (n, 4) world rotations."""
        space = parent_space(obj)
        to_parent = np.linalg.inv(space)
        location = transformed((positions + self.origin) / self.unit_scale, to_parent)
        turns = rotations.multiply(rotations.inverse(rotations.from_matrix(space[:3, :3])), turns)
        within = _PLACE / self.unit_scale * float(np.linalg.norm(to_parent[:3, 0]))
        curves = self.curves("location", OBJECT_GROUP, location, within)
        curves += self.rotation("", obj.rotation_mode, OBJECT_GROUP, turns, _TURN[0])
        for name in ("delta_location", "delta_rotation_euler"):
            if any(getattr(obj, name)):
                curves += self.constants(name, OBJECT_GROUP, 0, 0, 0)
        if tuple(obj.delta_rotation_quaternion) != (1, 0, 0, 0):
            curves += self.constants("delta_rotation_quaternion", OBJECT_GROUP, 1, 0, 0, 0)
        return curves

    def unconstrained(self, constraints: Iterable[Any], group: str) -> list[Curve]:
        """Not one that was added on top of the last bake, which is the artist's fix."""
        curves = []
        for each in constraints:
            path, action = each.path_from_id("influence"), baked_action(each.id_data)
            keyed = {path for path, _ in baked_channels(action)} if action else set()
            if path in keyed or path.rpartition("constraints[")[0] + "location" not in keyed:
                curves += self.constants(path, group, 0)
        return curves

    def visibility(self, present: Array) -> list[Curve]:
        if present.all():
            return []
        whole = slice(None, None, self.per_frame)
        keys = Keys.steps(self.frames[whole], ~present[whole])
        return [Curve(path, 0, "Visibility", keys) for path in ("hide_viewport", "hide_render")]


def _bone_path(name: str) -> str:
    return f'pose.bones["{escape_identifier(name)}"]'


def _copied_bone(armature: Any, bone: Any) -> Any:
    """The bone that this one is made to copy outright, if any."""
    for each in bone.constraints:
        copies = each.type == "COPY_TRANSFORMS" and each.enabled and each.target == armature
        if copies and each.owner_space in ("WORLD", "POSE") and each.influence > 0.99:
            return armature.pose.bones.get(each.subtarget)
    return None


def _hierarchy(armature: Any, fit: Fit) -> tuple[dict[int, int], set[str]]:
    """Each mapped bone's leader, and the names of the bones between, which must stay at rest."""
    mapped = {fit.rig.bones[bone] for bone in fit.bones.values()}
    leaders, between = {}, set()
    for name in mapped:
        bone, seen = armature.pose.bones[name].parent, set()
        while bone and bone.name not in mapped and bone.name not in seen:
            seen.add(bone.name)
            bone = _copied_bone(armature, bone) or bone.parent
        leaders[fit.rig.index[name]] = (
            fit.rig.index[bone.name] if bone and bone.name in mapped else -1
        )
        between |= seen
    return leaders, between


def _turn_tolerance(joint: int, motion: Animation) -> Array | float:
    if PARTS[joint] in (Part.LEFT_LEG, Part.RIGHT_LEG):
        aloft = motion.aloft[int(PARTS[joint] == Part.RIGHT_LEG)]
        return _TURN[joint] + (_ALOFT - 1) * _TURN[UPPER_LEGS[0]] * np.sqrt(aloft)
    if joint >= BODY_JOINTS:
        return _FINGERS
    # Where two hands meet, the errors of two bodies add up.
    on_goal = _ON_GOAL * np.where(motion.partnered, 0.4, 1.0)
    return _TURN.get(joint) or _UPPER_BODY * np.where(motion.exact, on_goal, 1.0)


def pose_curves(
    keyer: Keyer, armature: Any, fit: Fit, motion: Animation, foreign: bool
) -> list[Curve]:
    """On a `foreign` rig, whatever else could move the mapped bones is keyed still too."""
    bones, rig = armature.pose.bones, fit.rig
    leaders, between = _hierarchy(armature, fit)
    hinged = {b for b in leaders if not bones[rig.bones[b]].bone.use_inherit_rotation}
    curves: list[Curve] = []
    located = set()
    for joint, index, turns, location in to_bones(fit, motion.poses, leaders, hinged):
        bone = bones[rig.bones[index]]
        within = _turn_tolerance(joint, motion)
        curves += keyer.rotation(
            _bone_path(bone.name) + ".", bone.rotation_mode, bone.name, turns, within
        )
        while joint == 0 and bone.bone.use_connect:  # it cannot move, but its parent can
            bone = bone.parent
        if location is not None:
            axes = bone if bone.bone.use_local_location else bone.parent
            to_axes = rig.rest[rig.index[axes.name], :3, :3] if axes else np.eye(3)
            location = location @ rig.rest[index, :3, :3].T @ to_axes
            path = _bone_path(bone.name) + ".location"
            within = _PLACE * (4 if joint in EYES else 1) / fit.scale
            curves += keyer.curves(path, bone.name, location, within)
            located.add(bone.name)
    if foreign:
        mapped = {rig.bones[index] for index in leaders}
        curves += _stilled(keyer, armature, fit, mapped, between, located)
    return curves


def _stilled(
    keyer: Keyer, armature: Any, fit: Fit, mapped: set[str], between: set[str], located: set[str]
) -> Iterator[Curve]:
    rigify = is_rigify(fit.rig)
    if rigify:
        between = between | {"root", "hips", "chest"}
        between = {name for name in between if not name.startswith(("MCH-", "ORG-", "DEF-"))}
    for bone in armature.pose.bones:
        name, path = bone.name, _bone_path(bone.name)
        for switch in _RIGIFY.keys() & bone.keys() if rigify else ():
            yield from keyer.constants(f'{path}["{switch}"]', name, _RIGIFY[switch])
        if name not in mapped and name not in between:
            reaching = (each for each in bone.constraints if _chain(bone, each) & mapped)
            yield from keyer.unconstrained(reaching, name)
            continue
        if name not in mapped:
            yield from keyer.rotation(
                path + ".", bone.rotation_mode, name, rotations.IDENTITY, 1e-3
            )
        if name not in located:
            yield from keyer.constants(path + ".location", name, 0, 0, 0)
        yield from keyer.constants(path + ".scale", name, 1, 1, 1)
        if name in mapped or not (rigify or _copied_bone(armature, bone)):
            yield from keyer.unconstrained(bone.constraints, name)


def _chain(bone: Any, constraint: Any) -> set[str]:
    """The bones above this one that its constraint turns too."""
    if constraint.type not in ("IK", "SPLINE_IK"):
        return set()
    count = constraint.chain_count - getattr(constraint, "use_tail", True)
    return {
        each.name for each in bone.parent_recursive[: count if constraint.chain_count else None]
    }


def face_shapes(obj: Any) -> dict[str, list[Any]]:
    """A mesh's shape keys that make each of ARKit's shapes."""
    key = obj.data.shape_keys if obj.type == "MESH" else None
    if not key:
        return {}
    found = arkit_keys(tuple(key.key_blocks.keys()))
    return {shape: [key.key_blocks[name] for name in names] for shape, names in found.items()}


def face_curves(keyer: Keyer, obj: Any, motion: Animation) -> list[Curve]:
    shapes, curves = face_shapes(obj), []
    for name, weights in motion.face.items():
        for block in shapes.get(name, ()):
            curves += keyer.curves(block.path_from_id("value"), "Face", weights[:, None], _SHAPE)
    return curves
