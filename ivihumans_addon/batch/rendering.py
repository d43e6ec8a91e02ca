"""Render a movie's frames on the farm, into the folder that `ivihumans render` resumes from."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from pathlib import Path

import bpy

from ..blender.pipeline.render import worker
from ..blender.pipeline.render.inputs import drop_outdated_frames
from ..blender.pipeline.render.movie import frames_folder
from ..core.files import replacing
from ..core.problems import AuthoringError
from .farm import Farm


def render_frames(
    farm: Farm, job: worker.Job, output: Path, chunk: int, progress: Callable[[float], object]
) -> None:
    """Those that are missing of the open file's, `chunk` at a time."""
    if problem := worker.camera_problem(bpy.context.scene):
        raise AuthoringError(problem)
    folder, frames = frames_folder(job, output), worker.frames_of(bpy.context.scene, job)
    if note := drop_outdated_frames(folder, worker.FRAME_PATTERN):
        farm.say(note)
    missing = [f for f in frames if not worker.is_whole(folder / worker.picture_name(f))]
    if done := len(frames) - len(missing):
        farm.say(f"Resuming: {done} of {len(frames)} frames are already there.")
    chunks = [tuple(missing[start : start + chunk]) for start in range(0, len(missing), chunk)]
    orders = {part: {"render": asdict(replace(job, only=part))} for part in chunks}
    noted: dict[str, int] = {}
    with _removed_if_empty(folder), farm.running(orders) as results:
        for part, result in results:
            if result.error:
                farm.say(f"Frames {part[0]} to {part[-1]}: {result.error}")
                continue
            for name in map(worker.picture_name, part):
                with replacing(folder / name) as partial:
                    partial.write_bytes(result.files[name])
            for note in result.notes:
                noted[note] = noted.get(note, 0) + len(part)
            done += len(part)
            progress(done / len(frames))
    for note, count in noted.items():
        farm.say(note if count == len(missing) else f"For {count} frames only: {note}")
    if done < len(frames):
        raise AuthoringError(
            f"{len(frames) - done} of {len(frames)} frames failed. The rest are in '{folder}', "
            "and the same command goes on from there."
        )


@contextmanager
def _removed_if_empty(folder: Path) -> Iterator[None]:
    try:
        yield
    finally:
        if not any(folder.glob(worker.FRAME_PATTERN)):
            shutil.rmtree(folder, ignore_errors=True)
