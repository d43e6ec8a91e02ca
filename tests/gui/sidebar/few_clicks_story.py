"""Real clicks on the buttons as they read on the screen, in Blender's default layout."""

import bpy
import numpy as np
from ivihumans import api
from ivihumans.ivihumans_addon.blender.pipeline.runs.run import live_run
from ivihumans.ivihumans_addon.demos.guide.scene import build_museum
from ivihumans.panels.film import next_step

LONG = 2400  # frames, so that a run outlasts the slowest clicks
HEADINGS = ("Objects", "Key Locations", "Agents", "Story", "Bake and Render")


def story(window):
    yield from people_walk(window)
    yield from guide_speaks(window)
    yield from camera_shows_the_film(window)


def people_walk(window):
    scene = bpy.context.scene
    with window.context():
        build_museum()
    scene.frame_end = LONG
    yield from window.settle()
    yield from window.move((0, 0, 0))
    yield from window.key("N")
    yield from window.click_tab()
    for button, step in (("Detect Ground", "GROUND"), ("Add Crowd", "PEOPLE")):
        assert next_step(scene) == step
        yield from window.press(button)
    yield from window.press("Simulate")
    assert window.clicks == 4

    simulation = live_run().simulation
    start = simulation.bodies.position.copy()
    yield from window.until(lambda: simulation.time > 3)
    yield from window.press("Pause")
    walked = np.linalg.norm(simulation.bodies.position - start, axis=1)
    assert len(walked) >= 8 and (walked > 0.5).mean() >= 0.5, walked
    for heading in HEADINGS:
        yield from window.find(heading)  # None is below the fold.
    yield from window.press("Finish")
    yield from window.until(lambda: live_run() is None)
    assert next_step(scene) == "BAKE"


def guide_speaks(window):
    scene, walking = bpy.context.scene, api.stored_take()
    bpy.data.objects.remove(scene.objects["Crowd 1"])
    api.add_agent("Ada", (0, -1, 0), senses=False).ivihumans_speech.voice = "SILENT"
    api.set_screenplay("Ada: {pause 1500} Hello.")
    yield from window.press("Simulate Story")
    assert window.window.modal_operators, "the window must stay live"
    yield from window.key("ESC")
    yield from window.until(lambda: not window.window.modal_operators)
    assert api.stored_take().names == walking.names and scene.frame_end == LONG

    api.set_screenplay("Ada: Hello.")
    yield from window.press("Simulate Story")
    yield from window.until(lambda: not window.window.modal_operators)
    assert api.stored_take().names == ["Ada"] and scene.frame_end < LONG


def camera_shows_the_film(window):
    def floor_colour():
        pixels = yield from window.pixels()
        return pixels[window.pixel((-2, 2, 0))[::-1]]

    yield from window.move((0, 0, 0))
    yield from window.key("NUMPAD_0")
    yield from window.settle(20)  # The view glides there.
    tinted = yield from floor_colour()
    yield from window.press("Bake")
    yield from window.until(lambda: next_step(bpy.context.scene) == "RENDER")
    plain = yield from floor_colour()
    assert tinted[1] - tinted[0] > plain[1] - plain[0] + 0.05, "the ground's green is gone"
