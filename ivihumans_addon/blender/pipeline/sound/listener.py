"""Read where the camera is at each frame, through its cuts, without playing the whole scene."""

from collections.abc import Sequence
from typing import Any

import bpy
import numpy as np

from ....core.arrays import Array
from ....core.sound.mixing import Ears, frames_in
from ....core.sound.score import Score
from ...base.units import in_metres, timeline
from .settings import sound_settings


def ears_for(scene: Any, scores: Sequence[Score]) -> list[Ears | None]:
    """None where there is no camera, or sound is not placed."""
    clock, settings = timeline(scene), sound_settings(scene)
    # As Blender does, it passes over a camera that is disabled in renders.
    markers = (each for each in scene.timeline_markers if each.camera)
    cuts = {each.frame: each.camera for each in markers if not each.camera.hide_render}
    cuts = dict(sorted(cuts.items())) or {0: scene.camera}
    if not (scores and settings.spatial and all(cuts.values())):
        return [None] * len(scores)
    spans = [each.frame + np.arange(frames_in(each, clock.fps)) for each in scores]
    frames = np.unique(np.concatenate(spans))
    shots = np.maximum(np.searchsorted(list(cuts), frames, "right") - 1, 0)
    matrices = np.empty((len(frames), 4, 4))
    for shot, camera in enumerate(cuts.values()):
        if (rows := shots == shot).any():
            matrices[rows] = _matrices(camera, frames[rows], clock.unit_scale)
    poses = np.stack([matrices[:, :3, 3], matrices[:, :3, 0]], axis=1)
    poses[:, 1] /= np.maximum(np.linalg.norm(poses[:, 1], axis=1, keepdims=True), 1e-12)
    poses = np.nan_to_num(poses).round(3) + 0.0  # with no minus zero, for a digest
    return [
        Ears(clock.fps, settings.full_within, poses[np.searchsorted(frames, at)]) for at in spans
    ]


def _is_still(obj: Any) -> bool:
    is_led = obj.animation_data or obj.constraints or obj.rigid_body
    return not is_led and (not obj.parent or (obj.parent.type == "EMPTY" and _is_still(obj.parent)))


def _matrices(camera: Any, frames: Array, scale: float) -> Array:
    """In a scene of its own, Blender evaluates only what the camera depends on."""
    if _is_still(camera):
        return in_metres(_unled(camera), scale)
    workshop: Any = bpy.data.scenes.new("IViHumans Listener")
    follower: Any = bpy.data.objects.new("IViHumans Listener", None)
    try:
        follower.constraints.new("COPY_TRANSFORMS").target = camera
        workshop.collection.objects.link(follower)
        matrices = []
        for frame in frames.tolist():
            workshop.frame_set(frame)
            followed = follower.evaluated_get(workshop.view_layers[0].depsgraph)
            matrices.append(in_metres(followed.matrix_world, scale))
        return np.array(matrices)
    finally:
        bpy.data.objects.remove(follower)
        bpy.data.scenes.remove(workshop)


def _unled(obj: Any) -> Any:
    """Its own `matrix_world` is stale just after a script has moved it."""
    if obj.parent is None:
        return obj.matrix_basis
    return _unled(obj.parent) @ obj.matrix_parent_inverse @ obj.matrix_basis
