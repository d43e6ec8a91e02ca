import os

import bpy
import numpy as np
from ivihumans.ivihumans_addon.blender.pipeline.agents.authoring import new_agent
from ivihumans.ivihumans_addon.blender.pipeline.human.building import build_look, look_of, set_look


def story(window):
    scene = bpy.context.scene
    agent = new_agent(scene, "Ana", (0, 0, 0), -np.pi / 2, height=1.7)
    set_look(agent, top="SWEATER", top_colour=(0, 0.8, 0), carries="NONE")
    bpy.context.view_layer.objects.active = agent
    bpy.ops.ed.undo_push(message="Add Ana")
    yield from window.maximise()
    yield from window.show_panels("agents", "body", "look")
    yield from window.look((0.6, -4, 1.3), (0.3, 0, 0.9))

    def chest_is_green(name="pixels"):
        x, y = window.pixel((0.07, -0.1, 1.2))
        red, green, blue = (yield from window.pixels(name))[y, x]
        return green > max(red, blue) + 0.3

    bpy.context.window_manager.ivihumans_look_preview = True
    assert (yield from chest_is_green("preview"))
    yield from window.call(bpy.ops.ivihumans.reset_look)
    assert not (yield from chest_is_green())
    with window.context():
        bpy.ops.ed.undo()
    assert (yield from chest_is_green())
    bpy.context.window_manager.ivihumans_look_preview = False
    assert not (yield from chest_is_green())

    agent, scene = bpy.data.objects["Ana"], bpy.context.scene
    yield from window.call(bpy.ops.ivihumans.use_brush, kind="WALK")
    with window.context():
        rig, *_ = build_look("Ana's Body", look_of(agent, 1, 1.7), scene.collection, 1.0)
    assert (bpy.context.view_layer.objects.active, window.window.scene) == (agent, scene)
    tool = bpy.context.workspace.tools.from_space_view3d_mode("OBJECT")
    assert tool.idname == "ivihumans.ground_brush", "building must leave the author's tool"
    assert (rig.mode, len(rig.data.bones)) == ("OBJECT", 57)
    assert (yield from chest_is_green())

    bpy.data.batch_remove([rig, *rig.children])
    if os.environ.get("PEOPLE"):
        yield from realistic(window, agent, chest_is_green)


def realistic(window, agent, chest_is_green):
    bpy.context.window_manager.ivihumans_look_preview = True
    generated = yield from window.pixels()
    agent.ivihumans_look.kind = "REALISTIC"
    assert not (yield from chest_is_green("missing packs"))
    os.environ["IVIHUMANS_PACKS"] = os.environ["PEOPLE"]
    assert (yield from chest_is_green("realistic"))
    (left, low), (right, high) = window.pixel((-0.1, 0, 1.45)), window.pixel((0.1, 0, 1.7))
    change = (yield from window.pixels()) - generated
    assert np.abs(change[low:high, left:right]).mean() > 0.03, "the head must be another"
