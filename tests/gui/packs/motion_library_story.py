"""A newcomer gets the motions from the panel, has them analysed, and reads what was left out."""

import bpy
from ivihumans import api
from ivihumans.ivihumans_addon.core.packs.motions import MOTIONS
from ivihumans.operators.background import job_in_progress
from libraries import write_captures
from pack_server import files_in, served_from, serving, zipped


def story(window):
    takes = files_in(write_captures(window.output / "takes", walk=1.3, run=3.2, stand=0.0))
    zips = {"female1_bvh": zipped(takes), "male1_bvh": zipped({"torn.bvh": "HIERARCHY"})}
    bpy.context.view_layer.objects.active = api.add_agent("Ana", (0, 0, 0))
    bpy.context.scene.ivihumans_bake.library = "PACKS"
    bpy.context.preferences.system.use_online_access = True
    bpy.context.preferences.view.ui_scale = 0.7
    yield from window.maximise()
    yield from window.show_panels("agents", "body", "motion_library", "motions_left_out", "clips")
    with serving(files=zips) as server:
        MOTIONS.offered = served_from(server.address, MOTIONS.offered)
        yield from window.call(bpy.ops.ivihumans.get_motions)
        yield from window.key("RET")
        yield from window.until(lambda: len(api.packs("motions")) == 2)
    yield from window.until(lambda: not job_in_progress("installation"))
    yield from window.call(bpy.ops.ivihumans.analyse_motions)
    yield from window.until(lambda: not job_in_progress("analysis"))
    yield from window.settle()
    yield from window.screenshot("motion_library")
    report = api.analyse_motions()
    assert report.kinds.keys() == {"walks", "runs", "idles"} and list(report.left_out) == [
        "torn.bvh"
    ]
