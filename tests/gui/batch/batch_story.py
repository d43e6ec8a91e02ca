"""Set a batch up, start it, stop it and resume it, then load a take and bake it."""

import bpy
import sets
from ivihumans import api
from ivihumans.operators.background import job_in_progress
from sets import add_camera


def story(window):
    scene, blend = bpy.context.scene, window.output / "la cour.blend"
    api.set_walkable(sets.floor(10, 8))
    api.add_key_location("Gate", (3, 0, 0))
    ana = api.add_agent("Ana", (-3, 0, 0), route=["Gate"], senses=False)
    bpy.context.view_layer.objects.active = ana
    add_camera((0, -9, 1), (0, 0, 1))
    scene.frame_end = 48
    yield from window.show_panels("simulate", "batch")
    bpy.ops.wm.save_as_mainfile(filepath=str(blend))

    yield from window.move((700, 600))
    yield from window.call(bpy.ops.ivihumans.add_variation)
    yield from window.type("ana:speed")
    yield from window.key("RET")
    own = scene.ivihumans_batch
    assert [(each.name, each.tried) for each in own.variations] == [("Ana:speed", "1.34")]
    own.variations[0].tried, own.seeds, own.stills = "0.5, 2", 1, 0
    yield from window.press("Start Batch")
    yield from window.until(lambda: job_in_progress("batch"))
    yield from window.move((700, 600))
    yield from window.key("ESC")
    yield from window.until(lambda: not job_in_progress("batch"), seconds=300)
    yield from window.screenshot("stopped")
    own.variations[0].tried = "1"  # The batch keeps those that it began with.
    yield from window.press("Resume")
    yield from window.until(lambda: job_in_progress("batch"))
    yield from window.until(lambda: "takes" in job_in_progress("batch").stage)
    yield from window.screenshot("running")
    yield from window.until(lambda: not job_in_progress("batch"), seconds=400)
    assert not list(window.output.glob("*-batch/takes/unfinished*"))

    own.take = 2
    yield from window.call(bpy.ops.ed.undo_push)
    yield from window.press("Load Take")
    yield from window.screenshot("loaded")
    assert ana.ivihumans.agent.speed == 2 and api.take_names() == ["Batch take-002"]
    yield from window.move((700, 600))
    yield from window.key("Z", ctrl=True)
    assert bpy.data.objects["Ana"].ivihumans.agent.speed < 2 and api.take_names() == []
    yield from window.call(bpy.ops.ivihumans.load_take)
    api.bake()
    scene = bpy.context.scene
    scene.render.engine, scene.render.film_transparent = "CYCLES", True
    scene.cycles.samples, scene.cycles.use_denoising = 1, False
    scene.render.resolution_x, scene.render.resolution_y = 162, 60
    bpy.ops.wm.save_as_mainfile(filepath=str(window.output / "baked.blend"))
