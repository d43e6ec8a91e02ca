"""The Stills panel and its brush, on a set with no ground and no tags, in the real window."""

import bpy
import numpy as np
import seats
import sets
from ivihumans import api
from posed import points

ops = bpy.ops.ivihumans


def idle(window):
    yield from window.until(lambda: not window.window.modal_operators)


def story(window):
    scene = bpy.context.scene
    sets.floor(14, 14)
    seats.made("Sofa", seats.sofa(1.3), -2, 2)
    yield from window.show_panels("stills", "posed_person")
    yield from window.look((1, -9, 5), (1, 0, 0))
    yield from window.press("People Brush")
    yield from window.click((-2.3, 1.9, 0.41))
    yield from window.until(api.posed_people)
    (sitter,) = api.posed_people()
    assert sitter.ivihumans_still.stance == "SEATED" and bpy.context.object == sitter

    before = points(sitter)
    yield from window.press("Swap")
    yield from idle(window)
    assert not np.array_equal(points(sitter), before)
    yield from window.move((0, 0, 0))
    yield from window.key("Z", ctrl=True)
    assert np.array_equal(points(*api.posed_people()), before)

    bpy.context.scene.ivihumans_stills.fill = "WALKING"
    yield from window.drag([(-3, -2, 0), (-1, -2, 0), (1, -2, 0)])
    count = len(api.posed_people())
    assert count >= 4
    yield from window.screenshot("brushed")
    yield from window.drag([(-3.5, -2, 0), (-1, -2, 0), (1.5, -2, 0)], ctrl=True)
    assert len(api.posed_people()) < count - 1

    scene, count = bpy.context.scene, len(api.posed_people())
    scene.camera = bpy.data.objects.new("Camera", bpy.data.cameras.new("Camera"))
    scene.collection.objects.link(scene.camera)
    scene.camera.location, scene.camera.rotation_euler = (0, -12, 1.6), (np.pi / 2, 0, 0)
    scene.ivihumans_stills.count = 4
    yield from window.press("Compose for Camera")
    yield from window.until(lambda: len(api.posed_people()) == count + 4)
    yield from idle(window)
    yield from window.screenshot("composed")
