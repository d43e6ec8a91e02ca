"""The brush, the probe, links, and a crate dragged during a run, in the real window."""

import bpy
import numpy as np
from ivihumans import api
from ivihumans.ivihumans_addon.blender.pipeline.ground.building import kept_ground
from ivihumans.ivihumans_addon.blender.pipeline.ground.paint import read_strokes
from ivihumans.ivihumans_addon.blender.pipeline.runs.run import live_run
from sets import box, floor

ops = bpy.ops.ivihumans


def is_ground(*at):
    return api.find_path(at, at) is not None


def strokes():
    return read_strokes(bpy.context.scene)


def refreshed(window):
    yield from window.until(lambda: kept_ground(bpy.context.scene).is_current(bpy.context.scene))


def story(window):
    floor(16, 10)
    box("Upper floor", (2, 0, 2.68), (8, 5, 2.88))
    for i in range(16):
        box("Step", (-2.48 + 0.28 * i, 3.5, 0), (-2.2 + 0.28 * i, 5, 0.18 * (i + 1)))
    box("Table", (-6, -0.5, 0.7), (-4.5, 0.5, 0.75))
    box("Island", (-8, -9, -0.2), (-2, -6, 0))
    yield from window.maximise()
    yield from window.open_tab()
    yield from window.look((-1, -13, 14), (1, -1, 0))
    assert (yield from window.call(ops.detect_ground)) == {"FINISHED"}
    assert api.find_path((5, 2, 0), (5, 2, 2.88)) is not None
    yield from brush(window)
    yield from probe_and_link(window)
    yield from drag_a_crate(window)


def brush(window):
    yield from window.call(ops.use_brush, kind="BLOCK")
    yield from window.move((0, -3, 0))
    x, y = window.mouse
    yield from window.key("F")
    yield from window.move((x - 88, y))
    yield from window.key("LEFTMOUSE")
    assert abs(bpy.context.scene.ivihumans.brush.radius - 0.5) < 0.01 and not strokes()
    yield from window.move((0, -3, 0))
    on_ring = window.pixel((0.5, -3, 0))[::-1]
    with_ring = (yield from window.pixels())[on_ring]
    yield from window.move((3, -3, 0))
    assert np.abs((yield from window.pixels())[on_ring] - with_ring).max() > 0.1

    yield from window.drag([(4, 2, 2.88), (6, 2, 2.88), (6, -2.5, 2.88)])
    assert not is_ground(5, 2, 2.88) and is_ground(5, 2, 0)
    assert all(np.allclose(stroke.points[:, 2], 2.88, atol=0.01) for stroke in strokes())
    yield from window.drag([(-7, 0, 0), (-3, 0, 0)])
    assert np.allclose(strokes()[-1].points[:, 2], 0, atol=0.01), "it passes under the table"

    yield from window.key("Z", ctrl=True)
    assert len(strokes()) == 1 and is_ground(-3.2, 0, 0)
    yield from window.key("Z", ctrl=True, shift=True)
    assert len(strokes()) == 2 and not is_ground(-3.2, 0, 0)
    yield from window.drag([(-3.5, -1, 0), (-3.1, 0, 0), (-3.1, 1, 0)], oskey=True)
    assert is_ground(-3.1, 0, 0)

    yield from window.move((0, 0, 0))
    window.event("LEFTMOUSE", "PRESS")
    yield from window.move((1, 0, 0))
    yield from window.key("ESC")
    window.event("LEFTMOUSE", "RELEASE")
    assert len(strokes()) == 3

    for kind, line in {
        "AVOID": [(-1, 1.5, 0), (0.5, 1.5, 0)],
        "ONE_WAY": [(-6, -3, 0), (-3, -3, 0), (-2, -2, 0)],
        "CROSSING": [(6, -4.5, 0), (6, -3, 0)],
    }.items():
        yield from window.call(ops.use_brush, kind=kind)
        yield from window.drag(line)
        assert strokes()[-1].kind.name == kind
    yield from refreshed(window)
    picture = yield from window.pixels("brush")
    red, green, _ = picture[window.pixel((5, 2.2, 2.9))[::-1]]
    assert red > green + 0.15, "blocked paint shows red"


def probe_and_link(window):
    yield from window.call(ops.probe_path)
    yield from window.click((0, -2, 0))
    yield from window.click((7, 4, 2.88))
    built = kept_ground(bpy.context.scene).built
    assert built.probe.gap is None and abs(built.probe.ways[0][-1, 2] - 2.88) < 0.01
    yield from window.screenshot("probe-route")
    yield from window.call(ops.probe_path)
    yield from window.click((0, -2, 0))
    yield from window.click((-6, -7, 0))
    assert "1.40 m" in kept_ground(bpy.context.scene).built.probe.message
    yield from window.screenshot("probe-gap")
    yield from window.call(ops.add_link, kind="ESCALATOR")
    yield from window.click((-3, -4.3, 0))
    yield from window.click((-3, -7, 0))
    assert api.find_path((0, -2, 0), (-6, -7, 0)) is not None


def drag_a_crate(window):
    api.clear_paint()
    crate = box("Crate", (1.3, -4.5, 0), (2.7, -3.1, 1))
    api.add_key_location("Far", (7, -1.8, 0))
    api.add_agent("Ana", (-4, -1.8, 0), route=["Far"])
    for obj in bpy.context.scene.objects:
        obj.select_set(obj == crate)
    yield from window.move((0, -4, 0))
    yield from window.call(ops.simulate)
    yield from window.key("SPACE")
    for key in ("G", "Y"):
        yield from window.key(key)
    window.event("TWO", "PRESS", unicode="2")
    yield from window.key("RET")
    assert live_run() and abs(crate.location.y + 1.8) < 1e-4
    yield from window.key("SPACE")
    yield from window.until(lambda: live_run().simulation.time > 2.5)
    yield from window.screenshot("crate")
    yield from window.until(lambda: live_run().simulation.time > 7)
    yield from window.key("RET")
    points = api.stored_take().positions[:, 0]
    assert live_run() is None and points[-1, 0] > 3
    assert np.abs(points[:, :2] - (2, -1.8)).max(axis=1).min() > 0.85

    yield from window.call(ops.simulate)
    yield from window.key("Z", ctrl=True)
    yield from window.settle(10)
    assert live_run() is None and not window.window.modal_operators, "an undo ends the run"
