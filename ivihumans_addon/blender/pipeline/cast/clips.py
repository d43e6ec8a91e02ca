"""Reading any action, on any humanoid armature, as a clip."""

import math
from collections.abc import Hashable
from typing import Any, NamedTuple

import bpy
import numpy as np

from ....core.arrays import Array
from ....core.motion import rotations
from ....core.motion.clips import Clip, clip_of
from ....core.motion.pose import Poses
from ....core.motion.rigs.fitting import Fit
from ....core.motion.rigs.mapping import check_map
from ....core.motion.rigs.naming import is_rigify, rigify_map
from ....core.motion.rigs.source import STUDIED, source_of
from ....core.motion.rigs.t_pose import motion_frames, watched_bones
from ....core.problems import AuthoringError
from ...base.animation_data import curves_by_slot, curves_played_by
from ...base.keyframes.curves import assign_action
from ...base.keyframes.overriding import mute_drivers
from ...base.restoring import go_to_frame
from ...base.units import timeline, unit_scale
from ..rigs.armatures import bone_map, matrices_of, parent_space, parts_of, scale_of
from ..rigs.clip_owners import _keyed_bones, likeliest_rig
from ..rigs.duplicating import duplicate
from ..rigs.settings import bake_settings
from .characters import read_body

LONGEST_CLIP = 10_000  # frames
_FEWEST_SAMPLES = 64


def _best_slot(action: Any, bones: set[str]) -> Any:
    curves = curves_by_slot(action)
    return max(curves, key=lambda slot: len(bones & _keyed_bones(curves[slot])))


def sample_bones(armature: Any, action: Any, frames: Array) -> tuple[Array, Array]:
    """(n, b, 4, 4) the bones, constraints and all, from a copy that plays only this action.

    And (n, 4, 4) where the action puts the object.
    """
    workshop = bpy.data.scenes.new("IViHumans Clip")
    # What the bones reach for must come along, since a bake may have taken the original away.
    targets = [part for part in parts_of(armature, bpy.data.objects) if part.type == "EMPTY"]
    copies = duplicate([armature, *targets], [armature], workshop.collection)
    try:
        copy = copies[armature]
        copy.data.pose_position, copy.hide_viewport = "POSE", False
        data = copy.animation_data or copy.animation_data_create()
        data.use_tweak_mode = data.use_nla = False
        for track in data.nla_tracks:
            track.is_solo = False
        data.action_blend_type, data.action_influence = "REPLACE", 1
        assign_action(data, action, _best_slot(action, set(copy.data.bones.keys())))
        mute_drivers(copy, {(c.data_path, c.array_index) for c in curves_played_by(data)})
        layer: Any = workshop.view_layers[0]
        layer.update()
        for bone in copy.pose.bones:
            bone.matrix_basis.identity()
        samples, places = [], []
        for frame in frames:
            go_to_frame(workshop, frame)
            samples.append(matrices_of(copy.evaluated_get(layer.depsgraph).pose.bones, "matrix"))
            places.append(_placed(copy, action, layer.depsgraph))
        order = [copy.pose.bones.find(bone.name) for bone in armature.data.bones]
        return np.array(samples)[:, order], np.array(places)
    finally:
        bpy.data.batch_remove([workshop, *copies.values()])


def _placed(obj: Any, action: Any, depsgraph: Any) -> Array:
    """(4, 4) to the world, by this action alone. It may have a slot for a parent too."""
    plays = obj.animation_data and obj.animation_data.action == action
    basis = np.array((obj.evaluated_get(depsgraph) if plays else obj).matrix_basis, np.float64)
    if not obj.parent or obj.parent_type != "OBJECT":
        return parent_space(obj) @ basis
    return _placed(obj.parent, action, depsgraph) @ np.array(obj.matrix_parent_inverse) @ basis


def _body_motion(bones: Array, places: Array) -> tuple[Array, Array | None]:
    """The bones with their object's motion, in the armature's units, and up if that is known."""
    turns = rotations.to_matrix(rotations.from_matrix(places[:, :3, :3]))
    moves = np.tile(np.eye(4), (len(places), 1, 1))
    moves[:, :3, :3] = turns
    moves[:, :3, 3] = (places - places[0])[:, :3, 3] / np.linalg.norm(places[0, :3, 0])
    if np.ptp(turns, axis=0).max() > 1e-4:
        return moves[:, None] @ bones, rotations.Z
    # An object that never turns may have been left lying any way.
    return (np.linalg.inv(moves[0]) @ moves)[:, None] @ bones, None


class Sampled(NamedTuple):
    fit: Fit  # of the body that it was made for
    poses: Poses
    seconds: float


def read_action(scene: bpy.types.Scene, action: Any, armature: Any) -> Sampled:
    first, last = action.frame_range
    last = max(last, first + 1)
    if last - first > LONGEST_CLIP:
        raise AuthoringError(
            f"Action '{action.name}' is longer than {LONGEST_CLIP} frames. "
            "Give it a Manual Frame Range round the part to use."
        )
    rig = read_body(scene, armature, parts_of(armature, bpy.data.objects))
    bones = rigify_map(rig, False) if is_rigify(rig) else bone_map(scene, armature, rig)
    check_map(rig, bones)
    fps, watched = timeline(scene).fps, watched_bones(bones)
    frames = np.linspace(first, last, round(last - first) + 1)
    matrices, up = _body_motion(*sample_bones(armature, action, frames))
    points, chosen = matrices[..., :3, 3][:, watched], action.use_frame_range
    kept = motion_frames(points, rig.heads[watched], 1 / fps, acted=not chosen)
    frames, matrices = frames[kept], matrices[kept]
    if len(frames) <= _FEWEST_SAMPLES:
        frames = np.linspace(frames[0], frames[-1], _FEWEST_SAMPLES + 1)
        matrices, up = _body_motion(*sample_bones(armature, action, frames))
    scale = scale_of(armature) * unit_scale(scene)
    source = source_of(rig, bones, scale, matrices[:: math.ceil(len(frames) / STUDIED)], up)
    return Sampled(source.fit, source.poses(matrices), max(frames[-1] - frames[0], 1) / fps)


class ClipLibrary:
    """Reads each action once for a whole bake."""

    def __init__(self, scene: bpy.types.Scene) -> None:
        self.scene = scene
        self.made: dict[Hashable, Any] = {}  # from the actions, and from motion libraries
        self._clips: dict[tuple[Any, ...], Sampled] = {}

    def read(self, stored: Any, agent: Any) -> Clip:
        fit, poses, seconds = read = self.sampled(stored, agent)
        if id(read) not in self.made:
            self.made[id(read)] = clip_of(fit.physique, poses, seconds)
        return self.made[id(read)]

    def sampled(self, stored: Any, agent: Any) -> Sampled:
        if not stored.action:
            raise AuthoringError(f"Agent '{agent.name}' has a clip with no action. Choose one.")
        key = stored.action, stored.rig, bake_settings(agent).rig
        if key not in self._clips:
            if not (armature := likeliest_rig(stored, key[2])):
                whose = (
                    f"armature '{stored.rig.name}'" if stored.rig else "any armature in the file"
                )
                raise AuthoringError(
                    f"Action '{stored.action.name}' does not animate the bones of {whose}. "
                    "Import the armature that it was made for, and choose that as Made for Rig."
                )
            self._clips[key] = read_action(self.scene, stored.action, armature)
        return self._clips[key]
