"""Reading any action, on any humanoid armature, as a clip."""

import re
from typing import Any

import bpy
import numpy as np

from ...core.arrays import Array
from ...core.body.clips import Clip, Repertoire, clip_of, loop_of, stride_of
from ...core.body.pose import Physique
from ...core.body.rigs.fitting import fit_rig
from ...core.body.rigs.naming import is_rigify, rigify_map
from ...core.body.rigs.retarget import from_bones
from ...core.chance import random_stream
from ...core.problems import AuthoringError
from ..keyframes.actions import curves_by_slot, curves_in
from ..keyframes.curves import assign_action
from ..restoring import go_to_frame
from ..units import timeline, unit_scale
from .armatures import bone_map, matrices_of, parts_of, read_rig, scale_of
from .settings import bake_settings
from .stamps import BAKED

LONGEST_CLIP = 10_000  # frames
_BONE = re.compile(r'pose\.bones\["((?:[^"\\]|\\.)*)"\]')


def _keyed_bones(curves: Any) -> set[str]:
    matches = (_BONE.match(curve.data_path) for curve in curves)
    return {bpy.utils.unescape_identifier(match[1]) for match in matches if match}


def likeliest_rig(stored: Any, character: Any) -> Any:
    """The armature that a stored clip's action was made for, or None."""
    action, keyed = stored.action, _keyed_bones(curves_in(stored.action))

    def claim(obj: Any) -> tuple[int, bool, bool, bool]:
        data = obj.animation_data
        users = [data, *(s for track in data.nla_tracks for s in track.strips)] if data else []
        plays = any(user.action == action for user in users)
        return (
            len(keyed.intersection(obj.data.bones.keys())),
            plays,
            BAKED not in obj,
            obj == character,
        )

    armatures = (
        [stored.rig] if stored.rig else [o for o in bpy.data.objects if o.type == "ARMATURE"]
    )
    best = max(armatures, key=claim, default=None)
    return best if best and 2 * claim(best)[0] > len(keyed) else None


def _best_slot(action: Any, bones: set[str]) -> Any:
    curves = curves_by_slot(action)
    return max(curves, key=lambda slot: len(bones & _keyed_bones(curves[slot])))


def sample_bones(armature: Any, action: Any, frames: Array) -> Array:
    """(n, b, 4, 4) the bones, constraints and all, from a copy that plays only this action."""
    workshop = bpy.data.scenes.new("IViHumans Clip")
    copy = armature.copy()
    rested = copy.data = armature.data.copy()
    try:
        rested.pose_position = "POSE"
        copy.parent, copy.hide_viewport = None, False
        workshop.collection.objects.link(copy)
        data = copy.animation_data or copy.animation_data_create()
        data.use_tweak_mode = data.use_nla = False
        data.action_blend_type, data.action_influence = "REPLACE", 1
        assign_action(data, action, _best_slot(action, set(rested.bones.keys())))
        layer: Any = workshop.view_layers[0]
        layer.update()
        for bone in copy.pose.bones:
            bone.matrix_basis.identity()
        samples = []
        for frame in frames:
            go_to_frame(workshop, frame)
            samples.append(matrices_of(copy.evaluated_get(layer.depsgraph).pose.bones, "matrix"))
        order = [copy.pose.bones.find(bone.name) for bone in armature.data.bones]
        return np.array(samples)[:, order]
    finally:
        bpy.data.batch_remove([workshop, copy, rested])


class ClipLibrary:
    """Reads each action once for a whole bake."""

    def __init__(self, scene: bpy.types.Scene) -> None:
        self.scene = scene
        self._clips: dict[tuple[Any, ...], tuple[Clip, Physique]] = {}

    def read(self, stored: Any, agent: Any) -> tuple[Clip, Physique]:
        """The clip, and the body that it was made for."""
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
                    "Import the armature that it was made for, and choose that as Made For."
                )
            self._clips[key] = self._read(stored.action, armature)
        return self._clips[key]

    def _read(self, action: Any, armature: Any) -> tuple[Clip, Physique]:
        first, last = action.frame_range
        last = max(last, first + 1)
        if last - first > LONGEST_CLIP:
            raise AuthoringError(
                f"Action '{action.name}' is longer than {LONGEST_CLIP} frames. "
                "Give it a Manual Frame Range round the part to use."
            )
        rig = read_rig(armature, parts_of(armature, bpy.data.objects))
        bones = rigify_map(rig, False) if is_rigify(rig) else bone_map(self.scene, armature, rig)
        fit = fit_rig(rig, bones, scale_of(armature) * unit_scale(self.scene))
        frames = np.linspace(first, last, max(round(last - first), 64) + 1)
        poses = from_bones(fit, sample_bones(armature, action, frames))
        return clip_of(fit.physique, poses, (last - first) / timeline(self.scene).fps), fit.physique

    def for_role(self, stored: Any, agent: Any) -> Any:
        """A stride of a walk or a run, and a loop of any other."""
        clip, physique = self.read(stored, agent)
        strides = stored.role in ("WALK", "RUN")
        return stride_of(clip, physique, stored.action.name) if strides else loop_of(clip)

    def repertoire(self, agent: Any, agent_id: int, gestures: dict[str, Clip]) -> Repertoire:
        """Where several clips have one use, each member of a crowd draws its own."""
        by_role: dict[str, list[Any]] = {}
        for stored in bake_settings(agent).clips:
            by_role.setdefault(stored.role, []).append(stored)
        chosen = {}
        for role, options in by_role.items():
            stored = options[random_stream(agent_id, role).integers(len(options))]
            chosen[role.lower()] = self.for_role(stored, agent)
        return Repertoire(**chosen, gestures=gestures)
