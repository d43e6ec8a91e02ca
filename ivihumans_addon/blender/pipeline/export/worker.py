"""The export worker, which runs in a second Blender on a copy of the file."""

from pathlib import Path
from typing import Any

import bpy

from ....core.problems import AuthoringError
from ...base.background import carrying_out, note, progress_of
from ...base.flat_materials import flatten_people
from ..bake.baking import Bake, take_in_bake
from ..bake.members import baked_take
from ..cast.recolouring import undo_recolouring
from ..instances.settings import instance_settings
from . import formats
from .choosing import SURFACES, chosen_objects, shown_instances
from .rebuilding import Rebuilder, armature_of, bones_near
from .sampling import match_render, sample


def main() -> None:
    from ..... import register

    with carrying_out() as order:
        register()
        bpy.ops.wm.open_mainfile(
            filepath=order["blend"], load_ui=False, use_scripts=order["run_scripts"]
        )
        scene = bpy.data.scenes[order["scene"]]
        layer = scene.view_layers[order["view_layer"]]
        with bpy.context.temp_override(scene=scene, view_layer=layer):
            _export(bpy.context, order["with_set"], Path(order["output"]))
        if bpy.app.autoexec_fail:
            note(f"Scripts in the file were not run: {bpy.app.autoexec_fail_message}.")


def _export(context: Any, with_set: bool, output: Path) -> None:
    scene = context.scene
    if context.mode != "OBJECT":
        bpy.ops.object.mode_set(mode="OBJECT")
    frames = range(scene.frame_start, scene.frame_end + 1)
    take_in_bake(context.scene)
    _promote_instances(context)
    if undo_recolouring():
        note("No format carries the other colours of a character's copies, so they wear its own.")
    objects = chosen_objects(scene, context.view_layer, with_set)
    rigs = {armature_of(obj) for obj in objects} | {r for o in objects for r, _ in bones_near(o)}
    match_render(scene, context.view_layer)
    sampled = list({*objects, *rigs} - {None})
    samples = sample(context, sampled, frames, progress_of("Sampling", 0.2, 0.4))
    if not any(samples[obj].shown.any() for obj in objects if obj.type in SURFACES):
        raise AuthoringError(
            f"Nobody renders in frames {frames[0]} to {frames[-1]}, so there is nothing to export. "
            "Check the frame range, and that the bake's collection is ticked and renders."
        )
    Rebuilder(context, samples, frames).replace(objects, progress_of("Rebuilding", 0.4, 0.55))
    del samples

    scene.frame_end, scene.frame_step, scene.use_preview_range = frames[-1], 1, False
    scene.render.frame_map_old = scene.render.frame_map_new = 100
    scene.unit_settings.system, scene.unit_settings.scale_length = "METRIC", 1
    scene.background_set = None
    scene.frame_set(frames[0] - 1)
    progress, visited = progress_of("Writing", 0.55, 0.95), set()

    def follow(*_: object) -> None:
        visited.add(scene.frame_current)
        progress(len(visited) / (len(frames) + 1))

    bpy.app.handlers.frame_change_post.append(follow)
    flatten_people(512)
    formats.write(output)


def _promote_instances(context: Any) -> None:
    """No format has the crowd's Geometry Nodes, so each instance gets a rig of the same look."""
    scene = context.scene
    if not (ids := shown_instances(scene)):
        return
    scene.frame_set(scene.frame_start)
    edits = instance_settings(scene).edits
    for name in map(str, ids):
        edit = edits.get(name) or edits.add()
        edit.name, edit.promoted = name, True
    bake = Bake(context, baked_take(scene), ids=ids)
    progress = progress_of("Giving instances rigs", 0.0, 0.2)
    for share in bake.rehearse():
        progress(share)
    bake.finish()
