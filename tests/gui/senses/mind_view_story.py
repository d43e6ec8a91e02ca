"""In the kitchen: the panels, the overlays live and on the take, and the agent's own eyes."""

import bpy
import numpy as np
from ivihumans import api
from ivihumans.ivihumans_addon.blender.pipeline.runs.run import live_run
from ivihumans.ivihumans_addon.demos.kitchen import scene as kitchen


def select(name):
    for obj in bpy.context.view_layer.objects:
        obj.select_set(obj.name == name)
    bpy.context.view_layer.objects.active = bpy.data.objects[name]


def switch_on(window, *names):
    """Each overlay in turn must change the viewport."""
    before = yield from window.pixels()
    for name in names:
        setattr(bpy.context.scene.ivihumans_senses, name, True)
        yield from window.settle(2)
        after = yield from window.pixels(name)
        assert (abs(after - before)[:, :1250].max(axis=2) > 0.08).sum() > 100, name
        before = after


def story(window):
    kitchen.build()
    scene, do = bpy.context.scene, bpy.ops.ivihumans
    settings = scene.ivihumans_senses
    yield from window.maximise()
    space = window.area.spaces.active
    space.overlay.show_extras = space.overlay.show_floor = space.overlay.show_cursor = False
    yield from window.look((2.4, -3.4, 5.2), (0.4, 2.6, 0.7))
    select("Pan")
    yield from window.show_panels("objects", "property_sets")
    yield from window.call(do.add_value, property_set="loudness")
    assert "loudness" in bpy.data.objects["Pan"].ivihumans_senses.holds
    with window.context():
        bpy.ops.wm.call_menu(name="IVIHUMANS_MT_add_value")
    yield from window.screenshot("objects")
    yield from window.key("ESC")
    yield from window.call(
        do.remove_value, index=len(bpy.context.object.ivihumans_senses.holds) - 1
    )

    select("Lin")
    yield from window.show_panels(
        "agents", "mind", "senses", "sense_sets", "sense_heuristics", "attention"
    )
    yield from switch_on(window, "show_mind")  # the senses, before any take

    yield from window.show_panels("simulate", "mind_view", "measure", "heat_map", "options")
    api.simulate(9.5)
    scene.frame_set(200)
    overlays = ("show_view", "show_attention", "show_rays", "show_areas", "show_memory")
    for name in overlays:
        setattr(settings, name, False)
    yield from switch_on(window, *overlays)

    view = space.region_3d
    outside = view.view_matrix.copy()
    yield from window.call(do.look_through_eyes)
    for frame in (20, 225):
        scene.frame_set(frame)
        yield from window.settle(8)
        eye = view.view_matrix.inverted()
        assert np.allclose(
            eye.translation.xy, api.stored_take().positions[frame - 1, 0, :2], atol=1e-3
        )
    to_phone = (bpy.data.objects["Telephone"].location - eye.translation).normalized()
    assert to_phone.dot(-eye.col[2].xyz) > 0.98
    yield from window.screenshot("eyes")
    yield from window.key("ESC")
    assert np.allclose(view.view_matrix, outside, atol=1e-4)

    settings.show_mind = False
    select("Glass 3")
    yield from switch_on(window, "show_heat")

    settings.show_heat, settings.show_mind, settings.adapt_rays = False, True, True
    scene.frame_end = 9000
    scene.render.fps = 240  # more than any viewport here can hold
    select("Selma")
    yield from window.call(do.simulate)
    yield from window.until(lambda: live_run().simulation.time > 0.4)
    assert live_run().simulation.minds.sensors.share < 1
    yield from window.screenshot("live")
    yield from window.key("ESC")
