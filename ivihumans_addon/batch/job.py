"""The entry point of a batch's worker Blender, which reads its order from its folder."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Any

import bpy

from ..blender.base.saving import open_blend, save_copy
from ..blender.features.batch.take_files import take_file
from ..blender.features.batch.variations import apply_settings
from ..blender.pipeline.bake.baking import bake
from ..blender.pipeline.ground.building import build
from ..blender.pipeline.render import worker
from ..blender.pipeline.render.renderer import Renderer
from ..blender.pipeline.runs.run import simulate, warnings_in
from ..core.files import replacing
from ..core.problems import AuthoringError
from ..core.processes import leave_if_orphaned
from ..core.take import Take
from .figures import camera_figures, take_figures
from .pictures import plan_of, strip_of
from .task import MADE, ORDER, REPORT

TAKE, STRIP = "take.npz", "strip.jpg"


def _render(job: worker.Job) -> tuple[list[Path], list[str]]:
    """The pictures of `job.only`, and notes."""
    (folder := Path("frames").absolute()).mkdir()
    renderer = Renderer(job, folder)
    renderer.wait(leave_if_orphaned)
    pictures = [folder / worker.picture_name(frame) for frame in job.only or ()]
    return pictures, list(renderer.progress.notes)


def _render_frames(order: dict[str, Any]) -> dict[str, Any]:
    pictures, notes = _render(replace(worker.Job(**order["render"]), blend=order["blend"]))
    for picture in pictures:
        picture.replace(Path(MADE, picture.name))
    return {"notes": notes}


def _record_take(order: dict[str, Any]) -> dict[str, Any]:
    from ... import register

    register()
    open_blend(blend := Path(order["blend"]))
    context, stills = bpy.context, order["stills"]
    apply_settings(order["settings"])
    take = simulate(context, order["seconds"], order["seed"], leave_if_orphaned)
    Path(MADE, TAKE).write_bytes(take_file(take, order["settings"]))
    notes, pictures = warnings_in(take.events), []
    plan = plan_of(take, build(context).surface, stills["size"][1])
    if stills["count"]:
        notes += bake(context, take).notes
    figures = take_figures(take) | camera_figures(context, take)
    if stills["count"] and not worker.camera_problem(context.scene):
        leave_if_orphaned()
        save_copy(baked := blend.with_name(f"{blend.stem}.baked.blend"))
        frames = _still_frames(take, stills["count"])
        job = worker.Job(str(baked), None, stills["quality"], stills["size"], None, False, frames)
        pictures, more = _render(job)
        notes += more
    strip_of(plan, pictures).save(Path(MADE, STRIP), quality=90)
    return {"figures": figures, "notes": notes}


def _still_frames(take: Take, count: int) -> tuple[int, ...]:
    """The last frame of each equal part of the take. At the very start all takes look alike."""
    ends = {max(round(take.frame_count * part / count) - 1, 0) for part in range(1, count + 1)}
    return tuple(sorted(take.timeline.frame_start + end for end in ends))


def main() -> None:
    order = json.loads(Path(ORDER).read_bytes())
    try:
        report = _render_frames(order) if "render" in order else _record_take(order)
    except (AuthoringError, OSError) as error:
        report = {"error": str(error)}
    with replacing(Path(REPORT)) as partial:
        partial.write_text(json.dumps(report), encoding="utf-8")
