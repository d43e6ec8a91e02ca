"""The crowd brush, the panels, stand-ins by the thousand and the heat map, in the real window."""

import bpy
import numpy as np
from crowd_scenes import ground, starts
from ivihumans import api

ops = bpy.ops.ivihumans


def crowds():
    return [obj for obj in bpy.context.scene.objects if obj.ivihumans.kind == "CROWD"]


def colourfulness(window, picture, point):
    x, y = window.pixel(point)
    return np.ptp(picture[y - 1 : y + 2, x - 1 : x + 2].mean(axis=(0, 1)))


def story(window):
    ground(24, 16)
    bpy.context.scene.ivihumans.overlays.ground = False
    window.area.spaces.active.overlay.show_axis_x = False
    window.area.spaces.active.overlay.show_axis_y = False
    yield from window.maximise()
    crowd = ("agents", "crowd", "crowd_groups", "crowd_mix", "route")
    yield from window.show_panels(*crowd, "simulate", "measure", "density", "options")
    yield from window.look((1, -20, 16), (1, 0, 0))
    yield from from_the_menu(window)
    yield from paint(window)
    yield from entrance_and_heat(window)
    yield from sitting(window)


def from_the_menu(window):
    yield from window.call(bpy.ops.wm.call_menu, name="IVIHUMANS_MT_add_crowd")
    yield from window.key("ONE")
    yield from window.until(crowds)
    assert len(starts(*crowds())) == 37, "0.1 on each of 23.6 x 15.6 square metres"
    yield from window.call(ops.remove_marker)


def paint(window):
    bpy.context.scene.ivihumans.brush.radius = 2
    yield from window.call(ops.use_crowd_brush, new=True)
    yield from window.drag([(-9, -4, 0), (-4, -4, 0), (2, -4, 0)])
    (crowd,) = crowds()
    first = starts(crowd)
    assert len(first) > 15 and np.abs(first[:, 1] + 4).max() < 2.1
    yield from window.drag([(-9, -3, 0), (-9, 4, 0)])
    assert starts(*crowds())[:, 1].max() > 2 and len(crowds()) == 1
    yield from window.drag([(-4, -7, 0), (-4, -1, 0)], ctrl=True)
    assert np.abs(starts(*crowds())[:, 0] + 4).min() > 1.8
    for _ in range(2):
        yield from window.key("Z", ctrl=True)
    assert np.array_equal(starts(*crowds()), first)

    yield from window.call(ops.use_crowd_brush, new=True)
    yield from window.drag([(2, 4, 0), (7, 4, 0)])
    assert len(crowds()) == 2 and np.array_equal(starts(crowds()[0]), first)
    stored = bpy.context.view_layer.objects.active.ivihumans_crowds
    stored.amount, stored.count, stored.families, stored.chatting = "COUNT", 30, 0.4, 0.4
    yield from window.call(ops.populate_crowd)
    yield from window.call(ops.add_to_mix)
    assert [len(starts(each)) for each in crowds()[1:]] == [15, 15]
    with window.context():
        bpy.ops.wm.tool_set_by_id(name="builtin.select_box")


def entrance_and_heat(window):
    scene = bpy.context.scene
    api.add_key_location("Way out", (10, -6, 0), exit=True)
    yield from window.call(ops.add_entrance)
    yield from window.click((-10, 6, 0))
    entrance = bpy.context.view_layer.objects.active
    assert entrance.ivihumans.agent.any_exit and entrance.ivihumans_crowds.amount == "RATE"
    assert np.linalg.norm(starts(entrance) - (-10, 6, 0), axis=1).max() < 1.7
    for each in crowds():
        each.ivihumans.agent.senses, each.ivihumans_crowds.activity = False, "ROUTE"
    api.simulate(seconds=3)
    scene.ivihumans.overlays.agents = scene.ivihumans.overlays.paths = False
    busy, empty = tuple(starts(crowds()[1])[0]), (8, -2, 0)
    before = yield from window.pixels()
    api.show_density("PEAK")
    after = yield from window.pixels("heat")
    assert colourfulness(window, before, busy) < 0.05 < 0.3 < colourfulness(window, after, busy)
    assert colourfulness(window, after, empty) < 0.05
    api.show_density(None)
    scene.ivihumans.overlays.agents = True


def sitting(window):
    """The last of a texture's several rows of figures is drawn too, and as it should be."""
    bpy.data.batch_remove(crowds())
    bpy.context.scene.ivihumans.take = None
    far = [(x / 2, 30 + y / 2, 0) for x in range(-157, -143) for y in range(99)]
    pair = api.add_crowd("Pair", [*far, (0, 0, 0), (2, 0, 0.44)])
    pair.ivihumans.agent.use_height = True
    pair.data.attributes.new("role", "INT", "POINT").data[-1].value = 2
    yield from window.look((1, -6, 1), (1, 0, 1))
    picture = yield from window.pixels("sitting")
    assert colourfulness(window, picture, (0, 0, 1.65)) > 0.12, "the head of one who stands"
    assert colourfulness(window, picture, (2, 0, 1.65)) < 0.05
    assert colourfulness(window, picture, (2.2, 0, 0.49)) > 0.12, "the thigh of one who sits"
    yield from window.look((-75, 0, 45), (-75, 52, 0))
    picture = yield from window.pixels("thousands")
    assert all(colourfulness(window, picture, (-75, y, 1)) > 0.04 for y in (35, 55, 75))
