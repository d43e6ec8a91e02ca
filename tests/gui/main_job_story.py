"""From an untagged set to a movie, as an author would, in the real window."""

import bpy
import numpy as np
from ivihumans import api
from ivihumans.ivihumans_addon.blender.pipeline.instances.records import is_baked
from ivihumans.ivihumans_addon.blender.pipeline.runs.run import live_run
from sets import box, floor

ops = bpy.ops.ivihumans


def select(obj):
    for other in bpy.context.view_layer.objects:
        other.select_set(other == obj)
    bpy.context.view_layer.objects.active = obj


def story(window):
    yield from window.maximise()
    yield from window.open_tab()
    yield from window.screenshot("0-empty")
    floor(12, 8)
    box("Table", (-0.8, -0.6, 0), (0.8, 0.6, 0.8))
    box("Jukebox", (1.5, 2.6, 0), (2.3, 3.2, 1.5))
    yield from window.look((0, -10, 10), (0.8, 0, 0))
    yield from tag(window)
    yield from paint(window)
    yield from place(window)
    yield from cast(window)
    yield from simulate(window)
    yield from bake_and_render(window)


def tag(window):
    select(bpy.data.objects["Jukebox"])
    assert (yield from window.call(ops.tag_objects)) == {"FINISHED"}
    assert (yield from window.call(ops.add_value, property_set="loudness")) == {"FINISHED"}
    yield from window.screenshot("1-objects")


def paint(window):
    yield from window.call(ops.use_brush, kind="WALK")
    for _ in range(2):
        yield from window.move((0, -2, 0))
        yield from window.key("RIGHT_BRACKET")
    yield from window.drag([(-4.5, 0, 0), (-2, -1.6, 0), (2, -1.6, 0), (4.5, 0, 0)])
    yield from window.drag([(-4.5, 0, 0), (-2, 1.4, 0), (2, 1.4, 0), (4.5, 0, 0)])
    yield from window.screenshot("2-painted")
    assert (yield from window.call(ops.build_network)) == {"FINISHED"}
    assert api.find_path((-4.5, 0, 0), (4.5, 0, 0)) is not None
    assert api.find_path((-4.5, 0, 0), (-5, 3.5, 0)) is None, "that corner was not painted"
    yield from window.screenshot("2-ground")


def place(window):
    for at in ((4.5, 0, 0), (-4.5, 0, 0)):
        assert (yield from window.call(ops.add_key_location)) == {"RUNNING_MODAL"}
        yield from window.click(at)
        assert np.allclose(bpy.context.view_layer.objects.active.location, at, atol=0.05)
    bpy.context.view_layer.objects.active.ivihumans.title = "Door"
    yield from window.screenshot("3-places")


def cast(window):
    for start, towards, goal in (((-4, 0.3, 0), 1, "Place 1"), ((4, -0.3, 0), -1, "Door")):
        yield from window.call(ops.add_agent)
        yield from window.drag([start, np.add(start, (towards, 0, 0))])
        agent = bpy.context.view_layer.objects.active
        assert np.cos(agent.rotation_euler.z) * towards > 0.99
        yield from window.call(ops.add_stop, key_location=goal)
    yield from window.screenshot("4-agents")


def simulate(window):
    scene = bpy.context.scene
    scene.frame_end, scene.ivihumans.pre_roll = 200, 0.5
    yield from window.move((0, -3, 0))
    yield from window.call(ops.simulate)
    yield from window.key("ESC")
    assert live_run() is None and api.stored_take() is None

    yield from window.call(ops.simulate)
    simulation = live_run().simulation
    yield from window.until(lambda: simulation.time > 1.2)
    yield from window.key("SPACE")
    paused_at = simulation.steps_done
    view = window.area.spaces.active.region_3d
    distance = view.view_distance
    yield from window.key("WHEELUPMOUSE")
    yield from window.settle(10)
    assert view.view_distance < distance, "the viewport must stay navigable"
    assert simulation.steps_done == paused_at
    yield from window.key("RIGHT_ARROW")
    assert simulation.steps_done == paused_at + 1
    yield from window.screenshot("5-simulate")
    yield from window.call(ops.control_simulation, command="PAUSE")
    yield from window.until(lambda: live_run() is None)

    take = api.stored_take()
    happened = {(event.agent, event.kind, event.subject) for event in take.events}
    assert {("Agent 1", "arrived", "Place 1"), ("Agent 2", "arrived", "Door")} <= happened
    assert ("Agent 1", "noticed", "Jukebox") in happened
    assert np.array_equal(take.positions, api.simulate().positions), "pausing must change nothing"


def bake_and_render(window):
    scene = bpy.context.scene
    yield from window.call(ops.bake)
    yield from window.until(lambda: is_baked(scene, api.stored_take().ids[0]))
    yield from window.settle()
    scene.frame_set(60)
    hips = api.bone(scene.objects["Agent 1"], "hips")
    where = hips.id_data.matrix_world @ hips.head
    assert np.linalg.norm(np.array(where.xy) - api.stored_take().positions[59, 0, :2]) < 0.15
    yield from window.screenshot("6-bake")

    camera = bpy.data.objects.new("Camera", bpy.data.cameras.new("Camera"))
    camera.location, camera.rotation_euler = (0, -11, 5), (1.2, 0, 0)
    scene.collection.objects.link(camera)
    scene.camera, scene.frame_end, scene.render.resolution_percentage = camera, 3, 10
    movie = window.output / "movie.mp4"
    scene.ivihumans_render.filepath = str(movie)
    yield from window.call(ops.render_movie)
    yield from window.until(movie.exists)
    assert bpy.data.movieclips.load(str(movie)).frame_duration == 3
