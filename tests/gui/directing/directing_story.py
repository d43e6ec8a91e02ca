"""Guiding an agent and dragging a crate in a run, then editing and repeating the take."""

import bpy
import numpy as np
from ivihumans import api
from ivihumans.ivihumans_addon.blender.base.objects import select_only
from ivihumans.ivihumans_addon.blender.pipeline.runs.run import live_run
from sets import box
from shoots import arrivals, events_of, hall, path_of, walker

ops = bpy.ops.ivihumans


def story(window):
    yield from window.maximise()
    yield from window.show_panels("film", "simulate", "direct", "agents", "body", "collider")
    hall(14, 10)
    box("Crate", (2.5, 3, 0), (3.5, 4, 1))
    walker("Ana", (-5, 0), (-1, 0))
    walker("Bo", (-5, -3), (5, -3))
    bpy.context.scene.frame_end = 216
    yield from window.look((1, -9, 13), (1, 0, 0))
    yield from guide(window)
    yield from edit(window)
    yield from repeat(window)


def wait(window, seconds):
    simulation = live_run().simulation
    end = simulation.time + seconds
    yield from window.until(lambda: simulation.time >= end)


def guide(window):
    yield from window.move((-5, 0, 0.9))
    yield from window.call(ops.simulate)
    yield from window.key("SPACE")
    run = api.viewport_run()
    yield from window.move(run.position("Ana") + np.array([0, 0, 0.9]))
    yield from window.key("TAB")
    window.event("W", "PRESS")
    yield from window.key("SPACE")
    yield from window.until(lambda: run.position("Ana")[1] > 1)
    window.event("W", "RELEASE")
    yield from window.key("SPACE")
    yield from window.click((-3, 2, 0))
    yield from window.click((2, -2, 0), oskey=True)  # Cmd points, so she goes on to (-3, 2).
    yield from window.key("E")
    yield from window.key("RIGHT_ARROW")
    yield from window.key("SPACE")
    yield from window.until(lambda: np.linalg.norm(run.position("Ana") - (-3, 2, 0)) < 0.3)
    yield from window.key("ESC")
    assert live_run(), "Esc hands back first"

    crate = bpy.data.objects["Crate"]
    select_only(bpy.context, crate)
    yield from window.move((3, 3.5, 0.5))
    yield from window.key("G")
    for y in (3, 2.5, 2):
        yield from window.move((3, y, 0.5))
        yield from wait(window, 0.08)
    yield from window.key("LEFTMOUSE")
    assert crate.location.y < 3
    yield from window.until(lambda: live_run() is None)

    take = api.stored_take()
    assert [e.kind for e in events_of(take, "Ana")] == ["guided", "handed back", "arrived"]
    assert crate.location.y == 3.5 and len(take.records["drags/rows"]) >= 4
    assert not window.window.modal_operators


def edit(window):
    scene = bpy.context.scene
    scene.frame_set(170)
    select_only(bpy.context, scene.objects["Bo"])
    before = path_of(api.stored_take(), "Bo")
    assert (yield from window.call(ops.drag_path)) == {"RUNNING_MODAL"}
    yield from window.drag([(0, -3, 0), (0, -4, 0), (0, -5.5, 0)])
    assert np.array_equal(path_of(api.stored_take(), "Bo"), before), "that is off the floor"
    yield from window.move((0, -3, 0))
    window.event("LEFTMOUSE", "PRESS")
    yield from window.move((0, -1.5, 0))
    for key in ("WHEELDOWNMOUSE", "RIGHT_BRACKET", "PAGE_DOWN"):
        yield from window.key(key)
    for pixels, falloff in ((40, 4.32), (-40, 3.6)):
        yield from window.swipe("TRACKPADPAN", 0, pixels)
        assert abs(scene.ivihumans_directing.falloff / falloff - 1) < 0.02
    window.event("LEFTMOUSE", "RELEASE")
    yield from window.settle()
    assert abs(path_of(api.stored_take(), "Bo")[:, 1].max() + 1.5) < 0.1
    assert abs(scene.ivihumans_directing.falloff - 3.6) < 1e-3

    dragged = path_of(api.stored_take(), "Bo")
    scene.frame_set(110)
    yield from window.call(ops.retime_path)
    yield from window.click(dragged[95])
    assert np.linalg.norm(path_of(api.stored_take(), "Bo")[109] - dragged[95]) < 0.1
    yield from window.key("Z", ctrl=True)
    assert np.array_equal(path_of(api.stored_take(), "Bo"), dragged), "one undo step for each"


def repeat(window):
    scene, before = bpy.context.scene, api.stored_take()
    select_only(bpy.context, scene.objects["Bo"])
    yield from window.call(ops.lock_agents)
    scene.frame_set(190)
    yield from window.call(ops.simulate, from_current_frame=True)
    yield from window.until(lambda: live_run() is None)
    take = api.stored_take()
    assert api.take_names() == ["Take 1", "Take 2"] and scene.frame_current == 190
    assert np.array_equal(take.positions[:190], before.positions[:190])
    assert np.array_equal(path_of(take, "Bo"), path_of(before, "Bo"))
    assert list(arrivals(take, "Ana")) == ["Ana 1"]
    api.set_collider(scene.objects["Bo"])
    api.lock_agent(walker("Cy", (0, 4)))
    api.simulate()  # which warns that Cy was not in the take
    sidebar = window.region("UI")
    with bpy.context.temp_override(window=window.window, area=window.area, region=sidebar):
        for _ in range(32):
            bpy.ops.view2d.scroll_down()
    yield from window.screenshot("takes")
