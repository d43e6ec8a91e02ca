"""The render worker, in a second Blender: render the missing frames, then encode them.

It runs in its work folder, where it finds its `Job` and leaves all that it writes. The add-on need
not be enabled in that Blender. A report gives some of `stage`, `done`, `total`, `note` and `error`.
"""

import math
import os
import re
import struct
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Any

import bpy

from ....core.problems import AuthoringError
from ....core.processes import leave_if_orphaned
from ...base.animation_data import strips_of
from ...base.second_blender import read_order, report
from . import engines
from .inputs import drop_outdated_frames

MOVIE = "unfinished/movie.mp4"
_PICTURES = f"unfinished/{os.getpid()}"  # A killed command's worker may outlive it by a frame.
FRAME_PATTERN = "frame*.png"
TRYING_OPENGL = "Starting OpenGL"
RENDERING = "Rendering"
DONE = "Done"
SRT = "subtitles.srt"
# Custom properties of a scene: a list of {"start": frame, "end": frame, "text": ...}, and whether
# the picture shows them.
SUBTITLES, SHOW_SUBTITLES = "ivihumans_subtitles", "ivihumans_show_subtitles"

_SHAPED = "[\u0590-\u0dff]"  # Hebrew, Arabic and the scripts of India
_SOUND = "sound.wav"
_PNG_END = b"IEND\xaeB`\x82"
_PHYSICS = ("CLOTH", "DYNAMIC_PAINT", "FLUID", "PARTICLE_SYSTEM", "SOFT_BODY")
_DRAFT_PIXELS = 640


@dataclass(frozen=True)
class Job:
    blend: str
    scene: str | None  # None for the one that the file opens on
    quality: str  # "DRAFT", "SCENE" or "FINISHED"
    size: tuple[int, int] | None  # pixels
    frames: tuple[int, int] | None  # first and last
    run_scripts: bool
    only: tuple[int, ...] | None = None  # render just these frames, and encode nothing
    use_opengl: bool = True


def picture_name(frame: int) -> str:
    return f"frame{frame:07d}.png"


def is_whole(picture: Path) -> bool:
    """Blender takes no notice when a PNG cannot be written to its end."""
    if not picture.is_file():
        return False
    with picture.open("rb") as file:
        file.seek(max(picture.stat().st_size - len(_PNG_END), 0))
        return file.read() == _PNG_END


def frames_of(scene: bpy.types.Scene, job: Job) -> range:
    """Those that the movie has a picture of."""
    first, last = job.frames or (scene.frame_start, scene.frame_end)
    return range(first, last + 1, scene.frame_step)


def camera_problem(scene: bpy.types.Scene) -> str | None:
    """Why there is nothing to film with, if that is so."""
    if scene.camera or any(obj.type == "CAMERA" for obj in scene.objects):
        return None
    return f"Scene '{scene.name}' has no camera: add one with Add > Camera."


def _output_path(name: str) -> str:
    """In full: on Windows, Blender starts a relative path from the drive's root."""
    path = str(Path(name).absolute())
    # From 4.5, braces mark a variable unless they are doubled.
    return re.sub("[{}]", r"\g<0>\g<0>", path) if bpy.app.version >= (4, 5) else path


def _even(pixels: float) -> int:
    """H.264 stores colour for pairs of pixels."""
    return max(4, int(pixels) + int(pixels) % 2)


def _set_format(scene: bpy.types.Scene, media_type: str, file_format: str) -> None:
    settings: Any = scene.render.image_settings
    if bpy.app.version >= (5, 0):
        settings.media_type = media_type
    settings.file_format = file_format
    settings.color_mode = "RGB"
    settings.color_depth = "8"
    settings.color_management = "FOLLOW_SCENE"


def _set_size(scene: bpy.types.Scene, job: Job) -> None:
    render = scene.render
    width, height = job.size or (render.resolution_x, render.resolution_y)
    if job.size is None and job.quality != "FINISHED":
        width, height = (side * render.resolution_percentage // 100 for side in (width, height))
        if job.quality == "DRAFT" and (longest := max(width, height)) > _DRAFT_PIXELS:
            width, height = (side * _DRAFT_PIXELS // longest for side in (width, height))
    render.resolution_x, render.resolution_y = _even(width), _even(height)
    render.resolution_percentage = 100


def _try_opengl() -> None:
    """Draw a few pixels. Without OpenGL this kills the process, and the last report says why."""
    report(stage=TRYING_OPENGL)
    trial: Any = bpy.data.scenes.new("Trial")
    trial.camera = bpy.data.objects.new("Trial", bpy.data.cameras.new("Trial"))
    trial.collection.objects.link(trial.camera)
    trial.render.engine = "BLENDER_WORKBENCH"
    trial.render.resolution_x = trial.render.resolution_y = 4
    trial.display.render_aa = "OFF"
    bpy.ops.render.render(scene=trial.name)


def _set_engine(scene: Any, job: Job) -> None:
    if job.quality == "FINISHED":
        engines.use_cycles(scene)
    elif job.quality == "DRAFT":
        scene.render.engine = "BLENDER_WORKBENCH"
        if job.use_opengl:  # What suits Workbench would burn out the lamps of Cycles.
            engines.dress_workbench(scene)
        scene.render.use_compositing = scene.render.use_freestyle = False
        scene.render.use_motion_blur = False
    # Workbench can neither light people by a photograph nor lay their shadows on it.
    if scene.render.engine == "BLENDER_WORKBENCH" and engines.is_photographed(scene):
        engines.use_cycles(scene)
        engines.hurry_cycles(scene)
    engine: str = scene.render.engine
    if engine.startswith("BLENDER_"):
        if job.use_opengl:
            _try_opengl()
            if job.quality == "DRAFT":
                engines.spare_the_processor(scene)
            return
        engines.use_cycles(scene)
        if engine == "BLENDER_WORKBENCH":
            engines.imitate_workbench(scene)
    scene.render.compositor_device = "CPU"


def _has_physics(scene: bpy.types.Scene) -> bool:
    nodes = (node for tree in bpy.data.node_groups for node in tree.nodes)
    return bool(
        scene.rigidbody_world
        or any(modifier.type in _PHYSICS for obj in bpy.data.objects for modifier in obj.modifiers)
        or any(node.bl_idname == "GeometryNodeSimulationOutput" for node in nodes)
    )


def _runs(frames: list[int], step: int) -> list[list[int]]:
    """Split where one is left out."""
    runs = groupby(enumerate(frames), lambda pair: pair[1] - step * pair[0])
    return [[frame for _, frame in run] for _, run in runs]


def _render_run(scene: bpy.types.Scene, run: list[int]) -> None:
    """As one animation, so that Blender prepares the scene only once."""
    whole = scene.frame_start, scene.frame_end

    def restore_range(*_: object) -> None:
        # Blender has read the range by now, and a driver may read it later.
        scene.frame_start, scene.frame_end = whole

    scene.frame_start, scene.frame_end = run[0], run[-1]
    bpy.app.handlers.render_init.append(restore_range)
    bpy.ops.render.render(animation=True, scene=scene.name)
    bpy.app.handlers.render_init.remove(restore_range)


def _render_frames(scene: bpy.types.Scene, frames: Sequence[int]) -> None:
    """Those that are missing."""
    _set_format(scene, "IMAGE", "PNG")
    render = scene.render
    render.image_settings.compression = 15  # The quickest.
    render.use_multiview = render.use_placeholder = False
    render.use_file_extension = render.use_overwrite = True
    missing, total = {f for f in frames if not is_whole(Path(picture_name(f)))}, len(frames)
    if 0 < len(missing) < total:
        report(note=f"Resuming: {total - len(missing)} of {total} frames are already there.")
    report(done=total - len(missing), total=total)

    def keep_picture(*_: object) -> None:
        leave_if_orphaned()
        frame = scene.frame_current
        picture = Path(_PICTURES, f"{frame:04d}.png")
        try:
            if not is_whole(picture):
                raise OSError(f"Frame {frame} was cut short: is the disk full?")
            picture.replace(picture_name(frame))
            missing.remove(frame)
            report(done=total - len(missing))
        except OSError as error:  # Blender would only print it, and go on.
            with suppress(OSError):
                report(error=str(error))
            os._exit(1)

    bpy.app.handlers.render_write.append(keep_picture)
    if missing and _has_physics(scene):  # It goes wrong unless it is played from the start.
        for frame in range(min(scene.frame_start, *missing), max(missing) + 1):
            scene.frame_set(frame)
            leave_if_orphaned()
            if frame in missing:
                render.filepath = _output_path(f"{_PICTURES}/{frame:04d}.png")
                bpy.ops.render.render(write_still=True, scene=scene.name)
    else:
        render.filepath = _output_path(f"{_PICTURES}/####")
        for run in _runs(sorted(missing), scene.frame_step):
            _render_run(scene, run)
    bpy.app.handlers.render_write.remove(keep_picture)
    if missing:
        raise RuntimeError(f"Blender gave no picture of frame {min(missing)}.")


def _mix_sound(scene: bpy.types.Scene) -> bool:
    """Write the scene's sound, if it has any."""
    if not any(sound.users for sound in bpy.data.sounds):
        return False
    if not bpy.app.build_options.audaspace:
        report(note="This Blender was built without sound, so the movie is silent.")
        return False
    with bpy.context.temp_override(scene=scene):
        bpy.ops.sound.mixdown(
            filepath=str(Path(_SOUND).resolve()), container="WAV", codec="PCM", format="S16"
        )
    return True


def _subtitles(scene: Any) -> list[tuple[float, float, str]]:
    """Those inside the scene's frames, in frames from the movie's start."""
    first, count = scene.frame_start, scene.frame_end - scene.frame_start + 1
    clipped = [
        (max(each["start"] - first, 0), min(each["end"] - first, count), each["text"])
        for each in scene.get(SUBTITLES, ())
    ]
    return [(start, end, text) for start, end, text in clipped if end - start > 0.05]


def _write_srt(scene: bpy.types.Scene) -> None:
    def stamp(frame: float) -> str:
        seconds, rest = divmod(round(1000 * frame * scene.render.fps_base / scene.render.fps), 1000)
        return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02},{rest:03}"

    entries = []
    for number, (start, end, text) in enumerate(_subtitles(scene), 1):
        # SRT has no escapes. An unseen word joiner keeps a player from taking text for a tag, a
        # style, an entity or a time.
        plain = re.sub(r"[<{\\]|&(?=#?\w+;)|--(?=>)", "\\g<0>\u2060", text)
        entries.append(f"{number}\n{stamp(start)} --> {stamp(end)}\n{plain}\n\n")
    if entries:
        Path(SRT).write_text("".join(entries), encoding="utf-8")


def _show_subtitles(source: bpy.types.Scene, scene: Any) -> None:
    strips, render = strips_of(scene.sequence_editor), scene.render
    size = min(render.resolution_y / 19, render.resolution_x / 26)
    subtitles = _subtitles(source)
    if any(re.search(_SHAPED, text) for *_, text in subtitles):
        report(note="Blender cannot lay out the script of some subtitles. Use the SRT file.")
    for start, end, text in subtitles:
        first, after = 1 + math.ceil(start), 1 + math.ceil(end)
        if after == first:
            continue
        extent = {"length": after - first} if bpy.app.version >= (5, 0) else {"frame_end": after}
        strip = strips.new_effect("Subtitle", "TEXT", channel=3, frame_start=first, **extent)
        strip.text, strip.font_size, strip.wrap_width = text, size, 0.92
        strip.blend_type, strip.location = "ALPHA_OVER", (0.5, 0.05)
        strip.use_box, strip.box_color, strip.box_margin = True, (0, 0, 0, 0.6), 0.008
        setattr(strip, "anchor_y" if hasattr(strip, "anchor_y") else "align_y", "BOTTOM")


def _size_of(picture: str) -> tuple[int, ...]:
    with Path(picture).open("rb") as file:
        return struct.unpack(">16xII", file.read(24))


def _encode(source: bpy.types.Scene, pictures: list[str], with_sound: bool) -> None:
    scene: Any = bpy.data.scenes.new("Encode")
    render = scene.render
    for name in ("fps", "fps_base", "pixel_aspect_x", "pixel_aspect_y"):
        setattr(render, name, getattr(source.render, name))
    size = source.render.resolution_x, source.render.resolution_y
    size = _size_of(pictures[0]) if engines.is_cropped(source) else size
    render.resolution_x, render.resolution_y = map(_even, size)
    render.resolution_percentage = 100
    render.dither_intensity = 0.0
    scene.view_settings.view_transform = "Standard"  # The pictures already have the scene's.
    scene.frame_start, scene.frame_end = 1, len(pictures)

    strips = strips_of(scene.sequence_editor_create())
    start = 1
    # A draft's pictures are larger where there was no graphics card, as on part of a farm.
    for _, (first, *others) in groupby(pictures, _size_of):
        path = str(Path(first).resolve())
        strip = strips.new_image("Frames", path, channel=1, frame_start=start, fit_method="STRETCH")
        for picture in others:
            strip.elements.append(picture)
        start += 1 + len(others)
    if source.get(SHOW_SUBTITLES):
        _show_subtitles(source, scene)
    _set_format(scene, "VIDEO", "FFMPEG")
    render.ffmpeg.format = "MPEG4"
    render.ffmpeg.codec = "H264"
    render.ffmpeg.constant_rate_factor = "HIGH"
    if with_sound:
        strips.new_sound("Sound", str(Path(_SOUND).resolve()), channel=2, frame_start=1)
        render.ffmpeg.audio_codec = "AAC"
    render.filepath = _output_path(MOVIE)
    bpy.ops.render.render(animation=True, scene=scene.name)
    # Blender only logs a failed write, as on a full disk.
    if bpy.data.movieclips.load(str(Path(MOVIE).resolve())).frame_duration < len(pictures):
        raise RuntimeError("The movie was cut short: is the disk full?")


def _make_movie(job: Job) -> None:
    bpy.ops.wm.open_mainfile(filepath=job.blend, load_ui=False, use_scripts=job.run_scripts)
    bpy.app.handlers.render_stats.append(leave_if_orphaned)  # One frame may take an hour.
    scene: Any = bpy.data.scenes[job.scene] if job.scene else bpy.context.scene
    if problem := camera_problem(scene):
        raise RuntimeError(problem)
    frames = frames_of(scene, job)
    if job.only is None and (note := drop_outdated_frames(Path(), FRAME_PATTERN)):
        report(note=note)
    _set_size(scene, job)
    _set_engine(scene, job)
    report(stage=RENDERING)
    _render_frames(scene, job.only or frames)
    if bpy.app.autoexec_fail:
        report(note=f"Scripts in the file were not run: {bpy.app.autoexec_fail_message}.")
    if job.only is None:
        report(stage="Encoding")
        scene.frame_start, scene.frame_end = frames.start, frames.stop - 1
        _write_srt(scene)
        # Each picture is held until the next.
        held = [frames[count // frames.step] for count in range(frames.stop - frames.start)]
        _encode(scene, list(map(picture_name, held)), _mix_sound(scene))


def main() -> None:
    try:
        _make_movie(Job(**read_order()))
    except (AuthoringError, RuntimeError, OSError) as error:
        report(error=str(error).removeprefix("Error: ").strip())
    else:
        report(stage=DONE)
