"""The cameras of a baked story: those that its scenes name, and the automatic one."""

from itertools import pairwise
from math import ceil, pi
from typing import Any

import bpy
import numpy as np

from ...core.arrays import Array
from ...core.body.keys import reduce_channels
from ...core.story.framing import frame_shot
from ...core.story.journal import table_of
from ...core.take import Take
from ...core.world.clock import STEP
from ..bake.cast import bake_collection
from ..bake.stamps import BAKED
from ..keyframes.curves import Curve, assign_action, new_action, write_curves
from ..restoring import frame_kept
from ..scenery.animated import is_animated
from ..units import timeline, world_matrix
from .settings import story_settings

_MARKER = "Story: "  # begins the name of each timeline marker that a bake adds
FULL_FIGURE = "ivihumans_full_figure"  # on a camera: its automatic twin keeps feet in frame
_AUTOMATIC = "ivihumans_story_camera"


def own_camera(scene: bpy.types.Scene, frame: float) -> Any:
    """The one that the author has film this frame, whatever a bake has bound since."""
    bound = [m for m in scene.timeline_markers if m.camera and not m.name.startswith(_MARKER)]
    if bound:
        passed = [marker for marker in bound if marker.frame <= frame]
        frames = {marker.frame: marker.camera for marker in passed or bound}
        return frames[max(frames) if passed else min(frames)]
    ours = [m.camera for m in scene.timeline_markers if m.name.startswith(_MARKER)]
    is_ours = scene.camera and (scene.camera in ours or _AUTOMATIC in scene.camera)
    return story_settings(scene).own_camera if is_ours else scene.camera


def clear_cameras(scene: bpy.types.Scene) -> None:
    own, markers = own_camera(scene, scene.frame_current), scene.timeline_markers
    for marker in [each for each in markers if each.name.startswith(_MARKER)]:
        markers.remove(marker)
    for obj in [each for each in scene.objects if _AUTOMATIC in each]:
        owners: Any = (obj, obj.data)
        actions = [each.animation_data.action for each in owners if each.animation_data]
        bpy.data.batch_remove([*owners, *(each for each in actions if each and BAKED in each)])
    if scene.camera != own:
        scene.camera = own
    story_settings(scene).own_camera = None


def bake_cameras(scene: bpy.types.Scene, take: Take) -> list[str]:
    clear_cameras(scene)
    settings, scenes, cuts = story_settings(scene), table_of(take, "scenes"), table_of(take, "cuts")
    if not len(scenes) or (settings.camera == "OFF" and not any(scenes["camera"])):
        return []
    if settings.camera == "CUT" and not len(cuts):
        return ["The take was made without Follow and Cut. Simulate again to get that camera."]
    first, fps = take.timeline.frame_start, timeline(scene).fps
    end = first + max(1, round(take.seconds * fps))

    def frame_of(time: float) -> int:
        """The first that shows what was decided at this time."""
        return first + ceil((time + STEP) * fps - 1e-4) if time > 0 else first

    # By first frame: the author's camera, and the eye in metres if the shot is not from there.
    shots: dict[int, tuple[Any, Array | None]] = {}
    if settings.camera == "CUT":
        for time, eye in zip(cuts["time"], cuts["eye"], strict=True):
            shots[frame_of(time) if shots else first] = own_camera(scene, first), eye
    else:
        shots[first] = own_camera(scene, first), None
        for time, _, name in scenes.tolist():
            if name and name not in scene.objects:
                return [f"The story's camera '{name}' is gone or renamed. Simulate again."]
            if name and scene.objects[name] != shots[max(shots)][0]:
                shots[frame_of(time)] = scene.objects[name], None
        shots = {frame: shot for frame, shot in shots.items() if shot[0]}
        if not shots:
            return ["Pan and Zoom needs a camera to stand at. Add one, or choose Follow and Cut."]
    settings.own_camera = own_camera(scene, first)
    for number, (start, stop) in enumerate(pairwise([*shots, max(end, max(shots) + 1)]), 1):
        camera, eye = shots[start]
        if settings.camera != "OFF":
            camera = _automatic(scene, take, np.arange(start, stop), camera, eye, number) or camera
        scene.timeline_markers.new(f"{_MARKER}shot {number}", frame=start).camera = camera
        if number == 1:
            scene.camera = camera
    theirs = [m for m in scene.timeline_markers if m.camera and not m.name.startswith(_MARKER)]
    return [
        f"Marker '{m.name}' switches cameras too, and overrules the story's." for m in theirs[:1]
    ]


def _automatic(
    scene: bpy.types.Scene, take: Take, frames: Array, source: Any, eye: Array | None, number: int
) -> Any:
    """The camera of one shot."""
    scale, render = take.timeline.unit_scale, scene.render
    places = (
        _places(scene, source, frames) if eye is None else np.tile(eye / scale, (len(frames), 1))
    )
    aspect = (
        render.resolution_x * render.pixel_aspect_x / render.resolution_y / render.pixel_aspect_y
    )
    fps = timeline(scene).fps
    times, whole = (frames - take.timeline.frame_start) / fps, source and source.get(FULL_FIGURE)
    framing = frame_shot(take, times, fps, places * scale, aspect, bool(whole))
    if framing is None:
        return None
    camera = _new_camera(scene, source, f"Story Camera {number}")
    pose = np.vstack([places.T, pi / 2 + framing.pitch, 0 * frames, framing.yaw - pi / 2])
    keys = reduce_channels(frames, pose, 5e-4, 1)
    paths = [(path, axis) for path in ("location", "rotation_euler") for axis in range(3)]
    lens = reduce_channels(
        frames, (camera.data.sensor_width / 2 / framing.half_width)[None], 0.02, 1
    )
    camera.location, camera.rotation_euler = pose[:3, 0], pose[3:, 0]
    for owner, curves in (
        (camera, [Curve(*path, "Camera", each) for path, each in zip(paths, keys, strict=True)]),
        (camera.data, [Curve("lens", 0, "Camera", lens[0])]),
    ):
        action = new_action(owner.name, owner)
        action[BAKED] = True
        write_curves(action, curves)
        assign_action(owner.animation_data_create(), action)
    return camera


def _new_camera(scene: bpy.types.Scene, source: Any, name: str) -> Any:
    """With the clipping and the custom properties of the author's."""
    is_camera = source and source.type == "CAMERA"
    data: Any = source.data.copy() if is_camera else bpy.data.cameras.new(name)
    data.animation_data_clear()
    data.name, data.type, data.sensor_fit = name, "PERSP", "HORIZONTAL"
    data.shift_x = data.shift_y = 0.0
    data.dof.use_dof = False
    if not is_camera:
        scale = timeline(scene).unit_scale
        data.clip_start, data.clip_end = 0.1 / scale, 1000 / scale
    camera = bpy.data.objects.new(name, data)
    for key in source.keys() if source else ():
        if not hasattr(camera, key):
            camera[key] = source[key]
    camera[BAKED] = camera[_AUTOMATIC] = True
    bake_collection(scene).objects.link(camera)
    return camera


def _places(scene: bpy.types.Scene, camera: Any, frames: Array) -> Array:
    """(n, 3) in Blender units."""
    if not is_animated(camera):
        return np.tile(world_matrix(camera).translation, (len(frames), 1))
    places = []
    with frame_kept(scene):
        for frame in frames.tolist():
            scene.frame_set(frame)
            places.append(tuple(world_matrix(camera).translation))
    return np.array(places)
