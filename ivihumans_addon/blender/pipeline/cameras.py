"""Find the author's camera for each frame, ignoring those that a bake has bound."""

from typing import Any

import bpy

from .feature import Cuts, features


def own_camera(scene: bpy.types.Scene, frame: float) -> Any:
    cuts = Cuts([marker for marker in scene.timeline_markers if marker.camera], scene.camera)
    for feature in features():
        cuts = feature.unbaked_cuts(scene, cuts)
    if not cuts.markers:
        return cuts.camera
    passed = [marker for marker in cuts.markers if marker.frame <= frame]
    frames = {marker.frame: marker.camera for marker in passed or cuts.markers}
    return frames[max(frames) if passed else min(frames)]


def own_cuts(scene: bpy.types.Scene) -> list[int]:
    """The frames at which the author has another camera take over."""
    frames = sorted({marker.frame for marker in scene.timeline_markers if marker.camera})
    return [at for at in frames if own_camera(scene, at) != own_camera(scene, at - 1)]


def own_cameras(scene: bpy.types.Scene) -> list[Any]:
    cameras = (own_camera(scene, frame) for frame in (scene.frame_start, *own_cuts(scene)))
    return list(filter(None, cameras))
