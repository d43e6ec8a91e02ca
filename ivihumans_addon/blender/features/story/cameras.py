"""The cameras of a baked story: those that its scenes name, and the automatic one."""

import json
from itertools import pairwise
from math import ceil, pi
from typing import Any

import bpy
import numpy as np

from ....core.arrays import Array
from ....core.motion.keys import reduce_channels
from ....core.story.framing import frame_shot
from ....core.story.journal import table_of
from ....core.take import Take
from ....core.world.clock import STEP
from ...base.keyframes.curves import Curve
from ...base.keyframes.layering import cover
from ...base.restoring import frame_kept
from ...base.stamps import BAKED, FULL_FIGURE, ROLE
from ...base.units import timeline, world_matrix
from ...pipeline.cameras import own_camera
from ...pipeline.feature import Cuts
from ...pipeline.keeping.ledger import give_role
from ...pipeline.keeping.renewing import renew_all
from ...pipeline.scenery.animated import is_animated
from .settings import story_settings

_MARKER = "Story: "  # begins the name of each timeline marker that a bake adds
_AUTOMATIC = "ivihumans_story_camera"
_CUTS = "ivihumans_story_cuts"  # on the scene, by marker: how the bake set it, and any change to it

Shots = dict[int, tuple[Any, Array | None]]


def without_baked_cuts(scene: bpy.types.Scene, cuts: Cuts) -> Cuts:
    ours = [marker for marker in cuts.markers if marker.name.startswith(_MARKER)]
    camera = cuts.camera
    if camera and (camera in [marker.camera for marker in ours] or _is_automatic(camera)):
        camera = story_settings(scene).own_camera
    return Cuts([marker for marker in cuts.markers if marker not in ours], camera)


def _is_automatic(camera: Any) -> bool:
    return _AUTOMATIC in camera and bool(camera.get(ROLE, True))  # a duplicate loses its role


def _unbind(scene: bpy.types.Scene) -> None:
    """Remove the bake's markers, noting those that the author has moved or bound otherwise."""
    own, markers = own_camera(scene, scene.frame_current), scene.timeline_markers
    cuts = json.loads(scene.get(_CUTS, "{}"))
    for marker in [each for each in markers if each.name.startswith(_MARKER)]:
        if cut := cuts.get(marker.name):
            cut["shift"] = marker.frame - cut["frame"]
            camera = marker.camera.name if marker.camera else ""
            cut["instead"] = "" if camera == cut["camera"] else camera
        markers.remove(marker)
    scene.pop(_CUTS, None)
    if changed := {name: cut for name, cut in cuts.items() if cut["shift"] or cut["instead"]}:
        scene[_CUTS] = json.dumps(changed)
    if scene.camera != own:
        scene.camera = own
    story_settings(scene).own_camera = None


def _bind(scene: bpy.types.Scene, cameras: dict[int, Any]) -> None:
    """A marker for each camera, by its first frame."""
    cuts = json.loads(scene.get(_CUTS, "{}"))
    for number, (frame, camera) in enumerate(cameras.items(), 1):
        cut = cuts.setdefault(name := f"{_MARKER}shot {number}", {"shift": 0, "instead": ""})
        cut |= {"frame": frame, "camera": camera and camera.name}
        marker = scene.timeline_markers.new(name, frame=frame + cut["shift"])
        marker.camera = scene.objects.get(cut["instead"], camera)
        if number == 1:
            scene.camera = marker.camera
    scene[_CUTS] = json.dumps(cuts)


def clear_cameras(scene: bpy.types.Scene) -> None:
    _unbind(scene)
    renew_all(scene, "Camera", [])


def bake_cameras(scene: bpy.types.Scene, take: Take) -> list[str]:
    _unbind(scene)
    shots, notes = _shots(scene, take)
    if not shots:
        renew_all(scene, "Camera", [])
        return notes
    settings, first = story_settings(scene), take.timeline.frame_start
    end = max(first + round(take.seconds * timeline(scene).fps), max(shots) + 1)
    settings.own_camera = own_camera(scene, first)
    framed = {}
    for number, (start, stop) in enumerate(pairwise([*shots, end]), 1):
        frames = np.arange(start, stop)
        if settings.camera != "OFF" and (
            own := _automatic(scene, take, frames, *shots[start], number)
        ):
            framed[start] = own
    cameras = {start: camera for start, (camera, _) in shots.items()}
    kept = renew_all(scene, "Camera", [camera for camera, _, _ in framed.values()])
    for camera, (start, (_, moves, zooms)) in zip(kept, framed.items(), strict=True):
        cameras[start] = camera
        cover(camera, moves)
        cover(camera.data, zooms)
    _bind(scene, cameras)
    theirs = [m for m in scene.timeline_markers if m.camera and not m.name.startswith(_MARKER)]
    return [
        f"Marker '{m.name}' switches cameras too, and overrules the story's." for m in theirs[:1]
    ]


def _shots(scene: bpy.types.Scene, take: Take) -> tuple[Shots, list[str]]:
    """By first frame: the author's camera, and the eye in metres if the shot is not from there."""
    settings, scenes, cuts = story_settings(scene), table_of(take, "scenes"), table_of(take, "cuts")
    if not len(scenes) or (settings.camera == "OFF" and not any(scenes["camera"])):
        return {}, []
    if settings.camera == "CUT" and not len(cuts):
        return {}, ["The take was made without Follow and Cut. Simulate again to get that camera."]
    first, fps = take.timeline.frame_start, timeline(scene).fps

    def frame_of(time: float) -> int:
        """The first that shows what was decided at this time."""
        return first + ceil((time + STEP) * fps - 1e-4) if time > 0 else first

    shots: Shots = {}
    if settings.camera == "CUT":
        for time, eye in zip(cuts["time"], cuts["eye"], strict=True):
            shots[frame_of(time) if shots else first] = own_camera(scene, first), eye
    else:
        shots[first] = own_camera(scene, first), None
        for time, _, name in scenes.tolist():
            if name and name not in scene.objects:
                return {}, [f"The story's camera '{name}' is gone or renamed. Simulate again."]
            if name and scene.objects[name] != shots[max(shots)][0]:
                shots[frame_of(time)] = scene.objects[name], None
        shots = {frame: shot for frame, shot in shots.items() if shot[0]}
        if not shots:
            return {}, [
                "Pan and Zoom needs a camera to stand at. Add one, or choose Follow and Cut."
            ]
    return shots, []


def _automatic(
    scene: bpy.types.Scene, take: Take, frames: Array, source: Any, eye: Array | None, number: int
) -> tuple[Any, list[Curve], list[Curve]] | None:
    """A new camera for one shot, with its curves and its lens's."""
    scale, render = take.timeline.unit_scale, scene.render
    places = (
        _places(scene, source, frames) if eye is None else np.tile(eye / scale, (len(frames), 1))
    )
    aspect = (
        render.resolution_x * render.pixel_aspect_x / render.resolution_y / render.pixel_aspect_y
    )
    fps = timeline(scene).fps
    times, whole = (frames - take.timeline.frame_start) / fps, source and source.get(FULL_FIGURE)
    framing = frame_shot(take, times, places * scale, aspect, bool(whole))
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
    give_role(camera, f"Camera/{number}")
    moves = [Curve(*path, "Camera", each) for path, each in zip(paths, keys, strict=True)]
    return camera, moves, [Curve("lens", 0, "Camera", lens[0])]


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
    data[BAKED] = camera[BAKED] = camera[_AUTOMATIC] = True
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
